//! The playground's own workers: one has dagre, and one another instance of this application.

use js_sys::{Uint8Array, Uint32Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use super::{Failure, from_js, to_js};
use crate::state::Hiding;
use crate::task::Control;
use crate::text::diff::{self, Row, Side};

#[wasm_bindgen(module = "playground/bridge/helpers/index")]
extern "C" {
    #[wasm_bindgen(catch, js_name = layOut)]
    async fn lay_out_js(shapes: JsValue, control: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = callInWorker)]
    async fn call_in_worker(name: &str, argument: &JsValue, control: &JsValue) -> Result<JsValue, JsValue>;
}

/// Below this many bytes, lining texts up takes less time than asking a worker.
const SMALL_TEXT: usize = 10_000;

pub type Pair = (f64, f64);

#[derive(Serialize)]
pub struct Shapes {
    pub nodes: Vec<Pair>,
    pub edges: Vec<EdgeShape>,
    pub sideways: bool,
}

#[derive(Serialize)]
pub struct EdgeShape {
    pub from: usize,
    pub to: usize,
    pub label: Pair,
}

#[derive(Deserialize)]
pub struct Layout {
    pub size: Pair,
    pub nodes: Vec<Pair>,
    pub edges: Vec<Route>,
}

#[derive(Deserialize)]
pub struct Route {
    pub points: Vec<Pair>,
    pub label: Pair,
}

pub async fn lay_out(shapes: &Shapes, control: &Control) -> Result<Layout, Failure> {
    from_js(lay_out_js(to_js(shapes), &control.js).await?)
}

pub async fn align(sides: &[Side; 2], hiding: Hiding, control: &Control) -> Result<Vec<Row>, Failure> {
    if sides.iter().all(|side| side.text.len() < SMALL_TEXT) {
        return Ok(diff::align(sides, hiding));
    }
    let words: Uint32Array =
        call_in_worker("alignLines", &to_js(&(sides, hiding)), &control.js).await?.unchecked_into();
    Ok(words.to_vec().as_chunks().0.iter().map(|&words| Row::from_words(words)).collect())
}

/// The worker's side of [`align`].
#[wasm_bindgen(js_name = alignLines)]
pub fn align_lines(argument: JsValue) -> Result<Vec<u32>, JsValue> {
    let (sides, hiding): ([Side; 2], Hiding) = serde_wasm_bindgen::from_value(argument)?;
    Ok(diff::align(&sides, hiding).into_iter().flat_map(Row::to_words).collect())
}

pub async fn wasm_text(wasm: &Uint8Array, control: &Control) -> Result<String, Failure> {
    from_js(call_in_worker("printWasm", wasm, &control.js).await?)
}

/// The worker's side of [`wasm_text`].
#[wasm_bindgen(js_name = printWasm)]
pub fn print_wasm(wasm: &[u8]) -> Result<String, String> {
    wasmprinter::print_bytes(wasm).map_err(|error| error.to_string())
}
