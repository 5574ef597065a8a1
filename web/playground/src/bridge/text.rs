//! Text that stays in JavaScript, as copying megabytes at each key would hold up the typing.

use std::cell::OnceCell;
use std::ops::Deref;

use js_sys::JsString;
use wasm_bindgen::prelude::*;

use crate::shared::Shared;

#[wasm_bindgen]
extern "C" {
    /// A string, or a document of CodeMirror.
    #[derive(Clone)]
    pub type Characters;
    #[wasm_bindgen(method, getter)]
    fn length(this: &Characters) -> usize;
    #[wasm_bindgen(method)]
    fn slice(this: &Characters, from: usize, to: usize) -> Characters;
    #[wasm_bindgen(js_name = String)]
    fn joined(characters: &Characters) -> JsString;
}

/// It is joined into one string when that is first asked for, and copied only when it is dereferenced.
pub struct Text {
    characters: Characters,
    joined: OnceCell<JsString>,
    copy: OnceCell<String>,
}

impl Text {
    /// In UTF-16 units.
    pub fn size(&self) -> usize {
        self.characters.length()
    }

    pub fn js(&self) -> &JsString {
        self.joined.get_or_init(|| joined(&self.characters))
    }

    /// About the first `size` characters.
    pub fn start(&self, size: usize) -> String {
        joined(&self.characters.slice(0, size.min(self.size()))).as_string().unwrap_or_default()
    }
}

impl From<Characters> for Text {
    fn from(characters: Characters) -> Self {
        Self { characters, joined: OnceCell::new(), copy: OnceCell::new() }
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self { characters: JsValue::from(&text).unchecked_into(), joined: OnceCell::new(), copy: text.into() }
    }
}

impl Deref for Text {
    type Target = String;

    fn deref(&self) -> &String {
        self.copy.get_or_init(|| self.js().as_string().unwrap_or_default())
    }
}

pub fn share(text: impl Into<Text>) -> Shared<Text> {
    text.into().into()
}
