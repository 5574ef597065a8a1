//! What the C library needs from the system around a program.

use std::io::{self, SeekFrom};
use std::time::Duration;

use crate::Errno;
use crate::wasi::Preopen;

/// A standard stream that a program writes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Standard output.
    Output,
    /// Standard error.
    Error,
}

/// What an invoked function has left behind. It displays as what a terminal shows of it.
#[derive(Clone, Copy, Debug)]
pub enum Report<'a> {
    /// One number of its result, and the space or line break after it.
    Result(&'a str),
    /// Memory that it was given and has changed.
    Memory {
        /// Such as `arg1`.
        name: &'a str,
        /// What it holds now, in the form in which it was given.
        contents: &'a str,
        /// Whether it was given as plain text, which a terminal does not show again.
        is_text: bool,
    },
}

impl std::fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Result(text) => f.write_str(text),
            Self::Memory { is_text: true, .. } => Ok(()),
            Self::Memory { name, contents, .. } => writeln!(f, "{name} = {contents}"),
        }
    }
}

/// What the mode of `fopen` asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Access {
    /// The file may be read.
    pub read: bool,
    /// It may be written.
    pub write: bool,
    /// Every write goes to its end, wherever that is then.
    pub append: bool,
    /// It is emptied.
    pub truncate: bool,
    /// It is made if it is not there.
    pub create: bool,
    /// It must not be there.
    pub exclusive: bool,
}

/// An open file, without a buffer. Dropping it closes it.
pub trait File {
    /// Reads some bytes, or none at the end.
    fn read(&mut self, bytes: &mut [u8]) -> Result<usize, Errno>;
    /// Writes all the bytes.
    fn write(&mut self, bytes: &[u8]) -> Result<(), Errno>;
    /// Moves, and gives the new position.
    fn seek(&mut self, to: SeekFrom) -> Result<u64, Errno>;
}

/// A program's standard streams, and the files that it may reach. By default it has no input, files, environment or clock.
pub trait Console {
    /// Takes what the program prints.
    ///
    /// # Errors
    ///
    /// An error ends the program.
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()>;

    /// Takes what an invoked function has left behind. By default that follows its output.
    ///
    /// # Errors
    ///
    /// An error ends the program.
    fn report(&mut self, report: Report<'_>) -> io::Result<()> {
        self.write(Stream::Output, report.to_string().as_bytes())
    }

    /// Passes on what it has held back of standard output.
    ///
    /// # Errors
    ///
    /// An error ends the program.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }

    /// The next piece of standard input, which is empty at its end.
    fn read(&mut self) -> Vec<u8> {
        Vec::new()
    }

    /// Opens a file, if the program may.
    fn open(&mut self, _path: &str, _access: Access) -> Result<Box<dyn File>, Errno> {
        Err(Errno::NOTCAPABLE)
    }

    /// Deletes a file or an empty folder, if the program may.
    fn remove(&mut self, _path: &str) -> Result<(), Errno> {
        Err(Errno::NOTCAPABLE)
    }

    /// Moves a file, if the program may.
    fn rename(&mut self, _from: &str, _to: &str) -> Result<(), Errno> {
        Err(Errno::NOTCAPABLE)
    }

    /// The variables of the environment, each as `NAME=VALUE`.
    fn environment(&mut self) -> Vec<String> {
        Vec::new()
    }

    /// The time since the start of 1970.
    fn now(&mut self) -> Duration {
        Duration::ZERO
    }

    /// Waits so long. Only WASI asks for this, and for what follows.
    fn sleep(&mut self, _time: Duration) -> Result<(), Errno> {
        Err(Errno::NOSYS)
    }

    /// Waits until [`read`](Self::read) would not, but at most so long, and says whether that is so now.
    fn await_input(&mut self, _timeout: Option<Duration>) -> bool {
        true
    }

    /// Whether a stream, or for `None` standard input, is a terminal.
    fn is_terminal(&mut self, _stream: Option<Stream>) -> bool {
        false
    }

    /// Fills `bytes` with some that nobody can foresee.
    fn random(&mut self, _bytes: &mut [u8]) -> Result<(), Errno> {
        Err(Errno::NOSYS)
    }

    /// Opens each folder that the program was granted, and gives it with its name.
    fn folders(&mut self) -> Result<Vec<Preopen>, Errno> {
        Ok(Vec::new())
    }
}

/// A console that keeps what is printed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Captured {
    /// What is left of standard input.
    pub input: Vec<u8>,
    /// Standard output.
    pub output: Vec<u8>,
    /// Standard error.
    pub errors: Vec<u8>,
    /// The variables of the environment, each as `NAME=VALUE`.
    pub environment: Vec<String>,
    /// Tells the time. Without one, time stands still.
    pub clock: Option<fn() -> Duration>,
}

impl Console for Captured {
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        if stream == Stream::Output { &mut self.output } else { &mut self.errors }.extend(bytes);
        Ok(())
    }

    fn read(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.input)
    }

    fn environment(&mut self) -> Vec<String> {
        self.environment.clone()
    }

    fn now(&mut self) -> Duration {
        self.clock.map(|clock| clock()).unwrap_or_default()
    }
}
