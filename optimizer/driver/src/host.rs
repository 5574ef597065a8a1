//! What a session needs from the system that it runs on.

use std::io;
use std::time::Duration;

use llathe_libc::Console;
use llathe_passes::Clock;

use crate::Error;

/// A clock, an engine and Binaryen. A host leaves out what it lacks, and an option that needs it is then an error.
pub trait Host {
    /// A clock to time passes with.
    fn clock(&self) -> Option<Box<dyn Clock>> {
        None
    }

    /// What tells a program the time since the start of 1970. Without it, time stands still.
    fn date(&self) -> Option<fn() -> Duration> {
        None
    }

    /// Runs the export `entry` of a finished module with the C library, and gives its exit code.
    ///
    /// # Errors
    ///
    /// If the program traps, or cannot be started. A [`Stop`](llathe_libc::Stop) converts to the error.
    fn execute(&self, _wasm: &[u8], _entry: &str, _args: &[String], _console: &mut dyn Console) -> Result<i32, Error> {
        Err(Error::usage("there is no engine here to run WebAssembly")
            .with_help("interpret the program, or give the session a host such as `native::Native`"))
    }

    /// Runs Binaryen's `wasm-opt` with these flags.
    ///
    /// # Errors
    ///
    /// If that fails. The error is of the kind `NotFound` if it is not installed.
    fn wasm_opt(&self, _wasm: Vec<u8>, _flags: &[&str]) -> io::Result<Vec<u8>> {
        Err(io::Error::other("the session has no host with Binaryen, such as `native::Native`"))
    }
}

/// The host of a session that was given none.
pub(crate) struct Bare;

impl Host for Bare {}
