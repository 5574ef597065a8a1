//! This system's files and standard streams.

use std::io::{self, IsTerminal, Read, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use llathe::interpreter::{Console, Stop};
use llathe::passes::Timers;
use llathe::{Executor, Module};
use llathe_cli::{Host, Launch, Stream};

use crate::clock::Stopwatch;
use crate::console::Terminal;
use crate::progress;
use crate::threads::Threads;

pub struct Native;

impl Host for Native {
    fn read_file(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(path)
    }

    fn write_file(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        match fs::symlink_metadata(path) {
            Err(_) => replace(path, bytes, None),
            // Whoever made an empty file may hold it open to read the result, and it has nothing to lose.
            Ok(found) if found.is_file() && found.len() == 0 => {
                fs::write(path, bytes).inspect_err(|_| _ = fs::write(path, ""))
            }
            // The file behind a link is replaced, and the link stays.
            Ok(_) if is_plain_file(path) => {
                replace(&fs::canonicalize(path)?, bytes, Some(fs::metadata(path)?.permissions()))
            }
            // A device or pipe, such as /dev/null, must be written to and never replaced.
            Ok(_) => fs::write(path, bytes),
        }
    }

    fn read_input(&self) -> io::Result<Vec<u8>> {
        if io::stdin().is_terminal() {
            progress::stop();
        }
        let mut bytes = Vec::new();
        io::stdin().lock().read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn write_stream(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        if !bytes.is_empty() {
            progress::stop();
        }
        match stream {
            Stream::Output => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Stream::Error => io::stderr().write_all(bytes),
        }
    }

    fn can_read_again(&self, path: &Path) -> bool {
        is_plain_file(path)
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        match stream {
            Stream::Output => io::stdout().is_terminal(),
            Stream::Error => io::stderr().is_terminal(),
        }
    }

    fn open(&self, path: &Path) -> bool {
        let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
        let opener = match env::consts::OS {
            "macos" => "open",
            "windows" => "explorer",
            _ if is_set("DISPLAY") || is_set("WAYLAND_DISPLAY") => "xdg-open",
            _ => return false,
        };
        // Standard output may be carrying the IR.
        Command::new(opener).arg(path).stdin(Stdio::null()).stdout(Stdio::null()).spawn().is_ok()
    }

    fn wants_color(&self, stream: Stream) -> bool {
        let is_declined = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        self.is_terminal(stream) && !is_declined && env::var_os("TERM").is_some_and(|name| name != "dumb")
    }

    fn executor(&self, threads: Option<NonZeroUsize>) -> Box<dyn Executor> {
        progress::start();
        Box::new(Threads::new(threads))
    }

    fn timers(&self) -> Option<Timers> {
        Some(Timers::new(Stopwatch::start()))
    }

    fn console(&self, folders: &[PathBuf]) -> io::Result<Box<dyn Console>> {
        progress::stop();
        Ok(Box::new(Terminal::new(folders)?))
    }

    fn execute(&self, wasm: &[u8], launch: &Launch<'_>) -> Result<i32, Stop> {
        progress::stop();
        crate::engine::execute(wasm, launch)
    }

    fn wasm_opt(&self, wasm: &[u8], flags: &[&str]) -> io::Result<Vec<u8>> {
        crate::binaryen::optimize(wasm, flags)
    }

    fn discard(&self, module: Module) {
        std::mem::forget(module);
    }
}

/// Whether `path` is a regular file by its own name. `/dev/stdout` and its like may lead to one, but stand for a
/// descriptor that someone else holds open.
fn is_plain_file(path: &Path) -> bool {
    let names_descriptor =
        ["/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|prefix| path.starts_with(prefix));
    !names_descriptor && path.is_file()
}

/// Writes beside `path` and renames, so that nobody ever sees half a file.
fn replace(path: &Path, bytes: &[u8], permissions: Option<fs::Permissions>) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let create = |temporary: &Path| fs::File::create_new(temporary);
    let Ok(mut file) = tempfile::Builder::new().prefix(".llathe").make_in(folder, create) else {
        // The file may be writable although its folder is not. If not, this gives the error in the user's terms.
        return fs::write(path, bytes);
    };
    file.as_file_mut().write_all(bytes)?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
