//! Builds an archive of the command for this system, with its manual pages and shell completions.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::process::{Run, cargo, command};
use crate::root;

const COPIED: [&str; 3] = ["README.md", "LICENSE-MIT", "LICENSE-APACHE"];

/// The programs that Cargo builds.
const PROGRAMS: [&str; 5] = ["llathe", "cargo-llathe", "llathe-cc", "llathe-cxx", "llathe-ld"];

/// Builds the command, and gives its path.
pub fn build() -> Result<PathBuf> {
    let target = root().join("target");
    cargo().args(["build", "--release", "--locked", "--package=llathe", "--target-dir"]).arg(&target).run()?;
    Ok(target.join("release/llathe"))
}

/// Writes `dist/llathe-VERSION-ARCH-OS.tar.gz`, and tries the command in it.
pub fn run() -> Result<()> {
    let (built, dist) = (build()?, root().join("dist"));
    let (version, _) = command(&built).arg("--version").read()?;
    let name = format!("llathe-{}-{ARCH}-{OS}", version.split_whitespace().last().context("there is no version")?);

    let staging = tempfile::tempdir()?;
    let folder = staging.path().join(&name);
    fs::create_dir_all(folder.join("bin"))?;
    for program in PROGRAMS {
        command("strip").arg("-o").arg(folder.join("bin").join(program)).arg(built.with_file_name(program)).run()?;
    }
    fs::copy(folder.join("bin/llathe-cxx"), folder.join("bin/llathe-c++"))?;
    cargo().args(["run", "--locked", "--package=llathe-cli", "--example=manual"]).arg(folder.join("share")).run()?;
    for file in COPIED {
        fs::copy(root().join(file), folder.join(file))?;
    }
    let (sum, _) = command(folder.join("bin/llathe"))
        .args(["run", "examples/primes.ll", "--invoke=count_primes", "--", "100"])
        .env_clear()
        .read()?;
    ensure!(sum.trim() == "25", "the stripped command found {sum} primes below 100");

    let archive = dist.join(format!("{name}.tar.gz"));
    fs::create_dir_all(&dist)?;
    command("tar").arg("-czf").arg(&archive).arg("-C").arg(staging.path()).arg(&name).run()?;
    println!("{}", archive.display());
    Ok(())
}
