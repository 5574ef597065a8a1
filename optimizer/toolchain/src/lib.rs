//! llathe in a build: in the place of clang and `wasm-ld`, and under Cargo.
//!
//! The user's clang or rustc is the front end and `wasm-ld` the linker, and all that lies between is llathe's. This is the
//! only crate that starts those programs.

mod cargo;
mod cc;
mod codegen;
mod installation;
mod jobs;
mod ld;
mod process;
mod response_files;

use std::ffi::OsString;

use llathe_cli::System;
use llathe_driver::Error;
use llathe_ir::Executor;
use llathe_libc::Stream;

pub use installation::Installation;
pub use jobs::Jobserver;

/// A program that llathe stands in for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// `clang`
    Cc,
    /// `clang++`
    Cxx,
    /// `wasm-ld`
    Ld,
    /// `cargo`
    Cargo,
}

impl Tool {
    /// The tool that `llathe NAME` runs.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "cc" => Some(Self::Cc),
            "c++" => Some(Self::Cxx),
            "ld" => Some(Self::Ld),
            "cargo" => Some(Self::Cargo),
            _ => None,
        }
    }

    /// Runs it, and gives the exit code. `threads` has one for each core, of which `jobserver` says how many may work.
    pub fn run(
        self,
        words: Vec<OsString>,
        installation: &Installation,
        system: &dyn System,
        threads: &dyn Executor,
        jobserver: &Jobserver,
    ) -> u8 {
        let machine = Machine { installation, system, executor: &jobserver.share(threads) };
        let result = match self {
            Self::Cc | Self::Cxx => cc::run(words, self == Self::Cxx, machine),
            Self::Ld => ld::run(words, machine),
            Self::Cargo => cargo::run(words, installation),
        };
        match result {
            Ok(()) => 0,
            Err(Failure::Exit(code)) => code,
            Err(Failure::Error(error)) => {
                machine.report(&error);
                1
            }
        }
    }
}

/// What a tool works with.
#[derive(Clone, Copy)]
struct Machine<'a> {
    installation: &'a Installation,
    system: &'a dyn System,
    executor: &'a dyn Executor,
}

impl Machine<'_> {
    fn report(self, error: &Error) {
        self.tell(error.render(self.system.wants_color(Stream::Error)).as_bytes());
    }

    fn tell(self, message: &[u8]) {
        // There is nowhere left to say that this failed.
        _ = self.system.write_stream(Stream::Error, message);
    }
}

/// Why a tool stops early.
enum Failure {
    /// Another program has failed with this code, and has said why.
    Exit(u8),
    Error(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// Whether `name` is among `patterns`, which have spaces between them. A last `*` stands for any characters.
fn is_listed(patterns: &str, name: &str) -> bool {
    let matches = |pattern: &str| pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start));
    patterns.split(' ').any(matches)
}
