//! What the command line needs from the system that it runs on.

use std::ffi::OsString;
use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use llathe_driver::Host;
use llathe_ir::{Executor, Module, Serial};
use llathe_libc::{Console, Stream};

/// One run of the command that tells `reduce` whether a candidate is interesting.
pub struct Test<'a> {
    /// A path, or a name to look for in `PATH`.
    pub program: &'a Path,
    /// Its arguments, which the path of a temporary file follows.
    pub arguments: &'a [OsString],
    /// What that file holds.
    pub candidate: &'a [u8],
    /// After this long it is killed, with all that it has started.
    pub limit: Duration,
    /// Whether what it writes goes to standard error, in place of nowhere.
    pub is_heard: bool,
}

/// How a [`Test`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestEnding {
    /// With this code.
    Exited(i32),
    /// By a signal.
    Killed,
    /// At its limit.
    TimedOut,
}

/// Files, standard streams, processes and threads.
pub trait System {
    /// Its clock, engine and Binaryen.
    fn host(&self) -> &dyn Host;

    /// The contents of a file.
    fn read_file(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Makes or replaces all these files, or else leaves each as it was and gives the index of the one that failed.
    /// It is the last thing that a command does.
    fn write_files(&self, files: &[(&Path, &[u8])]) -> Result<(), (usize, io::Error)>;

    /// Makes or replaces one regular file in one step, while a command goes on.
    fn save_file(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;

    /// Runs a test to its end. If the command is interrupted meanwhile, the test ends with it.
    fn run_test(&self, test: &Test<'_>) -> io::Result<TestEnding>;

    /// What all the names of one regular file have in common, whether it is there or yet to be made. A device or
    /// pipe has nothing.
    fn identify(&self, path: &Path) -> Option<OsString> {
        Some(path.into())
    }

    /// All of standard input.
    fn read_input(&self) -> io::Result<Vec<u8>>;

    /// Writes to a standard stream.
    fn write_stream(&self, stream: Stream, bytes: &[u8]) -> io::Result<()>;

    /// Whether reading `path` again gives the same bytes, as with a file but not a pipe. If so, its text is not
    /// kept in memory for the sake of error messages.
    fn can_read_again(&self, _path: &Path) -> bool {
        false
    }

    /// Whether a person reads the stream as it is written.
    fn is_terminal(&self, _stream: Stream) -> bool {
        false
    }

    /// Whether text on the stream should be coloured with ANSI codes.
    fn wants_color(&self, stream: Stream) -> bool {
        self.is_terminal(stream)
    }

    /// Shows a saved picture on the display. Says whether it could.
    fn open(&self, _path: &Path) -> bool {
        false
    }

    /// An executor with this many threads, or one for each core.
    fn executor(&self, _threads: Option<NonZeroUsize>) -> Box<dyn Executor> {
        Box::new(Serial)
    }

    /// The value of a variable of the command's own environment.
    fn variable(&self, name: &str) -> Option<String>;

    /// The streams of a program that is run, with the files in these folders and each `NAME=VALUE` of `environment`.
    fn console(&self, folders: &[PathBuf], environment: Vec<String>) -> io::Result<Box<dyn Console>>;

    /// Takes a module that the command is done with. A process that is about to exit need not free it.
    fn discard(&self, module: Module) {
        drop(module);
    }
}
