//! The TypeScript in `js/`, one module for each of its files. The bundler resolves `playground/bridge/NAME`.

pub mod compiler;
pub mod documents;
pub mod editor;
pub mod helpers;
pub mod lines;
pub mod loading;
pub mod page;
pub mod reduce;
pub mod run;
pub mod text;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

/// The package's `LlatheError`, or any other error.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Failure {
    pub kind: String,
    pub message: String,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub help: Option<String>,
    pub pass: Option<String>,
    pub function: Option<String>,
}

impl Failure {
    /// Whether a download has failed, which is worth another attempt.
    pub fn is_transient(&self) -> bool {
        self.kind == "load"
    }

    /// The variable without which the code generator refuses to finish a module.
    pub fn undefined_variable(&self) -> Option<&str> {
        self.message.split_once(" is used but not defined").map(|it| it.0)
    }

    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), ..Self::default() }
    }
}

impl From<JsValue> for Failure {
    fn from(error: JsValue) -> Self {
        serde_wasm_bindgen::from_value(error.clone())
            .unwrap_or_else(|_| Self::new(error.as_string().unwrap_or_default()))
    }
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).expect("plain data can be converted")
}

/// One object with the fields of several.
pub fn merge(objects: impl IntoIterator<Item = JsValue>) -> JsValue {
    let all = js_sys::Object::new();
    objects.into_iter().for_each(|it| _ = js_sys::Object::assign(&all, it.unchecked_ref()));
    all.into()
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, Failure> {
    serde_wasm_bindgen::from_value(value).map_err(Failure::new)
}
