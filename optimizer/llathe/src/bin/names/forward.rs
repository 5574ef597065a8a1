//! Build tools want a program's name without arguments. Each of these starts the `llathe` beside it, so that the
//! compiler is built and installed only once.

use std::env;
use std::ffi::OsString;
use std::io;
use std::process::{Command, ExitCode};

pub fn to(command: &str, words: impl Iterator<Item = OsString>) -> ExitCode {
    let llathe = env::current_exe().and_then(|own| own.canonicalize());
    let llathe = llathe.map(|own| own.with_file_name(format!("llathe{}", env::consts::EXE_SUFFIX)));
    llathe.and_then(|llathe| run(Command::new(llathe).arg(command).args(words))).unwrap_or_else(|error| {
        eprintln!("error: cannot start `llathe`, which has to be in the same folder as this program: {error}");
        ExitCode::FAILURE
    })
}

#[cfg(unix)]
fn run(command: &mut Command) -> io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
fn run(command: &mut Command) -> io::Result<ExitCode> {
    Ok(command.status()?.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
}
