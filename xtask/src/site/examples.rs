//! Generates the playground's examples, and the tests' programs, from the sources beside them.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::llvm::Llvm;
use crate::process::{Run, command};
use crate::{root, tools};

const FOLDER: &str = "web/playground/examples";
const TEST_FOLDER: &str = "tests/programs";

/// What clang makes of a file unless it is listed here is the IR that its passes would get at -O2.
const CLANG_FLAGS: [(&str, &[&str]); 2] =
    [("collatz.c", &["-O0"]), ("matrix.c", &["-g", "-fdebug-compilation-dir=.", "-gno-column-info"])];

pub fn generate() -> Result<()> {
    let llvm = Llvm::provide()?;
    [FOLDER, TEST_FOLDER].into_iter().try_for_each(|folder| generate_in(folder, &llvm))
}

fn generate_in(place: &str, llvm: &Llvm) -> Result<()> {
    let folder = root().join(place);
    for entry in fs::read_dir(&folder)? {
        let path = entry?.path();
        let name = path.file_name().and_then(|name| name.to_str()).context("a file's name is not UTF-8")?;
        let mut compiler = match name.rsplit('.').next() {
            Some("c" | "cpp") if place == TEST_FOLDER => clang_for_tests(llvm, name),
            Some("c") => clang(llvm, name),
            Some("rs") if place == TEST_FOLDER => rustc_for_tests()?,
            Some("rs") => rustc()?,
            Some("py") => numba(),
            Some("ll" | "json") => continue,
            _ => bail!("{name} is in no language that examples are made from"),
        };
        let (ir, _) = compiler.arg(name).current_dir(&folder).read()?;
        ensure!(!ir.contains(&*root().to_string_lossy()), "the IR of {name} holds the path of the checkout");
        fs::write(path.with_extension("ll"), ir.trim_end().to_owned() + "\n")?;
    }
    Ok(())
}

fn clang(llvm: &Llvm, name: &str) -> Command {
    let mut clang = llvm.clang();
    clang.args(["-O2", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names", "-fno-ident"]);
    // Lifetime markers would be a third of the lines, and show nothing.
    clang.args(["-Xclang", "-disable-lifetime-markers", "-S", "-emit-llvm", "-o", "-"]);
    clang.args(CLANG_FLAGS.iter().filter(|it| it.0 == name).flat_map(|it| it.1));
    clang
}

fn clang_for_tests(llvm: &Llvm, name: &str) -> Command {
    let mut clang = llvm.clang();
    clang.args(["-O2", "-Xclang", "-disable-llvm-passes", "-fno-ident", "-fno-strict-aliasing"]);
    clang.args(["-fvisibility=default", "-S", "-emit-llvm", "-o", "-"]);
    clang.args(match name {
        "places.c" => &["-gdwarf-5", "-gembed-source", "-fdebug-compilation-dir=."][..],
        _ => &["-fwasm-exceptions"],
    });
    clang
}

fn rustc() -> Result<Command> {
    let cargo = tools::cargo_for_wasm()?;
    let chosen = cargo.get_envs().find(|(name, _)| *name == "RUSTC").and_then(|(_, path)| path);
    let mut rustc = command(chosen.unwrap_or("rustc".as_ref()));
    rustc.args(["--edition=2024", "--crate-type=cdylib", "--target", tools::WASM_TARGET, "--emit=llvm-ir=-"]);
    // At a higher level rustc would inline on its own, and at 0 it would mark calls as not to be inlined.
    rustc.args(["-Copt-level=1", "-Cno-prepopulate-passes", "-Cpanic=abort", "-Ccodegen-units=1"]);
    Ok(rustc)
}

fn rustc_for_tests() -> Result<Command> {
    let mut rustc = rustc()?;
    // Embedding the source is an unstable option.
    rustc.env("RUSTC_BOOTSTRAP", "1").args(["-g", "-Cdwarf-version=5", "-Zembed-source", "-Zremap-cwd-prefix=."]);
    Ok(rustc)
}

fn numba() -> Command {
    let mut python = tools::python();
    python.arg("-B").arg(root().join("xtask/src/site/numba_ir.py"));
    python
}
