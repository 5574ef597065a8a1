//! Builds Numba and llvmlite's Python part for Pyodide, and tests, measures and serves them.
//!
//! The build itself is `optimizer/python/numba/recipe`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use pico_args::Arguments;

use crate::process::{Run, command, search_path};
use crate::site::serve;
use crate::{package, refuse_more, root, test, tools};

const SITE: &str = "dist/numba-example";

/// What Pyodide needs of its npm package to start.
const PYODIDE_FILES: [&str; 5] =
    ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"];

pub fn run(arguments: Arguments) -> Result<()> {
    refuse_more(arguments, "numba")?;
    build()
}

pub fn test(mut arguments: Arguments) -> Result<()> {
    prepare(&mut arguments)?;
    unpack_suites()?;
    let (suites, mut files): (Vec<_>, Vec<_>) =
        arguments.finish().into_iter().partition(|name| name.to_string_lossy().contains("test_"));
    files.extend((!suites.is_empty()).then(|| "suites".into()));
    // What Numba makes of a function depends on its bytecode, so the native one runs on Pyodide's version of Python.
    let python = tools::provide_emscripten()?.join("python");
    test::in_node(&root().join("tests/numba"), &files)?
        .env("NUMBA_SUITES", suites.join(" ".as_ref()))
        .env("NATIVE_NUMBA", tools::NUMBA.provide_for(command(&python))?)
        .env("NATIVE_PYTHON", python)
        .run()
}

pub fn bench(mut arguments: Arguments) -> Result<()> {
    prepare(&mut arguments)?;
    refuse_more(arguments, "bench-numba")?;
    command("node").arg("tests/numba/benchmark.js").run()
}

pub fn serve(mut arguments: Arguments) -> Result<()> {
    let port = serve::port(&mut arguments)?;
    prepare(&mut arguments)?;
    refuse_more(arguments, "serve-numba")?;
    serve::preview(port).args(["--outDir", SITE]).run()
}

fn work_folder() -> PathBuf {
    root().join("target/numba")
}

fn recipe_folder() -> PathBuf {
    super::project().join("numba")
}

fn build() -> Result<()> {
    tools::provide_node_modules()?;
    let (programs, downloads) = (tools::provide_emscripten()?, provide_downloads()?);
    command(programs.join("python"))
        .args(["-B", "-m", "recipe"])
        .args([downloads, root().join("node_modules/pyodide"), work_folder().join("build"), root().join("dist")])
        .env("PYTHONPATH", tools::WHEEL.provide()?)
        .env("PATH", search_path(vec![programs]))
        .current_dir(recipe_folder())
        .run()
}

/// The folder of the files that `sources.txt` and `pyodide.txt` list.
fn provide_downloads() -> Result<PathBuf> {
    const FOR_PYODIDE: &[&str] =
        &["--only-binary=:all:", "--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"];
    let folder = tools::tools_folder().join("numba-downloads");
    let lists = [("sources.txt", &[][..]), ("pyodide.txt", FOR_PYODIDE)];
    let is_current = |name| fs::read(folder.join(name)).ok() == fs::read(recipe_folder().join(name)).ok();
    if !lists.iter().all(|(name, _)| is_current(name)) {
        eprintln!("xtask: downloading Numba, llvmlite and NumPy with pip to {}", folder.display());
        empty(&folder)?;
        for (name, options) in lists {
            let list = recipe_folder().join(name);
            let pip = ["-m", "pip", "download", "--quiet", "--no-deps", "--require-hashes", "--dest"];
            tools::python().args(pip).arg(&folder).args(options).arg("--requirement").arg(&list).run()?;
            fs::copy(list, folder.join(name))?;
        }
    }
    Ok(folder)
}

/// Builds the three wheels unless told not to, and gathers all that the example page loads. The tests use that too.
fn prepare(arguments: &mut Arguments) -> Result<()> {
    let dist = root().join("dist");
    if !arguments.contains("--no-build") {
        super::pyodide::build(package::profile(arguments), &dist)?;
        build()?;
    }
    tools::provide_node_modules()?;
    let (site, downloads) = (root().join(SITE), provide_downloads()?);
    empty(&site)?;
    fs::create_dir_all(work_folder())?;
    for entry in fs::read_dir(root().join("examples/numba"))? {
        let path = entry?.path();
        if path.is_file() {
            copy_into(&site, &path)?;
        }
    }
    for name in PYODIDE_FILES {
        copy_into(&site.join("pyodide"), &root().join("node_modules/pyodide").join(name))?;
    }
    let gather = |wheel: PathBuf| copy_into(&site.join("wheels"), &wheel).map(|name| format!("wheels/{name}"));
    let micropip = gather(tools::provide_micropip()?)?;
    let packages = [
        gather(find(&downloads, "numpy", ".whl")?)?,
        gather(find(&dist, "llathe", "wasm32.whl")?)?,
        gather(find(&dist, "llvmlite", ".whl")?)?,
        gather(find(&dist, "numba", ".whl")?)?,
    ];
    Ok(fs::write(site.join("wheels.json"), format!(r#"{{ "micropip": {micropip:?}, "packages": {packages:?} }}"#))?)
}

/// Numba's own tests, as they are in its sources.
fn unpack_suites() -> Result<()> {
    let (archive, folder) = (find(&provide_downloads()?, "numba", ".tar.gz")?, work_folder().join("suites"));
    let name = archive.file_name().unwrap_or_default().to_string_lossy().replace(".tar.gz", "");
    empty(&folder)?;
    let mut tar = command("tar");
    tar.arg("-xzf").arg(&archive).args(["--strip-components=2", &format!("{name}/numba/tests")]);
    tar.current_dir(folder).run()
}

/// The newest file of a package in a folder.
fn find(folder: &Path, package: &str, ending: &str) -> Result<PathBuf> {
    let is_wanted = |name: &str| name.starts_with(&format!("{package}-")) && name.ends_with(ending);
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let newest = entries
        .filter(|entry| is_wanted(&entry.file_name().to_string_lossy()))
        .max_by_key(|entry| entry.metadata().and_then(|metadata| metadata.modified()).ok());
    newest.map(|entry| entry.path()).with_context(|| format!("{} has no {package}-*{ending}", folder.display()))
}

/// Gives the file's name.
fn copy_into(folder: &Path, file: &Path) -> Result<String> {
    let name = file.file_name().unwrap_or_default();
    fs::create_dir_all(folder)?;
    fs::copy(file, folder.join(name)).with_context(|| format!("cannot copy {}", file.display()))?;
    Ok(name.to_string_lossy().into_owned())
}

fn empty(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}
