//! The benchmark: llathe beside LLVM 22 on the same IR, in one run.
//!
//! Both compile each program's unoptimized IR to an object. The objects are linked alike and run in V8 and in Wasmtime,
//! and their outputs must be equal. The two take turns, so that a busy machine slows both, and the best of each figure
//! counts.

mod builds;
mod package;
mod playground;
mod programs;
mod pyodide;
mod report;
mod scaling;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use pico_args::Arguments;

use crate::llvm::Llvm;
use crate::process::{Run, command};
use crate::{release, tools};
use programs::{KERNELS, PROGRAMS, Program};
use report::{Column, Figures, Report};

const HELP: &str = "\
Usage: cargo xtask bench [OPTION...] [PROGRAM...]

Options:
  --level LEVEL   The level for both compilers: O1, O2 (the default), O3, Os or Oz
  --repeat N      Compile and run each program N times and take the best [default: 3]
  --threads N     Pass this to llathe
  --only PART     Measure only `native` (the programs beside LLVM), `builds` (from source, beside clang and Cargo),
                  `package` (beside the native binary), `playground` (in Chromium), `pyodide` (the Python package
                  there), `kernels` (numeric loops beside LLVM, at O3) or `scaling` (to 16 cores)
  --llathe PATH   Measure this binary instead of building one

LLVM 22 is looked for in $LLVM_BIN, then where Debian puts it.
Programs:";

const COLUMNS: [Column; 6] = [
    ("Compile CPU (s)", 2),
    ("Compile wall (s)", 2),
    ("Peak memory (MB)", 0),
    ("Run in V8 (s)", 2),
    ("Run in Wasmtime (s)", 2),
    ("Size (KiB)", 0),
];

const PARTS: [&str; 7] = ["native", "scaling", "builds", "package", "playground", "pyodide", "kernels"];

struct Bench {
    llathe: PathBuf,
    llvm: Llvm,
    level: String,
    repeat: usize,
    threads: Option<usize>,
}

pub fn run(mut arguments: Arguments) -> Result<()> {
    let names = PROGRAMS.iter().map(|program| program.name).collect::<Vec<_>>().join(" ");
    if arguments.contains(["-h", "--help"]) {
        println!("{HELP} {names}");
        return Ok(());
    }
    let level: String = arguments.opt_value_from_str("--level")?.unwrap_or_else(|| "O2".into());
    let repeat = arguments.opt_value_from_str("--repeat")?.unwrap_or(3).max(1);
    let threads = arguments.opt_value_from_str("--threads")?;
    let llathe: Option<PathBuf> = arguments.opt_value_from_str("--llathe")?;
    let only: Option<String> = arguments.opt_value_from_str("--only")?;
    ensure!(only.as_deref().is_none_or(|part| PARTS.contains(&part)), "--only takes one of {}", PARTS.join(", "));
    let wants = |part: &str| only.as_deref().is_none_or(|only| only == part);
    let find = |name| {
        let program = PROGRAMS.iter().find(|program| name == program.name);
        program.with_context(|| format!("{name:?} is no option and none of the programs: {names}"))
    };
    let mut chosen: Vec<&Program> = arguments.finish().into_iter().map(find).collect::<Result<_>>()?;
    let has_kernels = chosen.is_empty() && wants("kernels");
    if chosen.is_empty() && only.as_deref() != Some("kernels") {
        chosen.extend(PROGRAMS);
    }

    tools::NODE.provide()?;
    if only.as_deref() == Some("playground") {
        return playground::run(&Llvm::provide()?);
    } else if only.as_deref() == Some("pyodide") {
        return pyodide::run(repeat);
    }
    let llathe = llathe.map_or_else(release::build, |path| Ok(std::path::absolute(path)?))?;
    let bench = Bench { llathe, llvm: Llvm::provide()?, level: format!("-{level}"), repeat, threads };
    if wants("builds") {
        builds::run(&bench, &chosen)?;
    }
    if only.as_deref() == Some("builds") {
        return Ok(());
    }
    let with_ir = |program: &&Program| Ok((program.name, program.provide_ir(&bench.llvm)?));
    let programs: Vec<(&str, PathBuf)> = chosen.iter().map(with_ir).collect::<Result<_>>()?;
    if wants("native") {
        bench.compare_all(&programs)?;
    }
    if wants("scaling") {
        scaling::run(&bench, &programs)?;
    }
    if wants("package") {
        package::run(&bench, &programs)?;
    }
    if wants("playground") && chosen.len() == PROGRAMS.len() {
        playground::run(&bench.llvm)?;
    }
    if wants("pyodide") && chosen.len() == PROGRAMS.len() {
        pyodide::run(repeat)?;
    }
    if has_kernels {
        let kernels: Vec<_> = KERNELS.iter().map(|kernel| with_ir(&kernel)).collect::<Result<_>>()?;
        Bench { level: "-O3".into(), ..bench }.compare_all(&kernels)?;
    }
    Ok(())
}

impl Bench {
    fn compare_all(&self, programs: &[(&str, PathBuf)]) -> Result<()> {
        let mut report = Report::start("llathe / LLVM", COLUMNS);
        for (name, ir) in programs {
            let [ours, theirs] = self.compare(ir).with_context(|| format!("while measuring {name}"))?;
            report.add(name, ours, theirs);
        }
        report.finish();
        Ok(())
    }

    /// The figures of llathe and of LLVM on one module.
    fn compare(&self, ir: &Path) -> Result<[Figures<6>; 2]> {
        let mut llathe = command(&self.llathe);
        llathe.arg("compile").args(self.threads.map(|count| format!("--threads={count}")));
        let objects = ["llathe.o", "llvm.o"].map(|name| ir.with_file_name(name));
        let mut compilers = [llathe, self.llvm.clang()];
        for (compiler, object) in compilers.iter_mut().zip(&objects) {
            compiler.args([&self.level, "-c"]).arg(ir).arg("-o").arg(object);
        }
        let mut best = [Figures::WORST; 2];
        for _ in 0..self.repeat {
            let mut outputs = Vec::new();
            for ((compiler, object), best) in compilers.iter_mut().zip(&objects).zip(&mut best) {
                let cost = compiler.measure()?;
                let module = self.llvm.link(object)?;
                let (output, seconds) = run_module(&module)?;
                let (in_wasmtime, wasmtime_seconds) = run_in_wasmtime(&module)?;
                ensure!(output == in_wasmtime, "V8 printed\n{output}\nbut Wasmtime printed\n{in_wasmtime}");
                let megabytes = cost.peak_bytes as f64 / 1e6;
                best.improve([cost.cpu, cost.wall, megabytes, seconds, wasmtime_seconds, kibibytes(&module)?]);
                outputs.push(output);
            }
            expect_same(&outputs)?;
        }
        Ok(best)
    }
}

/// Fails unless llathe's build has printed what the other one has.
fn expect_same(outputs: &[String]) -> Result<()> {
    ensure!(!outputs[1].is_empty(), "the program printed nothing");
    ensure!(outputs[0] == outputs[1], "llathe's build printed\n{}\nbut LLVM's printed\n{}", outputs[0], outputs[1]);
    Ok(())
}

fn kibibytes(file: &Path) -> Result<f64> {
    Ok(fs::metadata(file)?.len() as f64 / 1024.0)
}

/// What a WASI program prints, and the seconds that it ran for.
fn run_module(module: &Path) -> Result<(String, f64)> {
    // The engine's optimizing compiler does all its work up front. Node 20's WASI crashes with fast API calls.
    let flags = ["--no-warnings", "--no-liftoff", "--no-wasm-lazy-compilation", "--no-turbo-fast-api-calls"];
    timed(command("node").args(flags).arg("xtask/src/bench/run.mjs").arg(module))
}

fn run_in_wasmtime(module: &Path) -> Result<(String, f64)> {
    timed(tools::python().env("PYTHONPATH", tools::WASMTIME.provide()?).arg("xtask/src/bench/run.py").arg(module))
}

/// Starts a runner, whose last line on standard error is the time.
fn timed(runner: &mut Command) -> Result<(String, f64)> {
    let (output, errors) = runner.read()?;
    let seconds = errors.lines().last().and_then(|line| line.parse().ok());
    Ok((output, seconds.with_context(|| format!("the engine gave no time: {errors}"))?))
}
