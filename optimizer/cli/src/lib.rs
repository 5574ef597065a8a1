//! The command line of llathe, over a trait for the host.
//!
//! [`run`] is the whole program. It reaches files, standard streams and threads only through a [`Host`], so the
//! native binary and a build for WebAssembly behave alike.

mod arguments;
mod commands;
mod diagnostic;
#[doc(hidden)]
pub mod driver;
mod host;
mod input;

use std::ffi::OsString;

pub use host::{Host, Launch};
pub use llathe_libc::Stream;

use arguments::Command;
use diagnostic::Diagnostic;

/// How a run ended. The discriminant is the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The command did its work.
    Success = 0,
    /// The input is bad, or a file could not be read or written.
    Failure = 1,
    /// The command line is wrong.
    Usage = 2,
    /// `check` has found a counterexample.
    Counterexample = 3,
    /// A program that was run has trapped, or has undefined behaviour.
    Aborted = 134,
}

/// Runs one command line, whose first word is the program's name. The exit code is a [`Status`], or that of the
/// program that was run.
pub fn run(words: impl IntoIterator<Item = OsString>, host: &dyn Host) -> u8 {
    let done = |()| Status::Success as u8;
    let result = match arguments::parse(words) {
        Ok(Command::Opt(arguments)) => commands::opt(&arguments, host).map(done),
        Ok(Command::Compile(arguments)) => commands::compile(&arguments, host).map(done),
        Ok(Command::Run(arguments)) => commands::run(&arguments, host),
        Ok(Command::Check(arguments)) => commands::check(&arguments, host),
        Ok(Command::Passes) => commands::passes(host).map(done),
        Err(message) => return show_usage(&message, host) as u8,
    };
    result.unwrap_or_else(|diagnostic| diagnostic.report(host) as u8)
}

/// Shows what clap has to say, which may be the help or version that was asked for.
fn show_usage(message: &clap::Error, host: &dyn Host) -> Status {
    let (stream, status) =
        if message.use_stderr() { (Stream::Error, Status::Usage) } else { (Stream::Output, Status::Success) };
    let styled = message.render();
    let text = if host.wants_color(stream) { styled.ansi().to_string() } else { styled.to_string() };
    match commands::print(stream, text.as_bytes(), host) {
        Err(lost) if status == Status::Success => lost.report(host),
        _ => status,
    }
}
