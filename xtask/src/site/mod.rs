//! Builds the playground, and tests it in Chromium.

pub mod examples;
pub mod serve;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use pico_args::Arguments;

use crate::process::{Run, command};
use crate::wasm::{self, Glue, Profile};
use crate::{package, root, tools};

/// The most bytes that a first visit may transfer, gzipped.
/// This only keeps it from growing: the aim is 1,800,000.
const SIZE_LIMIT: usize = 2_350_000;

const VITE_CONFIG: &str = "web/playground/vite.config.mjs";

pub fn run(mut arguments: Arguments) -> Result<()> {
    let profile = package::profile(&mut arguments);
    if let Some(unknown) = arguments.finish().first() {
        bail!("{unknown:?} is not an option of `site`");
    }
    println!("{}", build(profile)?.display());
    Ok(())
}

/// Writes `dist/site`, and gives its path.
pub fn build(profile: Profile) -> Result<PathBuf> {
    package::build(profile)?;
    let raw = wasm::cargo_build("llathe-playground", profile)?;
    let bindings = root().join("target/playground-bindings");
    wasm::bindgen(&raw, "app", Glue::Module, profile, &bindings)?;
    if profile == Profile::Release {
        let application = bindings.join("app_bg.wasm");
        wasm::shrink(&application, &application, None)?;
    }
    tools::npm_exec("tsc").args(["--project", "web/playground"]).run()?;
    tools::npm_exec("vite").args(["build", "--config", VITE_CONFIG]).run()?;
    Ok(root().join("dist/site"))
}

/// A first visit fetches every file but Binaryen and the licences, to keep it for use offline.
fn first_visit_size(folder: &Path) -> Result<usize> {
    let mut size = 0;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            size += first_visit_size(&entry.path())?;
        } else if !["binaryen", "licenses"].iter().any(|name| entry.file_name().to_string_lossy().starts_with(name)) {
            size += wasm::gzipped_size(&entry.path())?;
        }
    }
    Ok(size)
}

/// Builds the site, and runs the files of `tests/playground` on it. A release that is too large is an error.
pub fn test(mut arguments: Arguments) -> Result<()> {
    let profile = package::profile(&mut arguments);
    let site = build(profile)?;
    if profile == Profile::Release {
        let size = first_visit_size(&site)?;
        eprintln!("xtask: a first visit has {size} bytes when gzipped, of at most {SIZE_LIMIT}");
        ensure!(size <= SIZE_LIMIT, "the site is {} bytes too large", size - SIZE_LIMIT);
    }
    let (filters, mut tests) = (arguments.finish(), Vec::new());
    for entry in fs::read_dir(root().join("tests/playground"))? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name().to_string_lossy().into_owned()))?;
        let is_chosen = filters.is_empty() || filters.iter().any(|filter| name.contains(&*filter.to_string_lossy()));
        tests.extend((name.ends_with(".test.js") && is_chosen).then_some(path));
    }
    ensure!(!tests.is_empty(), "no file of tests/playground has such a name");
    tests.sort();
    let mut node = command("node");
    node.args(["--test", "--test-reporter=spec"]).args(tests).env("CHROMIUM", tools::provide_chromium()?).run()
}
