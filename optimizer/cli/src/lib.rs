//! The command line of llathe: arguments and messages over the driver, and a trait for the system.
//!
//! [`run`] is the whole program. It reaches files, standard streams and threads only through a [`System`], so the
//! native binary and a build for WebAssembly behave alike.

mod arguments;
mod commands;
mod system;

use std::ffi::OsString;

use llathe_driver::{Error, ErrorKind};
use llathe_libc::Stream;

use arguments::Command;
pub use arguments::command;
pub use system::{System, Test, TestEnding};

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
pub fn run(words: impl IntoIterator<Item = OsString>, system: &dyn System) -> u8 {
    let done = |()| Status::Success as u8;
    let result = match arguments::parse(words, system) {
        Ok(Command::Opt(arguments)) => commands::opt(&arguments, system).map(done),
        Ok(Command::Compile(arguments)) => commands::compile(&arguments, system).map(done),
        Ok(Command::Run(arguments)) => commands::run(&arguments, system),
        Ok(Command::Check(arguments)) => commands::check(&arguments, system),
        Ok(Command::Reduce(arguments)) => commands::reduce(&arguments, system).map(done),
        Ok(Command::Passes) => commands::passes(system).map(done),
        Ok(Command::Cc(_) | Command::Cxx(_) | Command::Ld(_) | Command::Cargo(_)) => {
            let error = Error::usage("this command starts other programs, which only the native `llathe` can");
            Err(error.with_help("install it with Cargo, or from the release archive"))
        }
        Err(message) => return show_usage(&message, system) as u8,
    };
    result.unwrap_or_else(|error| report(error, system) as u8)
}

/// Writes an error to standard error, and gives the status to exit with.
fn report(mut error: Error, system: &dyn System) -> Status {
    let cause = std::error::Error::source(&error).and_then(|cause| cause.downcast_ref());
    if matches!(cause, Some(llathe_passes::PipelineError::UnknownPass { .. })) {
        error = error.with_help("`llathe passes` lists them all");
    }
    commands::show(&error.render(system.wants_color(Stream::Error)), system);
    match error.kind {
        ErrorKind::Usage | ErrorKind::Pipeline => Status::Usage,
        ErrorKind::Program => Status::Aborted,
        _ => Status::Failure,
    }
}

/// Shows what clap has to say, which may be the help or version that was asked for.
fn show_usage(message: &clap::Error, system: &dyn System) -> Status {
    let (stream, status) =
        if message.use_stderr() { (Stream::Error, Status::Usage) } else { (Stream::Output, Status::Success) };
    let styled = message.render();
    let text = if system.wants_color(stream) { styled.ansi().to_string() } else { styled.to_string() };
    match commands::print(stream, text.as_bytes(), system) {
        Err(lost) if status == Status::Success => report(lost, system),
        _ => status,
    }
}
