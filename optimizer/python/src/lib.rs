//! `llathe._native`: the calls of `llathe-service`, and the command. The Python side is in `../llathe`.

mod scripts;
mod threads;

use std::cell::Cell;
use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::rc::Rc;

use llathe::command::Installation;
use llathe::native::Native;
use llathe_service::{Channel, Service};
use pyo3::prelude::*;
use serde_json::json;

use scripts::PythonScripts;
use threads::SharedThreads;

/// It serves only what Rust allocates, as in the command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SERVICE: Service<'static> = Service { host: &Native, executor: &SharedThreads, spell: str::to_owned };

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(call, module)?)?;
    module.add_function(wrap_pyfunction!(operate, module)?)?;
    module.add_function(wrap_pyfunction!(run_pipeline, module)?)?;
    module.add_function(wrap_pyfunction!(close_module, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)
}

#[derive(Default)]
struct Output(Cell<Vec<u8>>);

impl Channel for Output {
    fn output(&self, bytes: Vec<u8>) {
        self.0.set(bytes);
    }
}

#[pyfunction]
fn call(py: Python<'_>, request: &str, inputs: &str, data: &[u8]) -> (String, Vec<u8>) {
    py.detach(|| {
        let output = Output::default();
        (reply(|| SERVICE.call(request, inputs, data, &output)), output.0.take())
    })
}

#[pyfunction]
fn operate(py: Python<'_>, module: u32, operation: &str) -> String {
    let operate = || reply(|| SERVICE.operate(module, operation));
    // The others are over before another thread could make use of the time.
    if matches!(operation, r#""print""# | r#""verify""#) { py.detach(operate) } else { operate() }
}

#[pyfunction]
fn run_pipeline(py: Python<'_>, module: u32, plan: &str, run_script: Py<PyAny>) -> String {
    py.detach(|| reply(|| SERVICE.run_pipeline(module, plan, &(Rc::new(PythonScripts(run_script)) as _))))
}

#[pyfunction]
fn close_module(module: u32) {
    llathe_service::close_module(module);
}

#[pyfunction]
fn run_command(py: Python<'_>, words: Vec<OsString>, script: PathBuf, library: PathBuf) -> u8 {
    py.detach(|| llathe::command::run(&words, &Installation::Library { script, library }))
}

/// A module that was being worked on is dropped, so nothing sees it half changed.
fn reply(work: impl FnOnce() -> String) -> String {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let reason = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let message = format!("this is a bug in llathe: {}", reason.unwrap_or("it panicked"));
        json!({ "failure": { "kind": "internal", "message": message } }).to_string()
    })
}
