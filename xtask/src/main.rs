//! The project's chores. Each installs the tools that it lacks, and says so.

mod bench;
mod process;
mod tools;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use pico_args::Arguments;

use process::{Run, cargo};

const HELP: &str = "\
Usage: cargo xtask COMMAND

Commands:
  test [ARGUMENT...]   Run every test; the arguments go to `cargo test`
  bench [PROGRAM...]   Measure llathe beside LLVM 22; see `cargo xtask bench --help`
  eslint               Check the JavaScript
  build-wasm           Build the libraries for wasm32-unknown-unknown";

fn main() -> ExitCode {
    let Err(error) = run(Arguments::from_env()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run(mut arguments: Arguments) -> Result<()> {
    match arguments.subcommand()?.as_deref() {
        Some("test") => test(arguments),
        Some("bench") => bench::run(arguments),
        Some("eslint") => eslint(),
        Some("build-wasm") => build_wasm(),
        None | Some("help") => {
            println!("{HELP}");
            Ok(())
        }
        Some(other) => bail!("there is no command `{other}`\n\n{HELP}"),
    }
}

/// The top folder of the project.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the project")
}

fn test(arguments: Arguments) -> Result<()> {
    tools::NODE.provide()?;
    if !tools::has_rust_lld() {
        tools::WASM_LD.provide()?;
    }
    cargo().args(["test", "--workspace", "--no-fail-fast"]).args(arguments.finish()).run()
}

fn eslint() -> Result<()> {
    tools::NODE.provide()?;
    tools::NPM.provide()?;
    process::command("npm").args(["install", "--no-package-lock", "--no-audit", "--no-fund"]).run()?;
    process::command("npm").args(["exec", "--no", "--", "eslint", "--max-warnings=0", "."]).run()
}

fn build_wasm() -> Result<()> {
    let packages = ["--package=llathe", "--package=llathe-cli"];
    tools::cargo_for_wasm()?.args(["build", "--lib", "--target", tools::WASM_TARGET]).args(packages).run()
}
