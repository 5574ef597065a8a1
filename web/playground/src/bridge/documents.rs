//! The documents, which keep themselves in the browser's storage. Requests give nothing back: the [`Status`] changes.

use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::text::Characters;

#[wasm_bindgen(module = "playground/bridge/documents/index")]
extern "C" {
    pub async fn start(read_settings: JsValue, first_example: JsValue);
    pub fn watch(listener: JsValue);
    pub fn status() -> JsValue;
    pub fn current() -> Document;
    #[wasm_bindgen(catch)]
    pub async fn list() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    pub async fn share() -> Result<JsValue, JsValue>;
    pub fn open(id: &str);
    #[wasm_bindgen(js_name = openEmpty)]
    pub fn open_empty(settings: JsValue);
    #[wasm_bindgen(js_name = openExample)]
    pub fn open_example(example: JsValue);
    #[wasm_bindgen(js_name = openFiles)]
    pub fn open_files(files: &web_sys::FileList, settings: JsValue);
    pub fn duplicate(id: &str);
    pub fn rename(id: &str, name: &str);
    #[wasm_bindgen(js_name = leaveExample)]
    pub fn leave_example(file: &str);
    pub fn remove(id: &str);
    pub fn restore(id: &str);
    #[wasm_bindgen(js_name = eraseDeleted)]
    pub fn erase_deleted();
    #[wasm_bindgen(js_name = acceptOffer)]
    pub fn accept_offer();
    pub fn dismiss();
}

#[wasm_bindgen]
extern "C" {
    pub type Document;
    #[wasm_bindgen(method, getter)]
    pub fn input(this: &Document) -> Characters;
    #[wasm_bindgen(method, getter)]
    pub fn settings(this: &Document) -> JsValue;
    #[wasm_bindgen(method, js_name = setSettings)]
    pub fn set_settings(this: &Document, settings: JsValue);
    #[wasm_bindgen(method, getter, js_name = canUndo)]
    pub fn can_undo(this: &Document) -> bool;
    #[wasm_bindgen(method, getter, js_name = canRedo)]
    pub fn can_redo(this: &Document) -> bool;
    /// Undoes or redoes a change of the pipelines or their tuning, and gives the settings.
    #[wasm_bindgen(method)]
    pub fn travel(this: &Document, is_redo: bool) -> JsValue;
    /// The pipeline that a preset last took the place of.
    #[wasm_bindgen(method, getter, js_name = customPipeline)]
    pub fn custom_pipeline(this: &Document) -> Option<String>;
    #[wasm_bindgen(method, js_name = withCustomPipeline)]
    pub fn with_custom_pipeline(this: &Document) -> JsValue;
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    /// How often a document has been put on the page.
    pub openings: u32,
    /// It changes when the list may have.
    pub list_version: u32,
    pub is_busy: bool,
    /// Of the document that is shown.
    pub name: String,
    pub notice: Option<Notice>,
    /// Why a document could not be saved.
    pub unsaved: Option<String>,
}

#[derive(Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Notice {
    pub text: String,
    #[serde(default)]
    pub is_error: bool,
    /// A file that was refused as source code.
    pub source: Option<String>,
    pub offer: Option<Offer>,
}

/// What [`accept_offer`] would do.
#[derive(Clone, PartialEq, Deserialize)]
pub struct Offer {
    pub label: String,
}

/// A document in the list.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub id: String,
    pub name: String,
    pub pipeline: String,
    pub time: String,
    pub is_deleted: bool,
    pub is_shown: bool,
    /// Whether another tab has it open.
    pub is_elsewhere: bool,
    pub is_unsaved: bool,
}
