use std::collections::BTreeMap;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Math)]
    fn max(a: f64, b: f64) -> f64;
    #[wasm_bindgen(catch, js_namespace = JSON)]
    fn parse(text: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = forEachWord)]
    fn for_each_word(text: &str, visit: &mut dyn FnMut(String));
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Tally(BTreeMap<String, u32>);

#[wasm_bindgen]
impl Tally {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, text: &str) {
        for_each_word(text, &mut |word| *self.0.entry(word.to_uppercase()).or_default() += 1);
    }

    pub fn most(&self) -> f64 {
        self.0.values().fold(0.0, |most, &count| max(most, count.into()))
    }

    pub fn counts(&self) -> Result<JsValue, JsValue> {
        parse(&format!("{:?}", self.0))
    }

    pub fn doubler() -> JsValue {
        Closure::<dyn Fn(i32) -> i32>::new(|x| x * 2).into_js_value()
    }
}
