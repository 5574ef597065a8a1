//! The `llathe` command: the command line of `llathe-cli`, on this system's files and threads.

mod console;
mod files;
mod folders;
mod progress;
mod signals;
mod system;

use std::process::ExitCode;

/// Most of the time goes to building small things on many threads, which the system's allocator is slower at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let run = || {
        let code = llathe_cli::run(std::env::args_os(), &system::Process);
        progress::stop();
        ExitCode::from(code)
    };
    // The main thread's stack is as small as 1 MiB on some systems.
    match std::thread::Builder::new().name("llathe".into()).stack_size(llathe::native::STACK_SIZE).spawn(run) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => run(),
    }
}
