//! Builds the crates of `web/` for the browser.

pub mod parts;
pub mod split;

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use wasm_bindgen_cli_support::Bindgen;
use wasm_encoder::RawSection;
use wasmparser::{Parser, Payload};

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
    "-Cllvm-args=-inlinehint-threshold=90",
    // Nearly all of `#[inline(always)]` is in the reader, which has a small share of the time.
    "-Cllvm-args=-force-remove-attribute=alwaysinline",
];

fn rust_flags() -> String {
    let remap = tools::remap_registry();
    RUST_FLAGS.into_iter().chain(remap.as_deref()).collect::<Vec<_>>().join("\x1f")
}

/// The Wasm that rustc wrote.
pub struct Built {
    pub profile: Profile,
    pub package: PathBuf,
    pub playground: PathBuf,
}

/// Builds both crates at once. Apart, they would ask for different features, and what they share would be built twice.
pub fn cargo_build(profile: Profile) -> Result<Built> {
    let target = root().join("target/web");
    let mut cargo = tools::cargo_for_wasm()?;
    cargo.env("CARGO_ENCODED_RUSTFLAGS", rust_flags());
    cargo.args(["build", "--lib", "--package=llathe-package", "--package=llathe-playground"]);
    // Nothing uses the library here. This shows that it builds for wasm32, and without what only the command needs.
    cargo.arg("--package=llathe");
    // Clippy checks only the packages that are named.
    cargo.arg("--package=llathe-service");
    cargo.args(["--profile", profile.name(), "--target", tools::WASM_TARGET, "--target-dir"]).arg(&target).run()?;
    let folder = target.join(tools::WASM_TARGET).join(profile.name());
    Ok(Built {
        profile,
        package: folder.join("llathe_package.wasm"),
        playground: folder.join("llathe_playground.wasm"),
    })
}

/// Builds the package alone, with the command `llathe` in LLVM's place.
pub fn cargo_llathe_build(llathe: &Path) -> Result<Built> {
    let target = root().join("target/self-build");
    let mut cargo = tools::cargo_llathe(llathe)?;
    cargo.env("CARGO_ENCODED_RUSTFLAGS", RUST_FLAGS[0]).args(["build", "--profile=web", "--package=llathe-package"]);
    cargo.args(["--target", tools::WASM_TARGET, "--target-dir"]).arg(&target).run()?;
    let package = target.join(tools::WASM_TARGET).join("web/llathe_package.wasm");
    Ok(Built { profile: Profile::Dev, package, playground: PathBuf::new() })
}

/// How wasm-bindgen's JavaScript is loaded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Glue {
    /// As an ES module.
    Module,
    /// As a script that declares the variable `wasm_bindgen`.
    Script,
    /// With `require`, which also loads the Wasm.
    Node,
}

/// Writes `NAME_bg.wasm`, which has the names of its functions, `NAME.js` and `NAME.d.ts` to `folder`.
pub fn bindgen(wasm: &Path, name: &str, glue: Glue, folder: &Path) -> Result<()> {
    let mut bindgen = Bindgen::new();
    // It would leave the relocations as they are, and so wrong.
    bindgen.input_bytes(name, without_sections(&fs::read(wasm)?, &["linking", "reloc."])?);
    bindgen.out_name(name).typescript(true).omit_default_module_path(true);
    bindgen.remove_producers_section(true);
    match glue {
        Glue::Module => bindgen.web(true)?,
        Glue::Script => bindgen.no_modules(true)?,
        Glue::Node => bindgen.nodejs(true)?,
    };
    bindgen.generate(folder).with_context(|| format!("wasm-bindgen failed on {}", wasm.display()))
}

/// The module without the custom sections whose names start with one of these.
pub fn without_sections(wasm: &[u8], names: &[&str]) -> Result<Vec<u8>> {
    let mut module = wasm_encoder::Module::new();
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::CustomSection(section) if names.iter().any(|name| section.name().starts_with(name)) => {}
            other => _ = other.as_section().map(|(id, range)| module.section(&RawSection { id, data: &wasm[range] })),
        }
    }
    Ok(module.finish())
}

/// Writes `module.js` and its Wasm.
pub fn bindgen_for_node(mut arguments: pico_args::Arguments) -> Result<()> {
    let (wasm, folder): (PathBuf, PathBuf) = (arguments.free_from_str()?, arguments.free_from_str()?);
    bindgen(&wasm, "module", Glue::Node, &folder)
}

/// Reads what [`bindgen`] made, and shrinks it if it is a release. That is slow, so the result is kept beside the file
/// for as long as the input and the scripts stay the same.
pub fn shrink(file: &Path, profile: Profile) -> Result<Vec<u8>> {
    if profile == Profile::Dev {
        return Ok(fs::read(file)?);
    }
    let [shrunk, stamp] = ["shrunk.wasm", "stamp"].map(|it| file.with_extension(it));
    let scripts = root().join("xtask/src/wasm/shrink");
    let mut sources = vec![file.to_owned(), root().join("package.json")];
    for entry in fs::read_dir(&scripts)? {
        sources.push(entry?.path());
    }
    let mut hasher = DefaultHasher::new();
    for source in sources {
        fs::read(source)?.hash(&mut hasher);
    }
    let hash = hasher.finish().to_le_bytes();
    if !fs::read(&stamp).is_ok_and(|kept| kept == hash) {
        eprintln!("xtask: shrinking {}", file.display());
        fs::write(&stamp, "")?;
        command("node").arg(scripts.join("main.mjs")).args([file, &shrunk]).run()?;
        fs::write(&stamp, hash)?;
    }
    Ok(fs::read(shrunk)?)
}

/// Orders the functions of a file for gzip.
fn reorder(file: &Path) -> Result<()> {
    command("node").arg(root().join("xtask/src/wasm/shrink/reorder.mjs")).arg(file).run()
}

/// The size of a file after `gzip -9`.
pub fn gzipped_size(file: &Path) -> Result<usize> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    std::io::copy(&mut fs::File::open(file)?, &mut encoder)?;
    Ok(encoder.finish()?.len())
}

/// Prints a gzipped size, and fails if it is over its limit.
pub fn limit_size(what: &str, size: usize, limit: usize) -> Result<()> {
    eprintln!("xtask: {what} has {size} bytes when gzipped, of at most {limit}");
    ensure!(size <= limit, "{what} is {} bytes too large", size - limit);
    Ok(())
}
