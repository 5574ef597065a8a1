//! The `llathe` command: the command line of `llathe-cli`, on this system's files and threads.

mod console;
mod files;
mod folders;
mod progress;
mod signals;
mod system;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use llathe::native::Threads;
use llathe_toolchain::{Jobserver, Tool};

/// Most of the time goes to building small things on many threads, which the system's allocator is slower at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let run = || {
        let code = match tool() {
            Some((tool, words)) => tool.run(words, &system::Process, &Threads::new(None), &Jobserver::inherit()),
            None => llathe_cli::run(std::env::args_os(), &system::Process),
        };
        progress::stop();
        ExitCode::from(code)
    };
    // The main thread's stack is as small as 1 MiB on some systems.
    match std::thread::Builder::new().name("llathe".into()).stack_size(llathe::native::STACK_SIZE).spawn(run) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => run(),
    }
}

/// The program that llathe is to stand in for, and its arguments: `llathe c++ …`, or `llathe-c++ …` through a link.
fn tool() -> Option<(Tool, Vec<OsString>)> {
    let mut words = std::env::args_os();
    let called = Path::new(&words.next()?).file_stem()?.to_string_lossy().into_owned();
    let tool = called.strip_prefix("llathe-").and_then(Tool::named).or_else(|| Tool::named(words.next()?.to_str()?))?;
    Some((tool, words.collect()))
}
