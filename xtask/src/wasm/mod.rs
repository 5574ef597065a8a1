//! Builds a crate of `web/` for the browser.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use wasm_bindgen_cli_support::Bindgen;

use crate::process::{Run, command};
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

/// What a profile of Cargo cannot say.
const RUST_FLAGS: [&str; 3] = [
    // Copies and searches take fewer instructions.
    "-Ctarget-feature=+simd128",
    // LLVM inlines large `#[inline]` functions even when it optimizes for size. This admits iterators and accessors.
    "-Cllvm-args=-inlinehint-threshold=130",
    // Nearly all of `#[inline(always)]` is in the reader, which has a small share of the time.
    "-Cllvm-args=-force-remove-attribute=alwaysinline",
];

fn rust_flags() -> String {
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    // Panics name their files, and what is published should not tell whose home it was built in.
    let remap = cargo_home.map(|home| format!("--remap-path-prefix={}=", home.join("registry/src").display()));
    RUST_FLAGS.into_iter().chain(remap.as_deref()).collect::<Vec<_>>().join("\x1f")
}

/// Builds a `cdylib` package of the workspace, and gives the path of its Wasm.
pub fn cargo_build(package: &str, profile: Profile) -> Result<PathBuf> {
    let target = root().join("target/web");
    let mut cargo = tools::cargo_for_wasm()?;
    cargo.env("CARGO_ENCODED_RUSTFLAGS", rust_flags());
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

/// Writes `NAME_bg.wasm`, `NAME.js` and `NAME.d.ts` to `folder`.
pub fn bindgen(wasm: &Path, name: &str, glue: Glue, profile: Profile, folder: &Path) -> Result<()> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).out_name(name).typescript(true).omit_default_module_path(glue == Glue::Script);
    // Chromium's main thread takes no more than 8 MB. A release keeps the names of functions until it is shrunk.
    bindgen.remove_name_section(profile == Profile::Dev).remove_producers_section(true);
    match glue {
        Glue::Module => bindgen.web(true)?,
        Glue::Script => bindgen.no_modules(true)?,
    };
    bindgen.generate(folder).with_context(|| format!("wasm-bindgen failed on {}", wasm.display()))
}

/// An export that moves to a file of its own, with the code that only it needs.
pub struct Extension<'a> {
    pub export: &'a str,
    pub file: &'a Path,
}

/// Writes a release that [`bindgen`] made to `output`, smaller. That takes a minute, so the result is kept beside the
/// input for as long as that and the scripts stay the same.
pub fn shrink(input: &Path, output: &Path, extension: Option<Extension<'_>>) -> Result<()> {
    let [main, part, stamp] = ["shrunk.wasm", "extension.wasm", "stamp"].map(|it| input.with_extension(it));
    let scripts = root().join("xtask/src/wasm/shrink");
    let mut sources = vec![input.to_owned(), root().join("package.json")];
    for entry in fs::read_dir(&scripts)? {
        sources.push(entry?.path());
    }
    let mut hasher = DefaultHasher::new();
    extension.as_ref().map(|it| it.export).hash(&mut hasher);
    for source in sources {
        fs::read(source)?.hash(&mut hasher);
    }
    let hash = hasher.finish().to_le_bytes();
    if !fs::read(&stamp).is_ok_and(|kept| kept == hash) {
        eprintln!("xtask: shrinking {}", input.display());
        fs::write(&stamp, "")?;
        let mut node = command("node");
        node.arg(scripts.join("main.mjs")).args([input, &main]);
        node.args(extension.iter().flat_map(|it| [it.export.as_ref(), part.as_path()])).run()?;
        fs::write(&stamp, hash)?;
    }
    fs::copy(main, output)?;
    extension.map(|it| fs::copy(part, it.file)).transpose()?;
    Ok(())
}

/// The size of a file after `gzip -9`.
pub fn gzipped_size(file: &Path) -> Result<usize> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    std::io::copy(&mut fs::File::open(file)?, &mut encoder)?;
    Ok(encoder.finish()?.len())
}
