//! The differential test of the C library of `llathe run`.
//!
//! Each program of `tests/libc` makes up its cases from a seed. It is linked with wasi-libc and run in Node, and its IR
//! is run by llathe, compiled and interpreted. The output, the exit code and the files that are left must be the same.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use pico_args::Arguments;

use crate::llvm::Llvm;
use crate::process::{Run, cargo, command};
use crate::{root, tools};

const PROGRAMS: [&str; 7] = ["printf", "scanf", "numbers", "strings", "math", "files", "process"];
/// Without builtins, every call reaches the library.
const FLAGS: [&str; 3] = ["-O1", "-fno-builtin", "-D_WASI_EMULATED_PROCESS_CLOCKS"];
const LIBRARIES: [&str; 2] = ["-lc-printscan-long-double", "-lwasi-emulated-process-clocks"];
const SHOWN_LINES: usize = 8;

pub fn run(mut arguments: Arguments) -> Result<()> {
    let seed: u64 = arguments.opt_value_from_str("--seed")?.unwrap_or(SystemTime::UNIX_EPOCH.elapsed()?.as_secs());
    let cases: u32 = arguments.opt_value_from_str("--cases")?.unwrap_or(20_000);
    let given: Option<PathBuf> = arguments.opt_value_from_str("--llathe")?;
    let names = arguments.finish();
    if let Some(unknown) = names.iter().find(|name| !PROGRAMS.iter().any(|program| program == name)) {
        anyhow::bail!("{unknown:?} is neither an option nor one of {}", PROGRAMS.join(", "));
    }
    let (llvm, node, folder) = (Llvm::provide()?, tools::provide_recent_node()?, root().join("target/libc"));
    let llathe = given.map_or_else(build, |path| Ok(std::path::absolute(path)?))?;
    fs::create_dir_all(&folder)?;

    let (words, mut failures) = ([seed.to_string(), cases.to_string()], 0);
    for name in PROGRAMS.into_iter().filter(|name| names.is_empty() || names.iter().any(|chosen| chosen == name)) {
        let source = root().join(format!("tests/libc/{name}.c"));
        let [ir, wasm] = ["ll", "wasm"].map(|extension| folder.join(name).with_extension(extension));
        llvm.clang().args(FLAGS).arg(&source).args(["-S", "-emit-llvm", "-o"]).arg(&ir).run()?;
        llvm.clang().args(["-O1", "--no-wasm-opt"]).arg(&ir).args(LIBRARIES).arg("-o").arg(&wasm).run()?;
        let script = root().join("xtask/src/libc.mjs");
        let expected = Outcome::of(command(&node).arg("--no-warnings").arg(script).arg(&wasm).args(&words))?;
        for (way, options) in [("compiled", &[][..]), ("interpreted", &["--interpret"])] {
            let mut run = command(&llathe);
            let found = Outcome::of(run.arg("run").args(options).arg(&ir).args(["--dir", ".", "--"]).args(&words))?;
            let differences = expected.differences(&found);
            println!("{name}, {way}: {} lines, {} differences", expected.lines.len(), differences.len());
            differences.iter().take(SHOWN_LINES).for_each(|difference| println!("{difference}"));
            failures += differences.len();
        }
    }
    ensure!(failures == 0, "the libraries differ; `--seed {seed} --cases {cases}` runs these cases again");
    Ok(())
}

fn build() -> Result<PathBuf> {
    cargo().args(["build", "--profile=fuzz", "--package=llathe"]).run()?;
    Ok(root().join("target/fuzz/llathe"))
}

struct Outcome {
    code: Option<i32>,
    /// Standard output, and then standard error.
    lines: Vec<String>,
    files: BTreeMap<OsString, Vec<u8>>,
}

impl Outcome {
    /// Runs a program in an empty folder.
    fn of(program: &mut Command) -> Result<Self> {
        let scratch = tempfile::tempdir()?;
        let folder = scratch.path().join("files");
        fs::create_dir(&folder)?;
        let output = program.current_dir(&folder).output().with_context(|| format!("cannot start {program:?}"))?;
        let lines = [&output.stdout, &output.stderr].into_iter().flat_map(|bytes| bytes.split(|&byte| byte == b'\n'));
        // What stands before a carriage return does not count.
        let lines = lines.filter_map(|line| line.rsplit(|&byte| byte == b'\r').next());
        let lines = lines.map(|line| line.iter().copied().map(char::from).collect()).collect();
        Ok(Self { code: output.status.code(), lines, files: files_of(&folder)? })
    }

    fn differences(&self, other: &Self) -> Vec<String> {
        let pairs = self.lines.iter().zip(&other.lines).filter(|(a, b)| a != b && is_near(a, b).is_none());
        let mut found: Vec<String> = pairs.map(|(a, b)| format!("  wasi-libc: {a}\n  llathe:    {b}")).collect();
        if (self.code, self.lines.len()) != (other.code, other.lines.len()) {
            let ending = |it: &Self| format!("{:?} after {} lines", it.code, it.lines.len());
            let last = other.lines[other.lines.len().saturating_sub(SHOWN_LINES)..].join("\n    ");
            found.insert(
                0,
                format!("  wasi-libc exits with {}, llathe with {}:\n    {last}", ending(self), ending(other)),
            );
        }
        found.extend((self.files != other.files).then(|| "  other files are left".to_owned()));
        found
    }
}

fn files_of(folder: &Path) -> Result<BTreeMap<OsString, Vec<u8>>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry.and_then(|it| Ok((it.file_name(), fs::read(it.path())?)))?)).collect()
}

/// Whether two lines that start with `~N` differ only by at most N in their last number.
fn is_near(a: &str, b: &str) -> Option<()> {
    let ((start, a), (other_start, b)) = (a.rsplit_once(' ')?, b.rsplit_once(' ')?);
    let slack: u64 = start.strip_prefix('~')?.split(' ').next()?.parse().ok()?;
    let [a, b] = [a, b].map(|bits| u64::from_str_radix(bits, 16).ok());
    (start == other_start && a?.abs_diff(b?) <= slack).then_some(())
}
