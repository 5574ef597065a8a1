//! The npm package, in its workers.

use std::cell::LazyCell;

use js_sys::{JsString, Uint8Array};
use llathe_driver::catalogue::{ExpandedPipeline, PassInfo, Step};
use llathe_driver::inspect::WasmContents;
use llathe_driver::trace::{CallGraph, History, Recording, Snapshot, TraceStep};
use llathe_driver::{CheckedChange, CodeOptions, Counterexample, PipelineOptions, Remark, Summary, TuningOptions};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::text::{self, Characters, Text};
use super::{Failure, from_js, merge, to_js};
use crate::shared::Shared;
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
        pub async fn trace(input: &JsString, options: JsValue, control: &JsValue) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch)]
        pub async fn optimize(input: &JsString, options: JsValue, control: &JsValue) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch)]
        pub async fn compile(input: &JsString, options: JsValue, control: &JsValue) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch, js_name = wasmOpt)]
        pub async fn wasm_opt(wasm: &Uint8Array, level: &str, control: &JsValue) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch)]
        pub async fn inspect(wasm: &Uint8Array, control: &JsValue) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch, js_name = checkPair)]
        pub async fn check_pair(input: &JsString, proves: bool, control: &JsValue) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch, js_name = checkSteps)]
        pub async fn check_steps(
            input: &JsString,
            options: JsValue,
            trace: &Trace,
            proves: bool,
            control: &JsValue,
        ) -> Result<JsValue, JsValue>;
        pub fn recording(trace: &Trace) -> JsValue;
    }

    #[wasm_bindgen(module = "playground/bridge/remarks")]
    extern "C" {
        #[wasm_bindgen(js_name = selectRemarks)]
        pub fn select_remarks(trace: &Trace, kind: &str, query: &str, limit: usize, place: &str) -> JsValue;
    }

    #[wasm_bindgen]
    extern "C" {
        /// A result of the package, which is a summary with the text or the WebAssembly.
        pub type Output;
        #[wasm_bindgen(method, getter)]
        pub fn ir(this: &Output) -> Characters;
        #[wasm_bindgen(method, getter)]
        pub fn wasm(this: &Output) -> Uint8Array;

        #[wasm_bindgen(extends = Output)]
        pub type Trace;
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

pub async fn expand_pipeline(text: &str, tuning: &TuningOptions, control: &Control) -> Result<Vec<Step>, Failure> {
    Ok(from_js::<ExpandedPipeline>(js::expand_pipeline(text, to_js(tuning), &control.js).await?)?.steps)
}

pub async fn wasm_opt(wasm: &Uint8Array, level: &str, control: &Control) -> Result<Uint8Array, Failure> {
    Ok(js::wasm_opt(wasm, level, &control.js).await?.unchecked_into())
}

/// What the playground shows of a check's report.
#[derive(Deserialize)]
pub struct Checked {
    /// In the order of their steps.
    pub changes: Vec<CheckedChange>,
    pub counterexamples: Vec<Counterexample>,
}

/// Compares `@tgt` with `@src`. Unless it `proves`, it only tests.
pub async fn check_pair(input: &JsString, proves: bool, control: &Control) -> Result<Checked, Failure> {
    from_js(js::check_pair(input, proves, &control.js).await?)
}

pub async fn inspect(wasm: &Uint8Array, control: &Control) -> Result<WasmContents, Failure> {
    from_js(js::inspect(wasm, &control.js).await?)
}

/// An input and what to do to it.
#[derive(Clone, PartialEq)]
pub struct Job {
    pub input: Shared<Text>,
    pub options: PipelineOptions,
}

impl Job {
    pub async fn trace(self, control: &Control) -> Result<Trace, Failure> {
        let handle: js::Trace = js::trace(self.input.js(), to_js(&self.options), &control.js).await?.unchecked_into();
        let recording: Recording = from_js(js::recording(&handle))?;
        let given: Vec<_> = recording.functions.iter().map(|function| function.name.clone()).collect();
        let labels = LazyCell::new(Box::new(move || given.iter().map(|name| names::readable(name)).collect()) as _);
        Ok(Trace { job: self, ir: text::share(handle.ir()), labels, recording, handle })
    }

    pub async fn optimize(&self, control: &Control) -> Result<(String, Summary), Failure> {
        let optimized: js::Output =
            js::optimize(self.input.js(), to_js(&self.options), &control.js).await?.unchecked_into();
        Ok((Text::from(optimized.ir()).clone(), from_js(optimized.into())?))
    }

    pub async fn compile(&self, control: &Control) -> Result<(Uint8Array, Summary), Failure> {
        self.compile_as(&CodeOptions::default(), control).await
    }

    pub async fn compile_as(&self, code: &CodeOptions, control: &Control) -> Result<(Uint8Array, Summary), Failure> {
        let options = merge([to_js(&self.options), to_js(code)]);
        let compiled: js::Output = js::compile(self.input.js(), options, &control.js).await?.unchecked_into();
        Ok((compiled.wasm(), from_js(compiled.into())?))
    }
}

/// A run of the pipeline, step by step. A function is given by its index.
pub struct Trace {
    pub job: Job,
    pub ir: Shared<Text>,
    /// The name of each function as it is shown. The demanglers come with the views that show them.
    pub labels: LazyCell<Vec<String>, Box<dyn FnOnce() -> Vec<String>>>,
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

    pub async fn check(&self, proves: bool, control: &Control) -> Result<Checked, Failure> {
        from_js(
            js::check_steps(self.job.input.js(), to_js(&self.job.options), &self.handle, proves, &control.js).await?,
        )
    }

    /// How many remarks match, and the first of them with those of `place`, a file and a line.
    pub fn remarks(&self, kind: &str, query: &str, limit: usize, place: &str) -> (usize, Vec<Remark>) {
        from_js(js::select_remarks(&self.handle, kind, query, limit, place)).unwrap_or_default()
    }

    pub fn step(&self, step: i32) -> Option<&TraceStep> {
        self.steps.get(usize::try_from(step).ok()?)
    }

    pub fn time(&self) -> f64 {
        self.steps.iter().map(|step| step.time).sum()
    }
}
