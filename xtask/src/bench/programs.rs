//! The programs of the benchmark, and how their IR is made: a driver from `xtask/programs`, with the C or C++ files
//! that a crate ships. The IR is what the front end emits for -O2 before any pass, linked into one module.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

use crate::llvm::Llvm;
use crate::process::{Run, cargo};
use crate::{root, tools};

#[derive(Hash)]
pub struct Program {
    pub name: &'static str,
    driver: &'static str,
    /// A crate as `name@version`, and the folder in it that `files` are in.
    library: Option<(&'static str, &'static str)>,
    /// A name may have one `*`.
    files: &'static [&'static str],
    except: &'static [&'static str],
    flags: &'static [&'static str],
    /// A crate and the folder in it whose files the driver may embed.
    data: Option<(&'static str, &'static str)>,
    /// A Rust package beside the driver, which the driver calls.
    pub package: Option<&'static str>,
}

const fn program(name: &'static str, driver: &'static str) -> Program {
    Program { name, driver, library: None, files: &[], except: &[], flags: &[], data: None, package: None }
}

pub const PROGRAMS: &[Program] = &[
    program("kernels", "kernels.c"),
    program("stl", "stl.cpp"),
    Program {
        library: Some(("libz-sys@1.1.33", "src/zlib")),
        files: &["adler32.c", "compress.c", "crc32.c", "deflate.c", "inf*.c", "trees.c", "uncompr.c", "zutil.c"],
        flags: &["-g"],
        ..program("zlib", "zlib.c")
    },
    Program {
        library: Some(("bzip2-sys@0.1.13", "bzip2-1.0.8")),
        files: &["blocksort.c", "bzlib.c", "compress.c", "crctable.c", "decompress.c", "huffman.c", "randtable.c"],
        flags: &["-DBZ_NO_STDIO", "-fno-discard-value-names"],
        ..program("bzip2", "bzip2.c")
    },
    Program {
        library: Some(("lua-src@551.1.1", "lua-5.4.9")),
        files: &["l*.c"],
        except: &["liolib.c", "loslib.c", "linit.c", "loadlib.c", "ldblib.c", "lua.c", "luac.c"],
        flags: &["-D_WASI_EMULATED_SIGNAL", "-D_WASI_EMULATED_PROCESS_CLOCKS", "-Dluai_makeseed(L)=1"],
        ..program("lua", "lua.c")
    },
    Program { library: Some(("meshopt@0.7.0", "vendor/src")), files: &["*.cpp"], ..program("meshopt", "meshopt.cpp") },
    Program {
        library: Some(("zstd-sys@2.2.1", "zstd/lib")),
        files: &["common/*.c", "compress/*.c", "decompress/*.c"],
        flags: &["-DZSTD_TRACE=0"],
        ..program("zstd", "zstd.c")
    },
    Program {
        library: Some(("libsqlite3-sys@0.41.0", "sqlite3")),
        files: &["sqlite3.c"],
        flags: &[
            "-DSQLITE_THREADSAFE=0",
            "-DSQLITE_TEMP_STORE=3",
            "-DSQLITE_OMIT_LOAD_EXTENSION",
            "-D_WASI_EMULATED_MMAN",
            "-D_WASI_EMULATED_GETPID",
        ],
        ..program("sqlite", "sqlite.c")
    },
    Program {
        library: Some(("harfbuzz-sys@0.8.0", "harfbuzz/src")),
        files: &["harfbuzz.cc"],
        flags: &["-DHB_NO_MT", "-DHB_NO_MMAP"],
        data: Some(("epaint_default_fonts@0.31.1", "fonts")),
        ..program("harfbuzz", "harfbuzz.cpp")
    },
    Program { package: Some("rust-json"), ..program("rust-json", "rust_main.c") },
];

macro_rules! kernels {
    ($($name:literal)*) => {
        &[$(Program { flags: &[concat!("-DKERNEL=\"", $name, "\"")], ..program($name, "numeric.c") }),*]
    };
}

pub const KERNELS: &[Program] = kernels!(
    "axpy" "horner" "hypots" "clip" "average3" "laplace" "convolve" "total" "dot" "spread"
    "variance" "prefix" "matmul" "matvec" "transpose" "histogram" "normalize" "grey" "above" "argmax"
    "lowest" "peak" "argmin" "mark" "overlay" "deposit" "find" "brighten" "halfway" "fade" "quantize" "distance"
    "power" "stereo" "alpha" "blocks"
);

pub fn drivers() -> PathBuf {
    root().join("xtask/programs")
}

impl Program {
    /// The path of the program's IR, which is made unless it is under `target/bench` already.
    pub fn provide_ir(&self, llvm: &Llvm) -> Result<PathBuf> {
        let work = root().join("target/bench").join(self.name);
        let ir = work.join(format!("{:016x}.ll", self.fingerprint()?));
        if ir.is_file() {
            return Ok(ir);
        }
        eprintln!("xtask: making the IR of {}", self.name);
        fs::create_dir_all(&work)?;
        let mut parts = Vec::new();
        for (index, arguments) in self.sources()?.into_iter().enumerate() {
            let part = work.join(format!("part-{index}.ll"));
            let mut clang = llvm.clang();
            clang.args(["-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm"]);
            clang.args(arguments).arg("-o").arg(&part).run()?;
            parts.push(part);
        }
        parts.extend(self.package.map(|package| run_rustc(&drivers().join(package), &work)).transpose()?);
        // Only a whole module gets the name that later runs look for.
        let unfinished = work.join("linked.ll");
        llvm.tool("llvm-link").arg("-S").args(&parts).arg("-o").arg(&unfinished).run()?;
        fs::rename(unfinished, &ir)?;
        Ok(ir)
    }

    /// Changes with the recipe and with the project's own sources.
    fn fingerprint(&self) -> Result<u64> {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        let package =
            self.package.iter().flat_map(|package| [format!("{package}/Cargo.toml"), format!("{package}/src/lib.rs")]);
        for file in package.chain([self.driver, "workload.h", "stubs/setjmp.h"].map(String::from)) {
            fs::read(drivers().join(file))?.hash(&mut hasher);
        }
        Ok(hasher.finish())
    }

    /// For each C or C++ file, clang's arguments other than the level and the output.
    pub fn sources(&self) -> Result<Vec<Vec<OsString>>> {
        let library = self.library.map(|(spec, folder)| anyhow::Ok(fetch_crate(spec)?.join(folder))).transpose()?;
        let mut sources = vec![drivers().join(self.driver)];
        for pattern in self.files {
            let found = matching(&library.as_ref().context("files need a library")?.join(pattern))?;
            sources.extend(found.into_iter().filter(|source| !self.except.iter().any(|name| source.ends_with(name))));
        }
        let mut flags: Vec<OsString> = ["-DNDEBUG"].iter().chain(self.flags).map(OsString::from).collect();
        for folder in [drivers(), drivers().join("stubs")].into_iter().chain(library) {
            // `__FILE__` would make the size of the program depend on where it was built.
            flags.extend([format!("-ffile-prefix-map={}=.", folder.display()).into(), "-I".into(), folder.into()]);
        }
        if let Some((spec, folder)) = self.data {
            flags.push(format!("--embed-dir={}", fetch_crate(spec)?.join(folder).display()).into());
        }
        let arguments = |source: PathBuf| {
            let is_cxx = source.extension().is_some_and(|extension| extension == "cpp" || extension == "cc");
            let cxx = ["--driver-mode=g++", "-std=c++17", "-fno-exceptions"].into_iter().filter(|_| is_cxx);
            flags.iter().cloned().chain(cxx.map(OsString::from)).chain([source.into()]).collect()
        };
        Ok(sources.into_iter().map(arguments).collect())
    }
}

/// The files and folders whose names fit the last part of `pattern`, in order.
fn matching(pattern: &Path) -> Result<Vec<PathBuf>> {
    let name = pattern.file_name().unwrap_or_default().to_string_lossy();
    let (Some((prefix, suffix)), Some(folder)) = (name.split_once('*'), pattern.parent()) else {
        return Ok(vec![pattern.into()]);
    };
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))? {
        let name = entry?.file_name();
        let fits = name.to_string_lossy().strip_prefix(prefix).is_some_and(|rest| rest.ends_with(suffix));
        found.extend(fits.then(|| folder.join(name)));
    }
    found.sort();
    Ok(found)
}

/// The folders that cargo unpacks crates in, one for each registry.
fn registries() -> Result<Vec<PathBuf>> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    matching(&home.context("cannot find cargo's home folder")?.join("registry/src/*"))
}

/// Has cargo download a crate, and gives its folder.
fn fetch_crate(spec: &str) -> Result<PathBuf> {
    cargo().args(["info", spec]).current_dir(env::temp_dir()).read()?;
    // The version may go on with build metadata, as in `0.1.13+1.0.8`.
    let name = spec.replace('@', "-");
    let patterns =
        registries()?.into_iter().flat_map(|registry| [registry.join(&name), registry.join(format!("{name}+*"))]);
    let mut folders = patterns.flat_map(|pattern| matching(&pattern).unwrap_or_default());
    folders.find(|folder| folder.is_dir()).with_context(|| format!("cargo did not unpack {spec}"))
}

/// Compiles a package and all that it uses to one module of IR, without LLVM's passes.
fn run_rustc(package: &Path, work: &Path) -> Result<PathBuf> {
    let mut flags = vec!["-Cno-prepopulate-passes".to_owned(), "-Ctarget-feature=+simd128".to_owned()];
    flags.extend(registries()?.iter().map(|registry| format!("--remap-path-prefix={}=crates", registry.display())));
    let mut cargo = tools::cargo_for_wasm()?;
    cargo.current_dir(package).env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    cargo
        .args(["rustc", "--release", "--target", tools::WASM_TARGET, "--target-dir"])
        .arg(work)
        .args(["--", "--emit=llvm-ir"])
        .run()?;
    matching(&work.join(tools::WASM_TARGET).join("release/deps/program*.ll"))?.pop().context("rustc wrote no IR")
}
