//! The part of this application that comes after the first result, and attempts after a failed download.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "playground/bridge/parts")]
extern "C" {
    /// Until then, a call of a function that `xtask/src/wasm/parts.rs` lists for the views would trap.
    #[wasm_bindgen(js_name = hasViews)]
    pub fn has_views() -> bool;
    #[wasm_bindgen(catch, js_name = loadViews)]
    pub async fn load_views() -> Result<JsValue, JsValue>;
}

#[wasm_bindgen(module = "playground/bridge/network")]
extern "C" {
    #[wasm_bindgen(js_name = beforeRetry)]
    pub async fn before_retry(failures: u32);
}
