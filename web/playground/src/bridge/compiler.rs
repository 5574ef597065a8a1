//! The npm package, in its workers.

use js_sys::Uint8Array;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::types::*;
use super::{Failure, from_js, to_js};
use crate::shared::Shared;
use crate::state::Tuning;
use crate::task::Control;
use crate::text::names;

mod js {
    use super::*;

    #[wasm_bindgen(module = "playground/bridge/compiler")]
    extern "C" {
        #[wasm_bindgen(catch, js_name = listPasses)]
        pub async fn list_passes() -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch, js_name = expandPipeline)]
        pub async fn expand_pipeline(text: &str, tuning: JsValue, control: &JsValue) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch)]
        pub async fn trace(input: &str, options: JsValue, control: &JsValue) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch)]
        pub async fn optimize(input: &str, options: JsValue, control: &JsValue) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch)]
        pub async fn compile(input: &str, options: JsValue, control: &JsValue) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch, js_name = wasmOpt)]
        pub async fn wasm_opt(wasm: &Uint8Array, level: &str, control: &JsValue) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch)]
        pub async fn inspect(wasm: &Uint8Array, control: &JsValue) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch, js_name = checkPair)]
        pub async fn check_pair(input: &str, control: &JsValue) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch, js_name = checkSteps)]
        pub async fn check_steps(
            input: &str,
            options: JsValue,
            trace: &Trace,
            control: &JsValue,
        ) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch)]
        pub async fn run(
            input: &str,
            options: JsValue,
            program: JsValue,
            control: &JsValue,
        ) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(js_name = selectRemarks)]
        pub fn select_remarks(trace: &Trace, kind: &str, query: &str, limit: usize) -> JsValue;
    }

    #[wasm_bindgen]
    extern "C" {
        pub type Trace;
        #[wasm_bindgen(method, getter)]
        pub fn ir(this: &Trace) -> String;
        #[wasm_bindgen(method, catch)]
        pub async fn snapshot(this: &Trace, function: usize, step: i32, control: &JsValue) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(method, catch)]
        pub async fn history(this: &Trace, function: usize, control: &JsValue) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(method, catch, js_name = callGraph)]
        pub async fn call_graph(this: &Trace, step: i32, control: &JsValue) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(method, catch)]
        pub async fn module(this: &Trace, step: i32, control: &JsValue) -> Result<JsValue, JsValue>;
    }
}

pub async fn list_passes() -> Result<Vec<PassInfo>, Failure> {
    from_js(js::list_passes().await?)
}

pub async fn expand_pipeline(text: &str, tuning: &Tuning, control: &Control) -> Result<Vec<Step>, Failure> {
    Ok(from_js::<ExpandedPipeline>(js::expand_pipeline(text, to_js(tuning), &control.js).await?)?.steps)
}

pub async fn wasm_opt(wasm: &Uint8Array, level: &str, control: &Control) -> Result<Uint8Array, Failure> {
    Ok(js::wasm_opt(wasm, level, &control.js).await?.unchecked_into())
}

/// Compares `@tgt` with `@src`.
pub async fn check_pair(input: &str, control: &Control) -> Result<CheckReport, Failure> {
    from_js(js::check_pair(input, &control.js).await?)
}

pub async fn inspect(wasm: &Uint8Array, control: &Control) -> Result<WasmContents, Failure> {
    from_js(js::inspect(wasm, &control.js).await?)
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    pub passes: String,
    pub tuning: Tuning,
    pub ignore_optnone: bool,
    pub verify_each: bool,
}

/// What to run, and how.
#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Program {
    /// `None` is `main`.
    pub invoke: Option<String>,
    pub args: Vec<String>,
    pub input: String,
    pub interpret: bool,
    pub wasm_opt: Option<Vec<&'static str>>,
}

/// An input and what to do to it.
#[derive(Clone, PartialEq)]
pub struct Job {
    pub input: Shared<String>,
    pub options: Options,
}

impl Job {
    pub async fn trace(self, control: &Control) -> Result<Trace, Failure> {
        let handle: js::Trace = js::trace(&self.input, to_js(&self.options), &control.js).await?.unchecked_into();
        let mut recording: Recording = from_js(JsValue::clone(&handle))?;
        recording.functions.iter_mut().for_each(|function| function.label = names::readable(&function.name));
        Ok(Trace { job: self, ir: handle.ir().into(), recording, handle })
    }

    pub async fn optimize(&self, control: &Control) -> Result<Optimized, Failure> {
        from_js(js::optimize(&self.input, to_js(&self.options), &control.js).await?)
    }

    pub async fn compile(&self, control: &Control) -> Result<Compiled, Failure> {
        from_js(js::compile(&self.input, to_js(&self.options), &control.js).await?)
    }

    pub async fn run(&self, program: &Program, control: &Control) -> Result<RunResult, Failure> {
        from_js(js::run(&self.input, to_js(&self.options), to_js(program), &control.js).await?)
    }
}

/// A run of the pipeline, step by step. A function is given by its index.
pub struct Trace {
    pub job: Job,
    pub ir: Shared<String>,
    recording: Recording,
    handle: js::Trace,
}

impl std::ops::Deref for Trace {
    type Target = Recording;

    fn deref(&self) -> &Recording {
        &self.recording
    }
}

impl Trace {
    pub fn js(&self) -> &JsValue {
        &self.handle
    }

    /// It is empty if the function has no body at that step.
    pub async fn snapshot(&self, function: usize, step: i32, control: &Control) -> Result<Snapshot, Failure> {
        Ok(from_js::<Option<_>>(self.handle.snapshot(function, step, &control.js).await?)?.unwrap_or_default())
    }

    pub async fn history(&self, function: usize, control: &Control) -> Result<History, Failure> {
        from_js(self.handle.history(function, &control.js).await?)
    }

    pub async fn call_graph(&self, step: i32, control: &Control) -> Result<CallGraph, Failure> {
        from_js(self.handle.call_graph(step, &control.js).await?)
    }

    pub async fn module(&self, step: i32, control: &Control) -> Result<String, Failure> {
        from_js(self.handle.module(step, &control.js).await?)
    }

    pub async fn check(&self, control: &Control) -> Result<CheckReport, Failure> {
        from_js(js::check_steps(&self.job.input, to_js(&self.job.options), &self.handle, &control.js).await?)
    }

    pub fn remarks(&self, kind: &str, query: &str, limit: usize) -> Remarks {
        from_js(js::select_remarks(&self.handle, kind, query, limit))
            .unwrap_or(Remarks { total: 0, remarks: Vec::new() })
    }

    pub fn step(&self, step: i32) -> Option<&Step> {
        self.steps.get(usize::try_from(step).ok()?)
    }

    pub fn time(&self) -> f64 {
        self.steps.iter().map(|step| step.time).sum()
    }
}
