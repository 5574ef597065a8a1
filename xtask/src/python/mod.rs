//! Builds the wheels of the Python package.

pub mod native;
pub mod numba;
pub mod pyodide;

use std::path::PathBuf;

use anyhow::{Result, bail};
use pico_args::Arguments;

use crate::{package, root};

/// The folder of `pyproject.toml`.
pub fn project() -> PathBuf {
    root().join("optimizer/python")
}

pub fn wheel(mut arguments: Arguments) -> Result<()> {
    let (profile, only) = (package::profile(&mut arguments), arguments.opt_value_from_str::<_, String>("--only")?);
    if let Some(unknown) = arguments.finish().first() {
        bail!("{unknown:?} is not an option of `wheel`");
    } else if let Some(other) = only.as_deref().filter(|only| !["native", "pyodide"].contains(only)) {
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
