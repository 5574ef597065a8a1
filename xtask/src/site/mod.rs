//! Builds the playground, and tests it in Chromium.

pub mod examples;
pub mod serve;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use pico_args::Arguments;

use crate::process::Run;
use crate::wasm::{self, Glue, Profile, split};
use crate::{package, root, test, tools};

/// The most bytes that a first visit may transfer, gzipped.
const SIZE_LIMIT: usize = 2_900_000;

/// A first visit fetches every file, to keep it for use offline, but those whose names start with these.
const FETCHED_LATER: [&str; 3] = ["binaryen", "llathe-prover", "licenses"];

const VITE_CONFIG: &str = "web/playground/vite.config.mjs";

pub fn run(mut arguments: Arguments) -> Result<()> {
    let profile = package::profile(&mut arguments);
    crate::refuse_more(arguments, "site")?;
    println!("{}", build(profile)?.display());
    Ok(())
}

/// Writes the package and `dist/site`, and gives the path of that. A release that is too large is an error.
pub fn build(profile: Profile) -> Result<PathBuf> {
    let built = wasm::cargo_build(profile)?;
    package::build(&built)?;
    let (bindings, site) = (root().join("target/playground-bindings"), root().join("dist/site"));
    wasm::bindgen(&built.playground, "app", Glue::Module, &bindings)?;
    let application = bindings.join("app_bg.wasm");
    fs::write(&application, split::whole(&wasm::shrink(&application, profile)?)?)?;
    tools::npm_exec("tsc").args(["--project", "web/playground"]).run()?;
    tools::npm_exec("vite").args(["build", "--config", VITE_CONFIG]).run()?;
    if profile == Profile::Release {
        wasm::limit_size("a first visit", first_visit_size(&site)?, SIZE_LIMIT)?;
    }
    Ok(site)
}

fn first_visit_size(folder: &Path) -> Result<usize> {
    let mut size = 0;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            size += first_visit_size(&entry.path())?;
        } else if !FETCHED_LATER.iter().any(|name| entry.file_name().to_string_lossy().starts_with(name)) {
            size += wasm::gzipped_size(&entry.path())?;
        }
    }
    Ok(size)
}

/// Builds the site, and runs the files of `tests/playground` on it.
pub fn test(mut arguments: Arguments) -> Result<()> {
    if !arguments.contains("--no-build") {
        build(package::profile(&mut arguments))?;
    }
    test::in_node(&root().join("tests/playground"), &arguments.finish())?.run()
}
