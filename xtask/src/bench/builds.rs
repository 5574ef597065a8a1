//! Whole builds from source, front end and linker included: `llathe cc` beside clang, and `cargo llathe` beside Cargo.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::programs::{Program, drivers};
use super::report::{Column, Figures, Report};
use super::{Bench, expect_same, kibibytes, run_module};
use crate::llvm::{CLANG_FLAGS, Llvm};
use crate::process::{Run, command};
use crate::tools;

const C_COLUMNS: [Column; 4] = [("Build CPU (s)", 2), ("Build wall (s)", 2), ("Run time (s)", 2), ("Size (KiB)", 0)];
const CARGO_COLUMNS: [Column; 6] = [
    ("Clean CPU (s)", 1),
    ("Clean wall (s)", 1),
    ("Edit CPU (s)", 2),
    ("Edit wall (s)", 2),
    ("Run time (s)", 2),
    ("Size (KiB)", 0),
];

/// Beside the programs' own package, which has fat LTO: one with large dependencies and Cargo's default profile.
const LARGE_PACKAGE: &str = "rust-regex";

pub fn run(bench: &Bench, programs: &[&Program]) -> Result<()> {
    let (packages, in_c): (Vec<&Program>, Vec<_>) = programs.iter().partition(|program| program.package.is_some());
    if !in_c.is_empty() {
        let mut report = Report::start("llathe cc / clang", C_COLUMNS);
        for program in in_c {
            let [ours, theirs] =
                compare_c(bench, program).with_context(|| format!("while building {}", program.name))?;
            report.add(program.name, ours, theirs);
        }
        report.finish();
    }
    if !packages.is_empty() {
        let mut report = Report::start("cargo llathe / cargo", CARGO_COLUMNS);
        for name in packages.iter().filter_map(|program| program.package).chain([LARGE_PACKAGE]) {
            let [ours, theirs] = compare_cargo(bench, name).with_context(|| format!("while building {name}"))?;
            report.add(name, ours, theirs);
        }
    }
    Ok(())
}

/// Compiles one file after another and links them, as `make` would.
fn compare_c(bench: &Bench, program: &Program) -> Result<[Figures<4>; 2]> {
    let llathe = || {
        let mut llathe = command(&bench.llathe);
        llathe.arg("cc").args(CLANG_FLAGS).env("LLATHE_CLANG", bench.llvm.bin.join("clang"));
        llathe
    };
    let drivers: [&dyn Fn() -> Command; 2] = [&llathe, &|| bench.llvm.clang()];
    let (sources, work, mut best) = (program.sources()?, tempfile::tempdir()?, [Figures::WORST; 2]);
    let objects: Vec<PathBuf> = (0..sources.len()).map(|index| work.path().join(format!("{index}.o"))).collect();
    let module = work.path().join("program.wasm");
    for _ in 0..bench.repeat {
        let mut outputs = Vec::new();
        for (driver, best) in drivers.iter().zip(&mut best) {
            let mut costs = Vec::new();
            for (source, object) in sources.iter().zip(&objects) {
                costs.push(driver().args([&bench.level, "-c"]).args(source).arg("-o").arg(object).measure()?);
            }
            costs.push(Llvm::linker(driver(), &objects, &module).measure()?);
            let (output, seconds) = run_module(&module)?;
            let (cpu, wall) = costs.iter().fold((0.0, 0.0), |sum, cost| (sum.0 + cost.cpu, sum.1 + cost.wall));
            best.improve([cpu, wall, seconds, kibibytes(&module)?]);
            outputs.push(output);
        }
        expect_same(&outputs)?;
    }
    Ok(best)
}

/// Builds a package from nothing, and again after a function has been added to it.
fn compare_cargo(bench: &Bench, name: &str) -> Result<[Figures<6>; 2]> {
    let mut best = [Figures::WORST; 2];
    for _ in 0..bench.repeat {
        let mut outputs = Vec::new();
        for (mut cargo, best) in
            [tools::cargo_llathe(&bench.llathe)?, tools::cargo_for_wasm()?].into_iter().zip(&mut best)
        {
            let work = tempfile::tempdir()?;
            let (package, source) = (work.path(), work.path().join("src/lib.rs"));
            fs::create_dir(package.join("src"))?;
            for file in ["Cargo.toml", "src/lib.rs"] {
                fs::copy(drivers().join(name).join(file), package.join(file))?;
            }
            tools::cargo_for_wasm()?.args(["fetch", "--quiet"]).current_dir(package).run()?;
            cargo.args(["build", "--quiet", "--release", "--target", tools::WASM_TARGET, "--target-dir=target"]);
            let clean = cargo.current_dir(package).measure()?;
            fs::write(
                &source,
                fs::read_to_string(&source)? + "#[no_mangle]\npub extern \"C\" fn edited() -> u32 { 1 }\n",
            )?;
            let edit = cargo.measure()?;
            let module = package.join("target").join(tools::WASM_TARGET).join("release/program.wasm");
            let (output, seconds) = call_workload(&module)?;
            best.improve([clean.cpu, clean.wall, edit.cpu, edit.wall, seconds, kibibytes(&module)?]);
            outputs.push(output);
        }
        expect_same(&outputs)?;
    }
    Ok(best)
}

/// What a module's `workload` returns, and the seconds that it ran for.
fn call_workload(module: &Path) -> Result<(String, f64)> {
    let script = "const { workload } = new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync(process.argv[1]))).exports;
        const start = performance.now();
        `${workload()} ${(performance.now() - start) / 1000}`";
    let flags = ["--no-liftoff", "--no-wasm-lazy-compilation", "--print", script];
    let (printed, _) = command("node").args(flags).arg(module).read()?;
    let (result, seconds) = printed.trim().split_once(' ').context("Node gave no time")?;
    Ok((result.into(), seconds.parse()?))
}
