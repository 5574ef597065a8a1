//! The npm package in Node beside the native binary on one thread.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Bench;
use crate::process::{Run, command};
use crate::wasm::{self, Profile};
use crate::{package, root};

pub fn run(bench: &Bench, programs: &[(&str, PathBuf)]) -> Result<()> {
    package::build(&wasm::cargo_build(Profile::Release)?)?;
    let folder = package::folder();
    println!("\n| Program        | Package (s) | Native, one thread (s) | Ratio |\n|---|--:|--:|--:|");
    let mut logarithms = 0.0;
    for (name, ir) in programs {
        let [ours, theirs] = ["package.o", "native.o"].map(|name| ir.with_file_name(name));
        let mut native = command(&bench.llathe);
        native.args(["compile", "--threads=1", "-O2", "-c"]).arg(ir).arg("-o").arg(&theirs);
        let (mut in_node, mut natively) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..bench.repeat {
            in_node = in_node.min(compile_in_node(&folder, ir, &ours)?);
            natively = natively.min(native.measure()?.wall);
        }
        ensure!(std::fs::read(&ours)? == std::fs::read(&theirs)?, "the package wrote other bytes for {name}");
        println!("| {name:14} | {in_node:11.2} | {natively:22.2} | {:5.2} |", in_node / natively);
        logarithms += (in_node / natively).ln();
    }
    println!("| Geometric mean | | | {:.2} |", (logarithms / programs.len() as f64).exp());

    let (small, object) = (root().join("examples/primes.ll"), root().join("target/bench/primes.o"));
    let mut first_result = f64::INFINITY;
    for _ in 0..bench.repeat {
        first_result = first_result.min(time_in_node(&folder, &small, &object, 1)?);
    }
    println!("\nFrom import to the result for examples/primes.ll: {:.0} ms", first_result * 1e3);
    Ok(())
}

/// The seconds of a call once the engine has optimized the package's code.
fn compile_in_node(package: &Path, ir: &Path, object: &Path) -> Result<f64> {
    time_in_node(package, ir, object, 3)
}

/// The seconds of the last of some calls. The first includes the import.
fn time_in_node(package: &Path, ir: &Path, object: &Path, calls: usize) -> Result<f64> {
    let mut node = command("node");
    node.arg("xtask/src/bench/package.mjs").args([package, ir, object]).arg(calls.to_string());
    node.read()?.0.trim().parse().context("Node gave no time")
}
