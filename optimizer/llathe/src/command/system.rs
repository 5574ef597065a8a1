//! This system's files and standard streams.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::console::{Console, Stream};
use crate::native::{Native, Threads};
use crate::{Executor, Host, Module};
use llathe_cli::{System, Test, TestEnding};

use super::console::Terminal;
use super::{files, progress, test};

pub struct Process;

impl System for Process {
    fn host(&self) -> &dyn Host {
        &Native
    }

    fn read_file(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(path)
    }

    fn write_files(&self, files: &[(&Path, &[u8])]) -> Result<(), (usize, io::Error)> {
        progress::stop();
        files::write_all(files)
    }

    fn save_file(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        files::save(path, bytes)
    }

    fn run_test(&self, test: &Test<'_>) -> io::Result<TestEnding> {
        test::run(test)
    }

    fn identify(&self, path: &Path) -> Option<OsString> {
        files::identify(path)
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
        !files::names_descriptor(path) && path.is_file()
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
        // The threads last as long as the process.
        Box::new(progress::Counting(Box::leak(Box::new(Threads::new(threads)))))
    }

    fn variable(&self, name: &str) -> Option<String> {
        Some(env::var_os(name)?.to_string_lossy().into_owned())
    }

    fn console(&self, folders: &[PathBuf], environment: Vec<String>) -> io::Result<Box<dyn Console>> {
        progress::stop();
        Ok(Box::new(Terminal::new(folders, environment)?))
    }

    fn discard(&self, module: Module) {
        std::mem::forget(module);
    }
}
