//! Builds a crate of `web/` for the browser.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use wasm_bindgen_cli_support::Bindgen;

use crate::process::Run;
use crate::{root, tools};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    /// Quick to build, but large and slow.
    Dev,
    Release,
}

impl Profile {
    fn name(self) -> &'static str {
        match self {
            Self::Dev => "web-dev",
            Self::Release => "web",
        }
    }
}

/// Builds a `cdylib` package of the workspace, and gives the path of its Wasm.
pub fn cargo_build(package: &str, profile: Profile) -> Result<PathBuf> {
    let target = root().join("target/web");
    let mut cargo = tools::cargo_for_wasm()?;
    cargo.args(["build", "--package", package, "--profile", profile.name(), "--target", tools::WASM_TARGET]);
    cargo.arg("--target-dir").arg(&target).run()?;
    Ok(target.join(tools::WASM_TARGET).join(profile.name()).join(package.replace('-', "_")).with_extension("wasm"))
}

/// How wasm-bindgen's JavaScript is loaded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Glue {
    /// As an ES module.
    Module,
    /// As a script that declares the variable `wasm_bindgen`.
    Script,
}

/// Writes `NAME_bg.wasm`, `NAME.js` and `NAME.d.ts` to `folder`. The names of functions are left out, as
/// Chromium's main thread takes no more than 8 MB.
pub fn bindgen(wasm: &Path, name: &str, glue: Glue, folder: &Path) -> Result<()> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).out_name(name).typescript(true).omit_default_module_path(glue == Glue::Script);
    bindgen.remove_name_section(true).remove_producers_section(true);
    match glue {
        Glue::Module => bindgen.web(true)?,
        Glue::Script => bindgen.no_modules(true)?,
    };
    bindgen.generate(folder).with_context(|| format!("wasm-bindgen failed on {}", wasm.display()))
}

/// The size of a file after `gzip -9`.
pub fn gzipped_size(file: &Path) -> Result<usize> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    std::io::copy(&mut fs::File::open(file)?, &mut encoder)?;
    Ok(encoder.finish()?.len())
}
