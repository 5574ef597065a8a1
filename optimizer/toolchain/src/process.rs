//! Starts other programs, and passes on how they ended.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Output};

use llathe_driver::Error;
use tempfile::TempDir;

use crate::Failure;

/// Runs a program on this process's streams.
pub(crate) fn run(command: &mut Command) -> Result<(), Failure> {
    let status = command.status().map_err(|error| cannot_start(command, &error))?;
    check(command, status)
}

/// Runs a program, and gives what it wrote to the streams that are pipes, whether it failed or not.
pub(crate) fn capture(command: &mut Command) -> Result<Output, Error> {
    command.spawn().and_then(|child| child.wait_with_output()).map_err(|error| cannot_start(command, &error))
}

/// Lets a program take the place of this process, so that it gets the signals too.
pub(crate) fn replace(command: &mut Command) -> Result<(), Failure> {
    #[cfg(unix)]
    {
        let error = std::os::unix::process::CommandExt::exec(command);
        Err(cannot_start(command, &error).into())
    }
    #[cfg(not(unix))]
    run(command)
}

pub(crate) fn check(command: &Command, status: ExitStatus) -> Result<(), Failure> {
    match status.code() {
        Some(0) => Ok(()),
        Some(code) => Err(Failure::Exit(u8::try_from(code).unwrap_or(1))),
        None => Err(Error::input(format!("`{}` ended with {status}", command.get_program().display())).into()),
    }
}

fn cannot_start(command: &Command, error: &io::Error) -> Error {
    Error::input(format!("cannot start `{}`: {error}", command.get_program().display()))
}

/// The first of these programs that is on `PATH`.
pub(crate) fn find(names: impl IntoIterator<Item = String>) -> Option<PathBuf> {
    names.into_iter().find_map(|name| which::which(name).ok())
}

/// The name of one of LLVM's programs, and those that Debian gives to the versions that llathe reads, newest first.
pub(crate) fn llvm_names(name: &str) -> impl Iterator<Item = String> {
    [name.to_owned()].into_iter().chain((14..=22).rev().map(move |version| format!("{name}-{version}")))
}

/// A folder for the files that one program hands to the next.
pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub(crate) fn new() -> Result<Self, Error> {
        let made = tempfile::Builder::new().prefix("llathe").tempdir();
        made.map(Self).map_err(|error| Error::input(format!("cannot make a temporary folder: {error}")))
    }

    /// A path that tells in messages what it came from. `index` keeps those of one name apart.
    pub(crate) fn path(&self, index: usize, name: &str) -> PathBuf {
        let name: String = name.chars().filter(|c| c.is_ascii_alphanumeric() || "._-".contains(*c)).take(100).collect();
        self.0.path().join(format!("{index}-{name}"))
    }

    pub(crate) fn write(&self, index: usize, name: &str, bytes: &[u8]) -> Result<PathBuf, Error> {
        let path = self.path(index, name);
        std::fs::write(&path, bytes).map_err(|error| cannot("write", &path, &error))?;
        Ok(path)
    }
}

pub(crate) fn cannot(verb: &str, path: &Path, error: &dyn std::fmt::Display) -> Error {
    Error::input(format!("cannot {verb} `{}`: {error}", path.display()))
}

pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
