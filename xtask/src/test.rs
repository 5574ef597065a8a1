//! Runs tests in Cargo or Node, with the tools that they need.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, thread};

use anyhow::{Result, ensure};
use pico_args::Arguments;

use crate::llvm::Llvm;
use crate::process::{Run, cargo, command, search_path};
use crate::{root, tools};

/// With this set, Node reads all certificates whenever it starts. The tests start it often, and use no network.
const CERTIFICATES: &str = "NODE_EXTRA_CA_CERTS";

/// The crates of `web/` have no tests in Cargo, and the features that they ask for would be built for nothing.
/// The Python package's has none either, but with its features the build of its wheel finds most crates compiled.
const NATIVE_PACKAGES: [&str; 3] = ["--workspace", "--exclude=llathe-package", "--exclude=llathe-playground"];

pub fn run(arguments: Arguments) -> Result<()> {
    in_cargo()?.args(NATIVE_PACKAGES).arg("--no-fail-fast").args(arguments.finish()).run()
}

pub fn bless(arguments: Arguments) -> Result<()> {
    in_cargo()?.args(["--lib", "--test=ir", "--"]).args(arguments.finish()).env("UPDATE_EXPECT", "1").run()
}

pub fn wasm_opt() -> Result<()> {
    in_cargo()?.args(["--package=llathe", "--features=wasm-opt", "--test=end-to-end", "binaryen"]).run()
}

/// The path of the command as [`run`] builds it.
pub fn build_command() -> Result<PathBuf> {
    let target = root().join("target");
    in_cargo()?.args(NATIVE_PACKAGES).args(["--no-run", "--test=end-to-end", "--target-dir"]).arg(&target).run()?;
    Ok(target.join("debug/llathe"))
}

fn in_cargo() -> Result<Command> {
    let mut cargo = with_tools(cargo())?;
    cargo.arg("test");
    Ok(cargo)
}

/// Lets a command find the programs that the tests start.
pub fn with_tools(mut command: Command) -> Result<Command> {
    [tools::NODE, tools::CMAKE, tools::MAKE].iter().try_for_each(tools::Tool::provide)?;
    tools::provide_wasm_ld()?;
    command.env("PATH", search_path([tools::installed_folders(), vec![Llvm::provide()?.bin]].concat()));
    command.envs(tools::provide_wasm_toolchain()?.map(|bin| ("WASM_TOOLCHAIN", bin)));
    command.env("RECENT_NODE", tools::provide_recent_node()?).env_remove(CERTIFICATES);
    Ok(command)
}

/// `node --test` in `folder`, on the test files whose names hold one of `filters`, or on all.
pub fn in_node(folder: &Path, filters: &[OsString]) -> Result<Command> {
    let mut tests = Vec::new();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let is_chosen = filters.is_empty() || filters.iter().any(|filter| name.contains(&*filter.to_string_lossy()));
        tests.extend((name.ends_with(".test.js") && is_chosen).then_some(name));
    }
    ensure!(!tests.is_empty(), "no test file has such a name");
    tests.sort();
    let mut node = command("node");
    // Node would leave one core idle.
    node.args(["--test", "--test-reporter=spec", &format!("--test-concurrency={}", thread::available_parallelism()?)]);
    node.args(tests).env("CHROMIUM", tools::provide_chromium()?).env_remove(CERTIFICATES).current_dir(folder);
    Ok(node)
}
