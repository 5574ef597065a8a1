//! What the command line needs from the system that it runs on.

use std::ffi::OsString;
use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use llathe_driver::Host;
use llathe_ir::{Executor, Module, Serial};
use llathe_libc::{Console, Stream};

/// Files, standard streams and threads.
pub trait System {
    /// Its clock, engine and Binaryen.
    fn host(&self) -> &dyn Host;

    /// The contents of a file.
    fn read_file(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Makes or replaces all these files, or else leaves each as it was and gives the index of the one that failed.
    /// It is the last thing that a command does.
    fn write_files(&self, files: &[(&Path, &[u8])]) -> Result<(), (usize, io::Error)>;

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
