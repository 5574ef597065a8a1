//! Running other programs.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

use crate::{root, tools};

/// What one run of a program cost.
#[derive(Clone, Copy)]
pub struct Cost {
    /// Seconds on all cores together.
    pub cpu: f64,
    pub wall: f64,
    pub peak_bytes: u64,
}

/// A command that runs in the project's top folder, and finds the tools that were installed for it.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root()).env("PATH", search_path(tools::installed_folders())).stdin(Stdio::null());
    command
}

pub fn cargo() -> Command {
    command(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// `PATH` with these folders first.
pub fn search_path(first: Vec<PathBuf>) -> OsString {
    let path = env::var_os("PATH").unwrap_or_default();
    env::join_paths(first.into_iter().chain(env::split_paths(&path))).unwrap_or(path)
}

/// Ways to run a command, each of which fails unless it exits with success.
pub trait Run {
    fn run(&mut self) -> Result<()>;
    /// Gives its standard output and standard error.
    fn read(&mut self) -> Result<(String, String)>;
    fn measure(&mut self) -> Result<Cost>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let status = self.status().with_context(|| format!("cannot start {}", describe(self)))?;
        ensure!(status.success(), "{} failed ({status})", describe(self));
        Ok(())
    }

    fn read(&mut self) -> Result<(String, String)> {
        let output = self.output().with_context(|| format!("cannot start {}", describe(self)))?;
        let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        ensure!(output.status.success(), "{} failed ({}):\n{errors}", describe(self), output.status);
        Ok((out, errors))
    }

    fn measure(&mut self) -> Result<Cost> {
        let start = Instant::now();
        let ended = self.spawn().with_context(|| format!("cannot start {}", describe(self)))?.wait4()?;
        let wall = start.elapsed().as_secs_f64();
        ensure!(ended.status.success(), "{} failed ({})", describe(self), ended.status);
        Ok(Cost { cpu: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(), wall, peak_bytes: ended.rusage.maxrss })
    }
}

fn describe(command: &Command) -> String {
    let words: Vec<_> =
        [command.get_program()].into_iter().chain(command.get_args()).map(OsStr::to_string_lossy).collect();
    format!("`{}`", words.join(" "))
}
