//! Builds the npm package, and tests it as its users get it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use pico_args::Arguments;

use crate::process::{Run, command};
use crate::wasm::{self, Built, Glue, Profile};
use crate::wasm::{parts, split};
use crate::{release, root, test, tools};

/// The most bytes that `optimize` may fetch with the default pipeline, gzipped.
const OPTIMIZE_LIMIT: usize = 800_000;

/// The files that go into the package as they are.
const COPIED: [&str; 4] = ["web/package/package.json", "web/package/README.md", "LICENSE-MIT", "LICENSE-APACHE"];

/// What the tarball holds.
pub fn folder() -> PathBuf {
    root().join("dist/package")
}

fn bindings_folder() -> PathBuf {
    root().join("target/package-bindings")
}

/// Reads `--dev`.
pub fn profile(arguments: &mut Arguments) -> Profile {
    if arguments.contains("--dev") { Profile::Dev } else { Profile::Release }
}

pub fn run(mut arguments: Arguments) -> Result<()> {
    let profile = profile(&mut arguments);
    crate::refuse_more(arguments, "package")?;
    build(&wasm::cargo_build(profile)?)?;
    println!("{}", pack(&root().join("dist"))?.display());
    Ok(())
}

/// Writes [`folder`]. A release that is too large is an error.
pub fn build(built: &Built) -> Result<()> {
    tools::provide_node_modules()?;
    let (folder, bindings) = (folder(), bindings_folder());
    let module = wasm::shrink(&write_bindings(built, &bindings)?, built.profile)?;
    let split = split::split(&module, &built.package, parts::PACKAGE)?;

    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    tools::npm_exec("tsc").args(["--project", "web/package"]).run()?;
    let generated = ["bindings.js", "bindings.d.ts"].map(|name| bindings.join(name));
    for file in COPIED.map(|file| root().join(file)).into_iter().chain(generated) {
        fs::copy(&file, folder.join(file.file_name().context("a file has a name")?))?;
    }
    fs::write(folder.join("llathe.wasm"), wasm::without_sections(&module, &["name"])?)?;
    split.write(&folder.join("parts/llathe"), parts::PACKAGE_CORE_LIMIT, built.profile)?;
    if built.profile == Profile::Release {
        wasm::limit_size("what `optimize` fetches", optimize_size(&folder)?, OPTIMIZE_LIMIT)?;
    }
    Ok(())
}

/// The scripts as a page without a bundler loads them, the core, and what folds a call such as `sin(1.0)`.
fn optimize_size(folder: &Path) -> Result<usize> {
    let mut files = ["core", "math"].map(|part| folder.join(format!("parts/llathe-{part}.wasm"))).to_vec();
    for scripts in ["", "engine", "objects", "programs"] {
        for entry in fs::read_dir(folder.join(scripts))? {
            files.extend(Some(entry?.path()).filter(|it| it.extension().is_some_and(|it| it == "js")));
        }
    }
    files.iter().map(|file| wasm::gzipped_size(file)).sum()
}

/// Writes `bindings.js` and its types, and gives the path of their Wasm.
///
/// The package has several instances at a time, and replaces one that has trapped. wasm-bindgen's glue holds only one,
/// even with its reset function, so its script becomes the body of a function. The types are those of its ES module.
fn write_bindings(built: &Built, folder: &Path) -> Result<PathBuf> {
    wasm::bindgen(&built.package, "script", Glue::Script, folder)?;
    let script = fs::read_to_string(folder.join("script.js"))?;
    let factory = format!("export function createBindings() {{\n{script}\nreturn wasm_bindgen;\n}}\n");
    fs::write(folder.join("bindings.js"), factory)?;

    wasm::bindgen(&built.package, "module", Glue::Module, folder)?;
    let factory = r#"export function createBindings(): typeof import("./bindings.js");"#;
    fs::write(folder.join("bindings.d.ts"), fs::read_to_string(folder.join("module.d.ts"))? + factory)?;
    // Without this, TypeScript takes the types for those of CommonJS.
    fs::write(folder.join("package.json"), r#"{ "type": "module" }"#)?;
    Ok(folder.join("script_bg.wasm"))
}

/// Writes the tarball to `destination`, and gives its path.
fn pack(destination: &Path) -> Result<PathBuf> {
    let (name, _) =
        command("npm").args(["pack", "--pack-destination"]).arg(destination).current_dir(folder()).read()?;
    Ok(destination.join(name.trim()))
}

/// Installs the tarball in an empty folder outside the checkout, and runs `tests/package` there.
pub fn test(mut arguments: Arguments) -> Result<()> {
    if !arguments.contains("--no-build") {
        build(&wasm::cargo_build(profile(&mut arguments))?)?;
    }
    test_as_built(&arguments.finish())
}

/// The same for a package that llathe itself has compiled. It is not shrunk, so that what runs is llathe's code.
pub fn test_self_build() -> Result<()> {
    build(&wasm::cargo_llathe_build(&release::build()?)?)?;
    test_as_built(&[])
}

fn test_as_built(names: &[OsString]) -> Result<()> {
    let project = tempfile::Builder::new().prefix("llathe-package").tempdir()?;
    fs::write(project.path().join("package.json"), r#"{ "private": true, "type": "module" }"#)?;
    command("npm")
        .args(["install", "--offline", "--no-audit", "--no-fund"])
        .arg(pack(project.path())?)
        .current_dir(&project)
        .run()?;
    for entry in fs::read_dir(root().join("tests/package"))? {
        let entry = entry?;
        fs::copy(entry.path(), project.path().join(entry.file_name()))?;
    }
    test::in_node(project.path(), names)?
        .env("LLATHE_CHECKOUT", root())
        .env("LLATHE_NATIVE", test::build_command()?)
        .env("RECENT_NODE", tools::provide_recent_node()?)
        .run()
}
