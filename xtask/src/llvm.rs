//! LLVM 22: the front end of the tests and the benchmark, the compiler to compare with, and the linker for both.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::process::{Run, command};
use crate::tools;

const DEBIAN_FOLDER: &str = "/usr/lib/llvm-22/bin";
const DEBIAN_PACKAGES: &[&str] = &[
    "clang-22",
    "lld-22",
    "llvm-22",
    "libclang-rt-22-dev-wasm32",
    "libc++-22-dev-wasm32",
    "libc++abi-22-dev-wasm32",
    "wasi-libc",
];

pub const CLANG_FLAGS: [&str; 3] = ["--target=wasm32-wasi", "-msimd128", "-w"];

pub struct Llvm {
    pub bin: PathBuf,
}

impl Llvm {
    pub fn provide() -> Result<Self> {
        let chosen = env::var_os("LLVM_BIN").map(PathBuf::from);
        let is_installed = |package: &&str| command("dpkg").args(["--status", package]).read().is_ok();
        if chosen.is_none() && !DEBIAN_PACKAGES.iter().all(is_installed) {
            eprintln!("xtask: LLVM 22 or its libraries for WASI are missing; installing them");
            tools::install_from_debian(DEBIAN_PACKAGES).context(
                "could not install LLVM 22; set LLVM_BIN to the folder of a clang 22 that can link for WASI",
            )?;
        }
        let bin = chosen.unwrap_or_else(|| DEBIAN_FOLDER.into());
        ensure!(tools::major_version(bin.join("clang")) == Some(22), "there is no clang 22 in {}", bin.display());
        Ok(Self { bin })
    }

    pub fn tool(&self, name: &str) -> Command {
        command(self.bin.join(name))
    }

    pub fn clang(&self) -> Command {
        let mut clang = self.tool("clang");
        clang.args(CLANG_FLAGS);
        clang
    }

    /// Gives the command that links these objects with the C and C++ libraries. `driver` is clang or stands in for it.
    pub fn linker(mut driver: Command, objects: &[PathBuf], module: &Path) -> Command {
        let emulated = ["process-clocks", "signal", "mman", "getpid"].map(|part| format!("-lwasi-emulated-{part}"));
        let layout = "-Wl,-z,stack-size=4194304,--stack-first,--strip-all,--compress-relocations,--fatal-warnings";
        driver.args(objects).args(["--no-wasm-opt", "-lc++", "-lc++abi", layout]).args(emulated).arg("-o").arg(module);
        driver
    }

    /// Links one object so, and gives the path of the module.
    pub fn link(&self, object: &Path) -> Result<PathBuf> {
        let module = object.with_extension("wasm");
        Self::linker(self.clang(), &[object.into()], &module).run()?;
        Ok(module)
    }
}
