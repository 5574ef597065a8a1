//! The browser, the theme and the examples.

use std::sync::LazyLock;

use serde::Deserialize;
use wasm_bindgen::prelude::*;
use web_sys::Element;

use super::from_js;
use crate::state::Tab;

#[wasm_bindgen(module = "playground/bridge/page")]
extern "C" {
    pub fn download(name: &str, contents: &JsValue, media_type: &str);
    #[wasm_bindgen(js_name = serializeSvg)]
    pub fn serialize_svg(svg: &Element) -> JsValue;
    #[wasm_bindgen(catch)]
    pub async fn copy(text: &str) -> Result<JsValue, JsValue>;
    pub async fn sleep(milliseconds: u32);
    #[wasm_bindgen(js_name = watchSize)]
    pub fn watch_size(element: &Element, listener: JsValue) -> js_sys::Function;
    #[wasm_bindgen(js_name = showChosen)]
    pub fn show_chosen(list: &Element);
    #[wasm_bindgen(js_name = showStart)]
    pub fn show_start(element: &Element);
    pub fn focus(id: &str);
    #[wasm_bindgen(js_name = scrollTo)]
    pub fn scroll_to(id: &str);
    #[wasm_bindgen(js_name = watchKeys)]
    pub fn watch_keys(listener: JsValue) -> js_sys::Function;
    #[wasm_bindgen(js_name = isNarrow)]
    pub fn is_narrow() -> bool;
}

#[wasm_bindgen(module = "playground/bridge/theme")]
extern "C" {
    pub fn theme() -> String;
    #[wasm_bindgen(js_name = setTheme)]
    pub fn set_theme(theme: &str);
}

#[wasm_bindgen(module = "playground/bridge/examples")]
extern "C" {
    #[wasm_bindgen(js_name = examples)]
    fn examples_js() -> JsValue;
}

#[derive(Deserialize)]
pub struct Example {
    /// The name of the program's source.
    pub file: String,
    pub title: String,
    /// What there is to see.
    pub note: String,
    pub pipeline: String,
    pub tab: Tab,
    pub function: Option<String>,
    pub step: Option<i32>,
    pub program: String,
    pub ir: String,
}

pub fn examples() -> &'static [Example] {
    static EXAMPLES: LazyLock<Vec<Example>> =
        LazyLock::new(|| from_js(examples_js()).unwrap_or_else(|failure| panic!("bad catalogue: {}", failure.message)));
    &EXAMPLES
}

pub fn example(file: Option<&str>) -> Option<&'static Example> {
    examples().iter().find(|example| Some(example.file.as_str()) == file)
}
