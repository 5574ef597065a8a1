//! `llathe._native`: the calls of `llathe-service`, and the command. The Python side is in `../llathe`.

mod scripts;
mod threads;

use std::cell::Cell;
use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::rc::Rc;

use llathe::command::Installation;
use llathe::native::{Native, STACK_SIZE};
use llathe_service::{Channel, Service};
use pyo3::prelude::*;
use serde_json::json;

use scripts::PythonScripts;
use threads::SharedThreads;

/// It serves only what Rust allocates, as in the command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SERVICE: Service<'static> = Service { host: &Native, executor: &SharedThreads, spell: str::to_owned };

/// Recursion over the deepest types and constants fits in this. A thread may have much less.
const LEAST_STACK: usize = if cfg!(debug_assertions) { 4 << 20 } else { 768 << 10 };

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
fn run_pipeline(py: Python<'_>, module: u32, plan: &str, run_script: Option<Py<PyAny>>) -> String {
    py.detach(|| {
        let has_scripts = run_script.is_some();
        let run = || SERVICE.run_pipeline(module, plan, &(Rc::new(PythonScripts(run_script)) as _));
        if !has_scripts {
            reply(run)
        } else if stacker::remaining_stack().is_some_and(|left| left < LEAST_STACK) {
            // Python may only run on the stack that its thread was given.
            let size = LEAST_STACK >> 10;
            failure("usage", &format!("passes in Python need {size} KiB of stack; raise `threading.stack_size`"))
        } else {
            catch_panic(run)
        }
    })
}

#[pyfunction]
fn close_module(module: u32) {
    llathe_service::close_module(module);
}

#[pyfunction]
fn run_command(py: Python<'_>, words: Vec<OsString>, script: PathBuf, library: PathBuf) -> u8 {
    py.detach(|| llathe::command::run(&words, &Installation::Library { script, library }))
}

fn reply(work: impl FnOnce() -> String) -> String {
    stacker::maybe_grow(LEAST_STACK, STACK_SIZE, || catch_panic(work))
}

/// A module that was being worked on is dropped, so nothing sees it half changed.
fn catch_panic(work: impl FnOnce() -> String) -> String {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let reason = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        failure("internal", &format!("this is a bug in llathe: {}", reason.unwrap_or("it panicked")))
    })
}

fn failure(kind: &str, message: &str) -> String {
    json!({ "failure": { "kind": kind, "message": message } }).to_string()
}
