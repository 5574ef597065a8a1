//! Source lines. The application only says what it has rendered, and `js/lines` does the rest.

use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::text::lexer::{self, Language};

#[wasm_bindgen(module = "playground/bridge/lines/index")]
extern "C" {
    fn rendered(kind: &str, element: &web_sys::Element, details: &js_sys::Array);
}

/// A `Kind` of `js/lines/index.ts`, with the details that its pane takes.
#[derive(Clone, PartialEq)]
pub struct Area(pub &'static str, pub Vec<JsValue>);

impl Area {
    pub fn of(kind: &'static str) -> Self {
        Self(kind, Vec::new())
    }
}

/// Has the lines or rows in `node` light up with their source line.
#[hook]
pub fn use_lines(node: &NodeRef, area: Option<Area>) {
    let node = node.clone();
    use_effect(move || {
        if let Some((element, Area(kind, details))) = node.cast().zip(area) {
            rendered(kind, &element, &details.iter().collect());
        }
    });
}

/// Colours the source that is shown below the input.
#[wasm_bindgen(js_name = programTokens)]
pub fn program_tokens(line: &str) -> Vec<u32> {
    lexer::spans(line, Language::Program)
}

/// In a worker: the offset in the module of each line of its text, or 0.
#[wasm_bindgen(js_name = lineOffsets)]
pub fn line_offsets(wasm: &[u8]) -> Result<Vec<u32>, String> {
    struct Offsets(Vec<u32>);

    impl wasmprinter::Print for Offsets {
        fn write_str(&mut self, _: &str) -> std::io::Result<()> {
            Ok(())
        }

        fn start_line(&mut self, offset: Option<usize>) {
            self.0.push(offset.unwrap_or(0) as u32);
        }
    }

    let mut offsets = Offsets(Vec::new());
    wasmprinter::Config::new().print(wasm, &mut offsets).map_err(|error| error.to_string())?;
    Ok(offsets.0)
}
