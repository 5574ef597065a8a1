//! The wheel for Pyodide, which is the Python layer around the npm package's Wasm, and its tests.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use pico_args::Arguments;

use crate::process::Run;
use crate::wasm::{self, Profile};
use crate::{package, root, test, tools};

/// The engine reads CPython's and Emscripten's own structures, so the wheel is for one ABI of Pyodide.
const TAG: &str = "cp314-none-pyemscripten_2026_0_wasm32";

/// The most bytes that the wheel may have.
const SIZE_LIMIT: usize = 2_550_000;

/// Builds the npm package, writes the wheel to `destination`, and gives its path.
pub fn build(profile: Profile, destination: &Path) -> Result<PathBuf> {
    package::build(&wasm::cargo_build(profile)?)?;
    pack(profile, destination)
}

/// Makes the wheel of the npm package as it was last built. A release that is too large is an error.
fn pack(profile: Profile, destination: &Path) -> Result<PathBuf> {
    let (staging, packed) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let core = staging.path().join("llathe/_core");
    copy_python(&super::project().join("llathe"), &staging.path().join("llathe"))?;
    fs::copy(package::folder().join("llathe.wasm"), core.join("llathe.wasm"))?;
    tools::npm_exec("tsc").args(["--project", "web/pyodide"]).run()?;
    tools::npm_exec("vite").args(["build", "--config", "web/pyodide/vite.config.mjs", "--outDir"]).arg(core).run()?;
    write_metadata(staging.path())?;
    tools::WHEEL.command()?.arg("pack").arg(staging.path()).arg("--dest-dir").arg(packed.path()).read()?;

    let built = fs::read_dir(&packed)?.next().context("`wheel pack` wrote nothing")??;
    if profile == Profile::Release {
        wasm::limit_size("the wheel for Pyodide", built.metadata()?.len() as usize, SIZE_LIMIT)?;
    }
    let wheel = destination.join(built.file_name());
    fs::create_dir_all(destination)?;
    fs::copy(built.path(), &wheel)?;
    Ok(wheel)
}

/// Leaves out what Python or maturin may have put beside the sources.
fn copy_python(from: &Path, to: &Path) -> Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (source, copy) = (entry.path(), to.join(entry.file_name()));
        if entry.file_type()?.is_dir() {
            copy_python(&source, &copy)?;
        } else if source.extension().is_some_and(|it| it == "py" || it == "typed") {
            fs::create_dir_all(to)?;
            fs::copy(source, copy)?;
        }
    }
    Ok(())
}

/// The metadata of the native wheel, with another tag and without the commands.
fn write_metadata(folder: &Path) -> Result<()> {
    let mut maturin = super::maturin()?;
    maturin.args(["pep517", "write-dist-info", "--interpreter"]).arg(tools::python().get_program());
    let (printed, _) = maturin.arg("--metadata-directory").arg(folder).current_dir(super::project()).read()?;
    let info = folder.join(printed.lines().last().context("maturin named no folder")?);
    fs::remove_file(info.join("entry_points.txt"))?;
    let wheel = format!("Wheel-Version: 1.0\nGenerator: xtask\nRoot-Is-Purelib: false\nTag: {TAG}\n");
    Ok(fs::write(info.join("WHEEL"), wheel)?)
}

/// Tells the scripts of `tests/pyodide` where the wheel is, and the packages that they install beside it.
pub fn with_packages<'a>(node: &'a mut Command, wheel: &Path) -> Result<&'a mut Command> {
    let (micropip, llvmlite) = (tools::provide_micropip()?, tools::LLVMLITE.provide()?);
    Ok(node.env("LLATHE_WHEEL", wheel).env("MICROPIP_WHEEL", micropip).env("LLVMLITE", llvmlite))
}

/// Runs the files of `tests/pyodide`, each of which installs the wheel with micropip.
pub fn test(mut arguments: Arguments) -> Result<()> {
    let folder = tempfile::Builder::new().prefix("llathe-pyodide").tempdir()?;
    let (is_built, profile) = (arguments.contains("--no-build"), package::profile(&mut arguments));
    let wheel = if is_built { pack(profile, folder.path()) } else { build(profile, folder.path()) }?;
    with_packages(&mut test::in_node(&root().join("tests/pyodide"), &arguments.finish())?, &wheel)?.run()
}
