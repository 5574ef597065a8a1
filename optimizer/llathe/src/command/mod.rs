//! The `llathe` command: the command line of `llathe-cli` and the toolchain, on this system's files and threads. It
//! needs the feature `cli`.

mod console;
mod files;
mod folders;
mod progress;
mod signals;
mod system;
mod test;

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

pub use llathe_toolchain::Installation;
use llathe_toolchain::{Jobserver, Tool};

use crate::native::{STACK_SIZE, Threads};

/// Runs a command line, whose first word is the program's name, and gives the exit code.
///
/// It takes over the standard streams and some signals, so it is the last thing that a process does.
pub fn run(words: &[OsString], installation: &Installation) -> u8 {
    run_and_then(words, installation, |code| code)
}

/// Like [`run`], but ends the process at once where it can, as the system frees memory and threads much faster than
/// they wind themselves down.
pub fn run_and_exit(words: &[OsString], installation: &Installation) -> u8 {
    run_and_then(words, installation, |code| {
        // Binaryen has buffers of its own to flush.
        if cfg!(all(unix, not(feature = "wasm-opt"))) && std::io::stdout().flush().is_ok() {
            signal_hook::low_level::exit(code.into());
        }
        code
    })
}

fn run_and_then(words: &[OsString], installation: &Installation, finish: fn(u8) -> u8) -> u8 {
    let run = || {
        let code = match tool(words) {
            Some((tool, words)) => {
                tool.run(words.to_vec(), installation, &system::Process, &Threads::new(None), &Jobserver::inherit())
            }
            None => llathe_cli::run(words.iter().cloned(), &system::Process),
        };
        progress::stop();
        finish(code)
    };
    // The main thread's stack is as small as 1 MiB on some systems.
    std::thread::scope(|scope| {
        match std::thread::Builder::new().name("llathe".into()).stack_size(STACK_SIZE).spawn_scoped(scope, run) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => run(),
        }
    })
}

/// The program that llathe is to stand in for, and its arguments: `llathe c++ …`, or `llathe-c++ …` through a link.
fn tool(words: &[OsString]) -> Option<(Tool, &[OsString])> {
    let (program, words) = words.split_first()?;
    let called = Path::new(program).file_stem()?.to_string_lossy();
    match called.strip_prefix("llathe-").and_then(Tool::named) {
        Some(tool) => Some((tool, words)),
        None => Some((Tool::named(words.first()?.to_str()?)?, &words[1..])),
    }
}
