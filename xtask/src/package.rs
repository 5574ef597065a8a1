//! Builds the npm package, and tests it as its users get it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use pico_args::Arguments;

use crate::process::{Run, cargo, command};
use crate::wasm::{self, Extension, Glue, Profile};
use crate::{root, tools};

/// The most bytes that `llathe.wasm` may have when gzipped. This only keeps it from growing: the aim is 1,200,000.
const SIZE_LIMIT: usize = 1_700_000;

/// The files that go into the package as they are.
const COPIED: [&str; 4] = ["web/package/package.json", "web/package/README.md", "LICENSE-MIT", "LICENSE-APACHE"];

const EMPTY_MODULE: &[u8] = b"\0asm\x01\0\0\0";

/// How wasm-bindgen's script ends, and the same with a function that adds the exports of an [`Extension`].
const SCRIPT_END: &str = "{ initSync }, exports);";
const EXTENDED_SCRIPT_END: &str = "{ initSync, extend(module) {
        wasm = { ...wasm, ...new WebAssembly.Instance(module, { ...__wbg_get_imports(), main: wasm }).exports };
    } }, exports);";

pub struct Package {
    /// What the tarball holds.
    pub folder: PathBuf,
    pub tarball: PathBuf,
}

/// Reads `--dev`.
pub fn profile(arguments: &mut Arguments) -> Profile {
    if arguments.contains("--dev") { Profile::Dev } else { Profile::Release }
}

pub fn run(mut arguments: Arguments) -> Result<()> {
    let profile = profile(&mut arguments);
    if let Some(unknown) = arguments.finish().first() {
        bail!("{unknown:?} is not an option of `package`");
    }
    println!("{}", build(profile)?.tarball.display());
    Ok(())
}

/// Writes `dist/package` and `dist/llathe-VERSION.tgz`. A release that is too large is an error.
pub fn build(profile: Profile) -> Result<Package> {
    tools::provide_node_modules()?;
    let (folder, bindings) = (root().join("dist/package"), root().join("target/package-bindings"));
    let raw = wasm::cargo_build("llathe-package", profile)?;
    wasm::bindgen(&raw, "script", Glue::Script, profile, &bindings)?;
    wrap_bindings(&bindings)?;

    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    tools::npm_exec("tsc").args(["--project", "web/package"]).run()?;
    for file in COPIED
        .map(|file| root().join(file))
        .into_iter()
        .chain(["js", "d.ts"].map(|it| bindings.join(format!("bindings.{it}"))))
    {
        fs::copy(&file, folder.join(file.file_name().context("a file has a name")?))?;
    }
    write_wasm(&bindings.join("script_bg.wasm"), profile, &folder)?;
    let (name, _) = command("npm").args(["pack", "--pack-destination=.."]).current_dir(&folder).read()?;
    Ok(Package { folder, tarball: root().join("dist").join(name.trim()) })
}

/// Writes `llathe.wasm`, and `command/command.wasm` with the code that only `npx llathe` needs.
fn write_wasm(whole: &Path, profile: Profile, folder: &Path) -> Result<()> {
    let (main, command) = (folder.join("llathe.wasm"), folder.join("command/command.wasm"));
    if profile == Profile::Dev {
        fs::copy(whole, main)?;
        return Ok(fs::write(command, EMPTY_MODULE)?);
    }
    wasm::shrink(whole, &main, Some(Extension { export: "runCommand", file: &command }))?;
    let (size, more) = (wasm::gzipped_size(&main)?, wasm::gzipped_size(&command)?);
    eprintln!("xtask: llathe.wasm has {size} bytes when gzipped, of at most {SIZE_LIMIT}; the command has {more} more");
    ensure!(size <= SIZE_LIMIT, "llathe.wasm is {} bytes too large", size - SIZE_LIMIT);
    Ok(())
}

/// wasm-bindgen's script holds one instance for good. As the body of a function it makes any number, so that one that
/// has trapped can be replaced.
fn wrap_bindings(folder: &Path) -> Result<()> {
    let script = fs::read_to_string(folder.join("script.js"))?;
    ensure!(script.contains(SCRIPT_END), "wasm-bindgen's script has an unknown form");
    let script = script.replace(SCRIPT_END, EXTENDED_SCRIPT_END);
    let module = format!("export default function createBindings() {{\n{script}\nreturn wasm_bindgen;\n}}\n");
    fs::write(folder.join("bindings.js"), module)?;

    // Without this, TypeScript takes the types for those of CommonJS.
    fs::write(folder.join("package.json"), r#"{ "type": "module" }"#)?;

    // Users' compilers need not know `Symbol.dispose`.
    let types = fs::read_to_string(folder.join("script.d.ts"))?.replace("[Symbol.dispose](): void;", "");
    let members = types.strip_prefix("declare namespace wasm_bindgen {").and_then(|rest| rest.split_once("\n}\n"));
    let (members, _) = members.context("wasm-bindgen's types have an unknown form")?;
    let factory = "\
export default function createBindings(): Omit<typeof import(\"./bindings.js\"), \"default\"> & {
    initSync(source: { module: WebAssembly.Module }): { memory: WebAssembly.Memory };
    extend(extension: WebAssembly.Module): void;
};";
    Ok(fs::write(folder.join("bindings.d.ts"), format!("{}\n\n{factory}\n", members.replace("\n    ", "\n")))?)
}

/// Installs the tarball in an empty folder outside the checkout, and runs `tests/package` there.
pub fn test(mut arguments: Arguments) -> Result<()> {
    let package = build(profile(&mut arguments))?;
    let chromium = tools::provide_chromium()?;
    // With the whole workspace selected, the features and so the build are those of `cargo xtask test`.
    let target = root().join("target");
    cargo().args(["test", "--workspace", "--no-run", "--test=end-to-end", "--target-dir"]).arg(&target).run()?;

    let project = tempfile::Builder::new().prefix("llathe-package").tempdir()?;
    fs::write(project.path().join("package.json"), r#"{ "private": true, "type": "module" }"#)?;
    command("npm")
        .args(["install", "--offline", "--no-audit", "--no-fund"])
        .arg(&package.tarball)
        .current_dir(&project)
        .run()?;
    let (filters, mut tests) = (arguments.finish(), Vec::new());
    for entry in fs::read_dir(root().join("tests/package"))? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        fs::copy(path, project.path().join(&name))?;
        let name = name.to_string_lossy().into_owned();
        let is_chosen = filters.is_empty() || filters.iter().any(|filter| name.contains(&*filter.to_string_lossy()));
        tests.extend((name.ends_with(".test.js") && is_chosen).then_some(name));
    }
    ensure!(!tests.is_empty(), "no file of tests/package has such a name");
    tests.sort();
    command("node")
        .args(["--test", "--test-reporter=spec"])
        .args(tests)
        .env("LLATHE_CHECKOUT", root())
        .env("LLATHE_NATIVE", target.join("debug/llathe"))
        .env("CHROMIUM", chromium)
        .env("RECENT_NODE", tools::provide_recent_node()?)
        .env("LLVMLITE", tools::provide_llvmlite()?)
        .current_dir(&project)
        .run()
}
