//! The streams and files of a program that is run.

use std::io::{self, BufRead, BufWriter, IsTerminal, Write};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use llathe_libc::wasi::{FileType, Handle, Preopen};
use llathe_libc::{Access, Console, Errno, File, Stream};

use super::folders::Opened;

pub struct Terminal {
    output: BufWriter<io::Stdout>,
    is_interactive: bool,
    /// One moment by both clocks, so that the time never goes back.
    start: (Duration, Instant),
    /// Each folder that was granted.
    folders: Vec<(PathBuf, Opened)>,
    environment: Vec<String>,
}

impl Terminal {
    pub fn new(folders: &[PathBuf], environment: Vec<String>) -> io::Result<Self> {
        let open = |path: &PathBuf| match Opened::grant(path) {
            Ok(folder) => Ok((path.clone(), folder)),
            Err(error) => Err(io::Error::other(format!("cannot open the folder `{}`: {error}", path.display()))),
        };
        let folders = folders.iter().map(open).collect::<io::Result<_>>()?;
        let start = (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(), Instant::now());
        Ok(Self {
            output: BufWriter::new(io::stdout()),
            is_interactive: io::stdout().is_terminal(),
            start,
            folders,
            environment,
        })
    }

    /// The innermost of the granted folders that `path` starts with, and the rest of it.
    fn resolve(&self, path: &str) -> Result<(&Opened, String), Errno> {
        let plain = |path: &Path| path.components().filter(|&part| part != Component::CurDir).collect::<PathBuf>();
        let whole = plain(Path::new(path));
        let matches = self.folders.iter().filter_map(|(name, dir)| Some((dir, whole.strip_prefix(plain(name)).ok()?)));
        let (folder, rest) = matches.min_by_key(|found| found.1.as_os_str().len()).ok_or(Errno::NOTCAPABLE)?;
        match rest.as_os_str().is_empty() {
            true if path.is_empty() => Err(Errno::NOENT),
            true => Ok((folder, ".".into())),
            // Only a folder has such a name.
            false if path.ends_with('/') || path.ends_with("/.") => Ok((folder, format!("{}/", rest.display()))),
            false => Ok((folder, rest.display().to_string())),
        }
    }
}

impl Console for Terminal {
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        if stream == Stream::Error {
            return self.output.flush().and_then(|()| io::stderr().write_all(bytes));
        }
        self.output.write_all(bytes)?;
        if self.is_interactive { self.output.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }

    fn read(&mut self) -> Vec<u8> {
        // What could not be written stays in the buffer, so the next flush reports it.
        _ = self.flush();
        let mut input = io::stdin().lock();
        let bytes = input.fill_buf().unwrap_or_default().to_vec();
        input.consume(bytes.len());
        bytes
    }

    fn open(&mut self, path: &str, access: Access) -> Result<Box<dyn File>, Errno> {
        let (folder, rest) = self.resolve(path)?;
        Ok(folder.open_file(&rest, access)?)
    }

    fn remove(&mut self, path: &str) -> Result<(), Errno> {
        let (folder, rest) = self.resolve(path)?;
        let is_folder = folder.stat_at(&rest, false).is_ok_and(|stat| stat.file_type == FileType::Directory);
        if is_folder { folder.remove_dir(&rest) } else { folder.remove_file(&rest) }
    }

    fn rename(&mut self, from: &str, to: &str) -> Result<(), Errno> {
        let (from, to) = (self.resolve(from)?, self.resolve(to)?);
        from.0.rename(&from.1, to.0, &to.1)
    }

    fn environment(&mut self) -> Vec<String> {
        self.environment.clone()
    }

    fn now(&mut self) -> Duration {
        self.start.0 + self.start.1.elapsed()
    }

    fn sleep(&mut self, time: Duration) -> Result<(), Errno> {
        _ = self.flush();
        std::thread::sleep(time);
        Ok(())
    }

    /// `read` leaves nothing in the buffer of standard input, so the system knows all that is waiting.
    #[cfg(unix)]
    fn await_input(&mut self, timeout: Option<Duration>) -> bool {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        _ = self.flush();
        let timeout = timeout.and_then(|time| Timespec::try_from(time).ok());
        poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], timeout.as_ref()) != Ok(0)
    }

    fn is_terminal(&mut self, stream: Option<Stream>) -> bool {
        match stream {
            None => io::stdin().is_terminal(),
            Some(Stream::Output) => self.is_interactive,
            Some(Stream::Error) => io::stderr().is_terminal(),
        }
    }

    fn random(&mut self, bytes: &mut [u8]) -> Result<(), Errno> {
        getrandom::fill(bytes).map_err(|_| Errno::IO)
    }

    fn folders(&mut self) -> Result<Vec<Preopen>, Errno> {
        self.folders.iter().map(|(path, folder)| Ok((path.to_string_lossy().into(), folder.duplicate()?))).collect()
    }
}
