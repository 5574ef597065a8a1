//! Builds the playground, and tests it in Chromium and Firefox.

pub mod examples;
pub mod serve;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use pico_args::Arguments;

use crate::process::Run;
use crate::wasm::{self, Glue, Profile, parts, split};
use crate::{package, root, test, tools};

/// The most bytes that a first visit may transfer until it shows a result, gzipped.
const SIZE_LIMIT: usize = 1_200_000;

/// How the names of those files start. `tests/playground/loading.test.js` holds the page to them.
const FIRST_RESULT: [&str; 8] =
    ["index", "icon", "service-worker", "main", "thread", "app-core", "llathe-core", "llathe-trace"];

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
    let application = wasm::shrink(&bindings.join("app_bg.wasm"), profile)?;
    let split = split::split(&application, &built.playground, parts::APPLICATION)?;
    split.write(&bindings.join("app"), parts::APPLICATION_CORE_LIMIT, profile)?;
    tools::npm_exec("tsc").args(["--project", "web/playground"]).run()?;
    tools::npm_exec("vite").args(["build", "--config", VITE_CONFIG]).run()?;
    if profile == Profile::Release {
        wasm::limit_size("the first result", size_of_files(&site, &FIRST_RESULT)?, SIZE_LIMIT)?;
    }
    Ok(site)
}

fn size_of_files(site: &Path, starts: &[&str]) -> Result<usize> {
    let mut size = 0;
    for entry in fs::read_dir(site)?.chain(fs::read_dir(site.join("assets"))?) {
        let entry = entry?;
        if starts.iter().any(|start| entry.file_name().to_string_lossy().starts_with(start)) {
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
    test::in_node(&root().join("tests/playground"), &arguments.finish())?
        .env("FIREFOX", tools::provide_firefox()?)
        .run()
}
