//! What a call needs from JavaScript: a clock, a way to hand over bytes and to tell of progress, and scripted passes.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    /// The caller's side of one call.
    pub type Channel;

    /// Takes a copy of text or WebAssembly that the call has made.
    #[wasm_bindgen(method, js_name = output)]
    fn copy_out(this: &Channel, bytes: &[u8]);

    #[wasm_bindgen(method, getter, js_name = wantsProgress)]
    fn is_watched(this: &Channel) -> bool;

    #[wasm_bindgen(method, js_name = progress)]
    fn tell(this: &Channel, json: &str);

    /// The passes in JavaScript of one run.
    pub type Scripts;

    #[wasm_bindgen(method, js_name = run)]
    fn run_stage(
        this: &Scripts,
        index: usize,
        stage: &str,
        function: Option<u32>,
        operate: &mut dyn FnMut(String) -> String,
    ) -> Option<String>;

    /// The time in milliseconds.
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;
}

impl llathe_service::Channel for Channel {
    fn output(&self, bytes: Vec<u8>) {
        self.copy_out(&bytes);
    }

    fn wants_progress(&self) -> bool {
        self.is_watched()
    }

    fn progress(&self, json: &str) {
        self.tell(json);
    }
}

impl llathe_service::Scripts for Scripts {
    fn run(
        &self,
        index: usize,
        stage: &str,
        function: Option<u32>,
        operate: &mut dyn FnMut(String) -> String,
    ) -> Option<String> {
        self.run_stage(index, stage, function, &mut |operation| operate(operation))
    }
}
