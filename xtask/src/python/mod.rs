//! Builds the wheels of the Python package.

pub mod native;
pub mod numba;
pub mod pyodide;

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, bail};
use pico_args::Arguments;

use crate::process::command;
use crate::{package, root, tools};

/// The folder of `pyproject.toml`.
pub fn project() -> PathBuf {
    root().join("optimizer/python")
}

fn maturin() -> Result<Command> {
    Ok(command(tools::MATURIN.provide()?.join("bin").join(format!("maturin{}", env::consts::EXE_SUFFIX))))
}

pub fn wheel(mut arguments: Arguments) -> Result<()> {
    let (profile, only) = (package::profile(&mut arguments), arguments.opt_value_from_str::<_, String>("--only")?);
    crate::refuse_more(arguments, "wheel")?;
    if let Some(other) = only.as_deref().filter(|only| !["native", "pyodide"].contains(only)) {
        bail!("`--only` takes `native` or `pyodide`, not `{other}`");
    }
    if only.as_deref() != Some("pyodide") {
        println!("{}", native::build(profile, &root().join("dist"))?.display());
    }
    if only.as_deref() != Some("native") {
        println!("{}", pyodide::build(profile, &root().join("dist"))?.display());
    }
    Ok(())
}
