//! The reduction, which runs apart from any view and ends in a new document.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "playground/bridge/reduce")]
extern "C" {
    #[wasm_bindgen(js_name = startReduction)]
    pub fn start(options: JsValue, pass: Option<String>, function: Option<String>);
    #[wasm_bindgen(js_name = stopReduction)]
    pub fn stop();
    #[wasm_bindgen(js_name = watchReduction)]
    pub fn watch(listener: JsValue);
    #[wasm_bindgen(js_name = reductionText)]
    pub fn text() -> Option<String>;
    #[wasm_bindgen(js_name = isReducing)]
    pub fn is_running() -> bool;
}
