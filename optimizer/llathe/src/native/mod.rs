//! This machine's threads and clock, an engine and Binaryen, as the command has them. It needs the feature `native`.
//!
//! ```
//! use llathe::native::{Native, Threads};
//! use llathe::{Session, Source};
//!
//! let threads = Threads::new(None);
//! let session = Session::default().with_host(&Native).with_executor(&threads);
//! let ending = session.run([Source::text("main.ll", "define i32 @main() { ret i32 7 }")])?;
//! assert_eq!(ending.exit_code, Some(7));
//! # Ok::<(), llathe::Error>(())
//! ```

mod binaryen;
mod clock;
mod engine;
mod threads;

use std::io;

use llathe_driver::{Error, Host};
use llathe_libc::Console;
use llathe_passes::Clock;

pub use threads::{STACK_SIZE, Threads};

/// Times passes by the system's clock, runs programs in wasmi, and runs Binaryen's `wasm-opt`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Native;

impl Host for Native {
    fn clock(&self) -> Option<Box<dyn Clock>> {
        Some(Box::new(clock::Stopwatch::start()))
    }

    fn date(&self) -> Option<fn() -> std::time::Duration> {
        Some(|| std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default())
    }

    fn execute(&self, wasm: &[u8], entry: &str, args: &[String], console: &mut dyn Console) -> Result<i32, Error> {
        Ok(engine::execute(wasm, entry, args, console)?)
    }

    fn wasm_opt(&self, wasm: Vec<u8>, flags: &[&str]) -> io::Result<Vec<u8>> {
        binaryen::optimize(&wasm, flags)
    }
}
