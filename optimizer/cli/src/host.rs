//! What the command line needs from the system that it runs on.

use std::io;
use std::num::NonZeroUsize;
use std::path::Path;

use llathe_ir::{Executor, Module, Serial};
use llathe_passes::Timers;

/// A standard stream that is written to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Standard output.
    Output,
    /// Standard error.
    Error,
}

/// Files, standard streams and threads.
pub trait Host {
    /// The contents of a file.
    fn read_file(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Makes or replaces a file. If that fails, a file that was there should be left as it was.
    fn write_file(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;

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

    /// An executor with this many threads, or one for each core.
    fn executor(&self, _threads: Option<NonZeroUsize>) -> Box<dyn Executor> {
        Box::new(Serial)
    }

    /// Timers on the system's clock, if it has one.
    fn timers(&self) -> Option<Timers> {
        None
    }

    /// Takes a module that the command is done with. A process that is about to exit need not free it.
    fn discard(&self, module: Module) {
        drop(module);
    }
}
