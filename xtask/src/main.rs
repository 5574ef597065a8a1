//! The project's chores. Each installs the tools that it lacks, and says so.

mod bench;
mod fuzz;
mod libc;
mod lint;
mod llvm;
mod package;
mod process;
mod python;
mod release;
mod runtime;
mod site;
mod test;
mod tools;
mod wasm;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use pico_args::Arguments;

const HELP: &str = "\
Usage: cargo xtask COMMAND

Commands:
  test [ARGUMENT...]   Run every test but those on the web; the arguments go to `cargo test`
  bless [NAME]         Rewrite the snapshots of the file tests in tests/ir, and the generated tables in docs/
  test-wasm-opt        Build the command with the feature `wasm-opt`, which is slow, and test that
  test-libc [--seed N] [--cases N] [--llathe PATH] [NAME...]
                       Compare the C library of `run` with wasi-libc on the programs of tests/libc
  bench [PROGRAM...]   Measure llathe beside LLVM 22; see `cargo xtask bench --help`
  fuzz [--minutes N] [--seed N]
                       Test on random programs, by default for 30 minutes from a new seed
  release              Write an archive of the command, with manual pages and completions, to dist/
  package [--dev]      Write the npm package to dist/; --dev is quick to build, but large and slow
  test-package [--dev | --no-build] [NAME...]
                       Build the npm package, install it, and run the files of tests/package
  test-self-build      Build the package's Wasm with `cargo llathe`, and run the files of tests/package on that
  wheel [--dev] [--only native|pyodide]
                       Write the wheels of the Python package to dist/
  test-python [--dev] [NAME...]
                       Build the native wheel, install it, and run the files of tests/python
  test-pyodide [--dev | --no-build] [NAME...]
                       Build the wheel for Pyodide, install it there, and run the files of tests/pyodide
  bindgen FILE FOLDER  Write wasm-bindgen's module for Node, as the test of `cargo llathe` needs it
  site [--dev]         Write the playground to dist/site, and the package's files to dist/package
  serve [--dev] [--port N]
                       Build the playground and serve it, on port 8080 unless told
  test-playground [--dev | --no-build] [NAME...]
                       Build the playground, and run the files of tests/playground in Chromium
  numba                Write wheels of Numba and llvmlite for Pyodide to dist/
  test-numba [--dev | --no-build] [NAME...]
                       Run the files of tests/numba on them, or suites of Numba's such as test_sets
  bench-numba [--dev | --no-build]
                       Time numeric loops in Pyodide, in Python and under @njit
  serve-numba [--dev | --no-build] [--port N]
                       Serve examples/numba with the wheels
  examples             Generate the IR of the playground's examples and of tests/programs; needs LLVM 22, and
                       Numba in $PYTHON
  runtime              Compile the `libm` crate to the object that modules from rustc are linked with
  eslint               Check the JavaScript and TypeScript
  ruff                 Check the Python, and its format
  mypy                 Check the types of the Python
  tools                Install every tool that .ci/run needs";

fn main() -> ExitCode {
    let Err(error) = run(Arguments::from_env()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run(mut arguments: Arguments) -> Result<()> {
    match arguments.subcommand()?.as_deref() {
        Some("test") => test::run(arguments),
        Some("bless") => test::bless(arguments),
        Some("test-wasm-opt") => test::wasm_opt(),
        Some("test-libc") => libc::run(arguments),
        Some("bench") => bench::run(arguments),
        Some("fuzz") => fuzz::run(arguments),
        Some("eslint") => lint::eslint(),
        Some("ruff") => lint::ruff(),
        Some("mypy") => lint::mypy(),
        Some("tools") => tools::provide_all(),
        Some("release") => release::run(),
        Some("package") => package::run(arguments),
        Some("test-package") => package::test(arguments),
        Some("test-self-build") => package::test_self_build(),
        Some("wheel") => python::wheel(arguments),
        Some("test-python") => python::native::test(arguments),
        Some("test-pyodide") => python::pyodide::test(arguments),
        Some("bindgen") => wasm::bindgen_for_node(arguments),
        Some("site") => site::run(arguments),
        Some("serve") => site::serve::run(arguments),
        Some("test-playground") => site::test(arguments),
        Some("numba") => python::numba::run(arguments),
        Some("test-numba") => python::numba::test(arguments),
        Some("bench-numba") => python::numba::bench(arguments),
        Some("serve-numba") => python::numba::serve(arguments),
        Some("examples") => site::examples::generate(),
        Some("runtime") => runtime::generate(),
        None | Some("help") => {
            println!("{HELP}");
            Ok(())
        }
        Some(other) => bail!("there is no command `{other}`\n\n{HELP}"),
    }
}

/// Fails if the command `name` has left an argument unread.
fn refuse_more(arguments: Arguments, name: &str) -> Result<()> {
    arguments.finish().first().map_or(Ok(()), |unknown| bail!("{unknown:?} is not an option of `{name}`"))
}

/// The top folder of the project.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the project")
}
