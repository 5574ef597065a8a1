//! Finds the tools that the chores need, and installs those that are missing.
//!
//! conda-forge comes first, as it installs under `target/tools` and changes nothing else.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, bail, ensure};

use crate::llvm::Llvm;
use crate::process::{Run, cargo, command, search_path};
use crate::root;

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// Where rustup's server cannot be reached, it can take minutes to say so.
const RUSTUP_TIME_LIMIT: Duration = Duration::from_secs(60);

/// A program, and its package in each place that has one.
pub struct Tool {
    program: &'static str,
    least_version: u32,
    conda: &'static str,
    debian: &'static str,
    homebrew: &'static str,
}

pub const NODE: Tool = Tool { program: "node", least_version: 20, conda: "nodejs", debian: "nodejs", homebrew: "node" };
pub const NPM: Tool = Tool { program: "npm", least_version: 7, debian: "npm", ..NODE };
pub const WASM_LD: Tool = Tool { program: "wasm-ld", least_version: 14, conda: "lld", debian: "lld", homebrew: "lld" };
pub const CMAKE: Tool = Tool { program: "cmake", least_version: 3, conda: "cmake", debian: "cmake", homebrew: "cmake" };
pub const MAKE: Tool = Tool { program: "make", least_version: 3, conda: "make", debian: "make", homebrew: "make" };

impl Tool {
    /// Makes sure that [`command`] finds the program.
    pub fn provide(&self) -> Result<()> {
        let Self { program, least_version, .. } = self;
        let is_present = || major_version(program).is_some_and(|version| version >= *least_version);
        if is_present() {
            return Ok(());
        }
        eprintln!("xtask: `{program}` {least_version} or later is missing; installing it");
        let installers: [&dyn Fn() -> Result<()>; 3] = [
            &|| install_from_conda(&tools_folder().join(self.conda), &[self.conda]),
            &|| install_from_debian(&[self.debian]),
            &|| command("brew").args(["install", self.homebrew]).run(),
        ];
        for install in installers {
            match install() {
                Ok(()) if is_present() => return Ok(()),
                Ok(()) => eprintln!("xtask: that version is too old"),
                Err(error) => eprintln!("xtask: {error}"),
            }
        }
        bail!("could not install `{program}`; put version {least_version} or later on PATH and run this again")
    }
}

/// Installs all that `.ci/run` needs, whose steps run side by side and would otherwise install the same tool twice.
pub fn provide_all() -> Result<()> {
    provide_node_modules()?;
    provide_recent_node()?;
    provide_wasm_ld()?;
    provide_chromium()?;
    provide_firefox()?;
    CMAKE.provide()?;
    MAKE.provide()?;
    Llvm::provide()?;
    provide_micropip()?;
    for package in [LLVMLITE, MATURIN, WHEEL, RUFF, MYPY] {
        package.provide()?;
    }
    cargo_for_wasm().map(drop)
}

/// The path of a Node that has the standard encoding of exceptions. It stays off `PATH`, so that the other tests still
/// see an older one.
pub fn provide_recent_node() -> Result<PathBuf> {
    const VERSION: u32 = 24;
    let prefix = tools_folder().join(format!("node{VERSION}"));
    let places = [env::var_os("RECENT_NODE").map_or("node".into(), PathBuf::from), prefix.join("bin/node")];
    let find = || places.iter().find(|node| major_version(node) >= Some(VERSION)).cloned();
    if find().is_none() {
        install_from_conda(&prefix, &[&format!("nodejs={VERSION}")])
            .with_context(|| format!("could not install Node {VERSION}; set RECENT_NODE to the path of one"))?;
    }
    find().context("Node was installed, but does not run")
}

/// The folder of Emscripten's programs, and of a Python of Pyodide's version, whose headers extensions need.
pub fn provide_emscripten() -> Result<PathBuf> {
    let prefix = tools_folder().join("emscripten");
    if !prefix.join("bin/emcc").is_file() {
        install_from_conda(&prefix, &["emscripten=4.0.9", "python=3.14.2", "pip"])
            .context("could not install Emscripten")?;
    }
    Ok(prefix.join("bin"))
}

/// A package of PyPI, which is installed in a folder of its own.
pub struct PythonPackage {
    name: &'static str,
    requirement: &'static str,
}

pub const NUMBA: PythonPackage = PythonPackage { name: "numba", requirement: "numba==0.68.1" };
pub const LLVMLITE: PythonPackage = PythonPackage { name: "llvmlite", requirement: "llvmlite==0.50.0" };
pub const MATURIN: PythonPackage = PythonPackage { name: "maturin", requirement: "maturin==1.17.3" };
pub const WHEEL: PythonPackage = PythonPackage { name: "wheel", requirement: "wheel==0.48.0" };
pub const WASMTIME: PythonPackage = PythonPackage { name: "wasmtime", requirement: "wasmtime==51.0.0" };
// A new version of a linter brings new complaints.
pub const RUFF: PythonPackage = PythonPackage { name: "ruff", requirement: "ruff==0.17.8" };
pub const MYPY: PythonPackage = PythonPackage { name: "mypy", requirement: "mypy==2.5.0" };

impl PythonPackage {
    /// Gives the folder that holds the package.
    pub fn provide(&self) -> Result<PathBuf> {
        self.provide_for(python())
    }

    /// The same, for a package that only this other Python uses.
    pub fn provide_for(&self, mut python: Command) -> Result<PathBuf> {
        let Self { name, requirement } = self;
        let folder = tools_folder().join(requirement.replace("==", "-"));
        if !folder.join(name).is_dir() {
            eprintln!("xtask: installing {name} with pip in {}", folder.display());
            let pip = ["-m", "pip", "install", "--quiet", "--only-binary=:all:", requirement, "--target"];
            let installed = python.args(pip).arg(&folder).run();
            installed.with_context(|| format!("could not install {name}; set PYTHON to a Python with pip"))?;
        }
        Ok(folder)
    }

    /// Runs the package as a program.
    pub fn command(&self) -> Result<Command> {
        let mut python = python();
        python.env("PYTHONPATH", self.provide()?).args(["-m", self.name]);
        Ok(python)
    }
}

/// The path of the wheel of micropip, in the version that Pyodide has. Pyodide's npm package comes without it.
pub fn provide_micropip() -> Result<PathBuf> {
    const VERSION: &str = "0.11.1";
    let wheel = tools_folder().join(format!("micropip-{VERSION}-py3-none-any.whl"));
    if !wheel.is_file() {
        eprintln!("xtask: downloading {} with pip", wheel.display());
        let pip = ["-m", "pip", "download", "--quiet", "--no-deps", "--python-version=3.14", "--dest"];
        python().args(pip).arg(tools_folder()).arg(format!("micropip=={VERSION}")).run()?;
    }
    Ok(wheel)
}

pub fn python() -> Command {
    command(env::var_os("PYTHON").unwrap_or_else(|| "python3".into()))
}

/// Installs the tools that the top `package.json` lists, unless that has been done since it last changed.
pub fn provide_node_modules() -> Result<()> {
    NODE.provide()?;
    NPM.provide()?;
    let (wanted, stamp) = (fs::read(root().join("package.json"))?, root().join("node_modules/.installed.json"));
    if fs::read(&stamp).ok().as_ref() != Some(&wanted) {
        eprintln!("xtask: installing the tools of package.json in node_modules");
        command("npm").args(["install", "--no-package-lock", "--no-audit", "--no-fund"]).run()?;
        fs::write(stamp, wanted)?;
    }
    Ok(())
}

/// A program that [`provide_node_modules`] installed.
pub fn npm_exec(program: &str) -> Command {
    let mut npm = command("npm");
    npm.args(["exec", "--no", "--", program]);
    npm
}

/// The path of Chromium or Chrome: the one in `CHROMIUM`, or on `PATH`, or else Debian's.
pub fn provide_chromium() -> Result<PathBuf> {
    // The headless shell builds no browser window around each page, so the tests take a third less time in it.
    const NAMES: [&str; 5] =
        ["chromium-headless-shell", "chrome-headless-shell", "chromium", "chromium-browser", "google-chrome"];
    provide_browser("Chromium", &NAMES, &["chromium-headless-shell", "chromium"])
}

/// The same for Firefox, and `FIREFOX`.
pub fn provide_firefox() -> Result<PathBuf> {
    provide_browser("Firefox", &["firefox", "firefox-esr"], &["firefox-esr"])
}

/// Installs the first of Debian's `packages` that there is, if none of the `programs` is found.
fn provide_browser(name: &str, programs: &[&str], packages: &[&str]) -> Result<PathBuf> {
    let find = || {
        let folders: Vec<_> = env::split_paths(&env::var_os("PATH")?).collect();
        let paths = |program| folders.iter().map(move |folder| folder.join(program));
        programs.iter().flat_map(paths).find(|path| path.is_file())
    };
    let variable = name.to_uppercase();
    if let Some(path) = env::var_os(&variable).map(PathBuf::from).or_else(find) {
        return Ok(path);
    }
    eprintln!("xtask: {name} is missing; installing it");
    let install =
        |package: &&str| install_from_debian(&[package]).inspect_err(|error| eprintln!("xtask: {error}")).is_ok();
    ensure!(packages.iter().any(install), "could not install {name}; set {variable} to the path of one");
    find().with_context(|| format!("{name} was installed, but is not on PATH"))
}

/// The first number in what a program prints for `--version`.
pub fn major_version(program: impl AsRef<Path>) -> Option<u32> {
    let (text, _) = command(program.as_ref()).arg("--version").read().ok()?;
    text.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

pub fn tools_folder() -> PathBuf {
    root().join("target/tools")
}

/// The folders of the programs that were installed under `target/tools`.
pub fn installed_folders() -> Vec<PathBuf> {
    [NODE, WASM_LD, CMAKE, MAKE]
        .iter()
        .map(|tool| tools_folder().join(tool.conda).join("bin"))
        .filter(|bin| bin.is_dir())
        .collect()
}

fn install_from_conda(prefix: &Path, packages: &[&str]) -> Result<()> {
    let manager = ["micromamba", "mamba", "conda"].into_iter().find(|manager| major_version(manager).is_some());
    let manager = manager.context("there is no micromamba, mamba or conda")?;
    eprintln!("xtask: installing {} from conda-forge in {}", packages.join(", "), prefix.display());
    command(manager)
        .args(["create", "--quiet", "--yes", "--channel", "conda-forge", "--prefix"])
        .arg(prefix)
        .args(packages)
        .run()
}

pub fn install_from_debian(packages: &[&str]) -> Result<()> {
    ensure!(major_version("apt-get").is_some(), "there is no apt-get");
    eprintln!("xtask: installing {} with apt-get", packages.join(", "));
    let is_root = command("id").arg("-u").read()?.0.trim() == "0";
    let apt_get = || {
        let mut apt_get = command(if is_root { "apt-get" } else { "sudo" });
        apt_get.args((!is_root).then_some("apt-get")).env("DEBIAN_FRONTEND", "noninteractive");
        apt_get
    };
    apt_get().args(["-q", "update"]).run()?;
    apt_get().args(["-q", "install", "--yes"]).args(packages).run()
}

fn library_folder(target: &[&str]) -> Option<PathBuf> {
    Some(command("rustc").args(["--print", "target-libdir"]).args(target).read().ok()?.0.trim().into())
}

/// The linker that the Rust toolchain may bring is also a `wasm-ld`.
pub fn provide_wasm_ld() -> Result<()> {
    let name = format!("bin/rust-lld{}", env::consts::EXE_SUFFIX);
    let is_bundled = library_folder(&[]).is_some_and(|lib| lib.with_file_name(name).is_file());
    if is_bundled { Ok(()) } else { WASM_LD.provide() }
}

/// The flag of rustc for what is published. Panics name their files, which should not tell whose home they were in.
pub fn remap_registry() -> Option<String> {
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")))?;
    Some(format!("--remap-path-prefix={}=", cargo_home.join("registry/src").display()))
}

/// A `cargo` whose toolchain has the standard library for wasm32.
pub fn cargo_for_wasm() -> Result<Command> {
    let Some(bin) = provide_wasm_toolchain()? else { return Ok(cargo()) };
    let mut cargo = command(bin.join("cargo"));
    cargo.env("RUSTC", bin.join("rustc")).env("CARGO_TARGET_DIR", bin.with_file_name("target"));
    cargo.env("PATH", search_path(vec![bin]));
    Ok(cargo)
}

/// `cargo llathe` with that toolchain, and with this `llathe`.
pub fn cargo_llathe(llathe: &Path) -> Result<Command> {
    let (cargo, mut command) = (cargo_for_wasm()?, command(llathe));
    command.envs(cargo.get_envs().filter_map(|(name, value)| Some((name, value?))));
    command.arg("cargo").env("CARGO", cargo.get_program());
    Ok(command)
}

/// The folder of another toolchain's programs, if this one cannot have the standard library for wasm32.
pub fn provide_wasm_toolchain() -> Result<Option<PathBuf>> {
    let is_present = || library_folder(&["--target", WASM_TARGET]).is_some_and(|lib| fs::read_dir(lib).is_ok());
    if is_present() {
        return Ok(None);
    }
    let prefix = tools_folder().join("rust");
    if !prefix.join("lib/rustlib").join(WASM_TARGET).is_dir() {
        eprintln!("xtask: the standard library for {WASM_TARGET} is missing; installing it");
        match add_target_with_rustup() {
            Ok(()) if is_present() => return Ok(None),
            Ok(()) => {}
            Err(error) => eprintln!("xtask: {error}"),
        }
        install_from_conda(&prefix, &["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"])
            .with_context(|| format!("could not install the standard library for {WASM_TARGET}"))?;
    }
    Ok(Some(prefix.join("bin")))
}

fn add_target_with_rustup() -> Result<()> {
    let mut rustup = command("rustup").args(["target", "add", WASM_TARGET]).spawn().context("there is no rustup")?;
    let start = Instant::now();
    while rustup.try_wait()?.is_none() {
        if start.elapsed() > RUSTUP_TIME_LIMIT {
            rustup.kill()?;
        }
        thread::sleep(Duration::from_millis(100));
    }
    ensure!(rustup.wait()?.success(), "rustup could not add the target");
    Ok(())
}
