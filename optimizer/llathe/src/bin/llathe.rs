//! The `llathe` command.

use std::process::ExitCode;

use llathe::command::{self, Installation};

/// Most of the time goes to building small things on many threads, which the system's allocator is slower at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().collect();
    command::run_and_exit(&words, &Installation::Executable).into()
}
