//! Saved work and links.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "playground/bridge/storage")]
extern "C" {
    #[wasm_bindgen(catch, js_name = loadDraft)]
    pub async fn load_draft() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = loadLink)]
    pub async fn load_link() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    pub async fn save(work: JsValue, is_shared: bool) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    pub async fn share(work: JsValue, is_shared: bool) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = leaveLink)]
    pub fn leave_link();
    #[wasm_bindgen(js_name = onLinkChange)]
    pub fn on_link_change(listener: JsValue);
}
