//! Calls the passes that are written in Python.

use llathe_service::Scripts;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use scoped_tls_hkt::scoped_thread_local;

scoped_thread_local! {
    // The way into the module of the pass that is running. It is only lent, so no Python object may hold it.
    static mut OPERATE: for<'a> &'a mut dyn FnMut(String) -> String
}

/// The function that runs a stage of a pass, if the pipeline has any.
pub(crate) struct PythonScripts(pub Option<Py<PyAny>>);

impl Scripts for PythonScripts {
    fn run(
        &self,
        index: usize,
        stage: &str,
        function: Option<u32>,
        operate: &mut dyn FnMut(String) -> String,
    ) -> Option<String> {
        let run_script = self.0.as_ref()?;
        Python::attach(|py| {
            let run = || run_script.call1(py, (index, stage, function, wrap_pyfunction!(operate_in_pass, py)?));
            let thrown = OPERATE.set(operate, run).and_then(|thrown| thrown.extract(py));
            thrown.unwrap_or_else(|error| Some(error.to_string()))
        })
    }
}

#[pyfunction]
fn operate_in_pass(operation: String) -> PyResult<String> {
    if !OPERATE.is_set() {
        return Err(PyRuntimeError::new_err("no pass is running on this thread"));
    }
    Ok(OPERATE.with(|operate| operate(operation)))
}
