//! The Python package inside Pyodide: its size, the time to a first call, and the time of each further module.

use std::fs;

use anyhow::Result;

use crate::process::{Run, command};
use crate::python::pyodide;
use crate::root;
use crate::wasm::Profile;

pub fn run(repeat: usize) -> Result<()> {
    let wheel = pyodide::build(Profile::Release, &root().join("dist"))?;
    println!("\nThe wheel for Pyodide: {} bytes", fs::metadata(&wheel)?.len());
    let mut node = command("node");
    pyodide::with_packages(node.arg("xtask/src/bench/pyodide.mjs").arg(repeat.to_string()), &wheel)?.run()
}
