//! CodeMirror.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "playground/bridge/editor/index")]
extern "C" {
    pub type Editor;
    #[wasm_bindgen(constructor)]
    pub fn new(
        parent: &web_sys::Element,
        label: &str,
        tokenize: JsValue,
        input: &JsValue,
        on_change: JsValue,
    ) -> Editor;
    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &Editor, text: &js_sys::JsString);
    #[wasm_bindgen(method, js_name = setError)]
    pub fn set_error(this: &Editor, line: usize, column: usize, message: &str);
    #[wasm_bindgen(method, js_name = setRemarks)]
    pub fn set_remarks(this: &Editor, trace: &JsValue);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, line: usize, column: usize);
    #[wasm_bindgen(method, js_name = openSearch)]
    pub fn open_search(this: &Editor);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);
}
