//! The streams and files of a program that is run.

use std::io::{self, BufRead, BufWriter, ErrorKind, IsTerminal, Read, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use cap_std::ambient_authority;
use cap_std::fs::{Dir, OpenOptions};
use llathe_libc::{Access, Console, Errno, File, Stream};

pub struct Terminal {
    output: BufWriter<io::Stdout>,
    is_interactive: bool,
    /// One moment by both clocks, so that the time never goes back.
    start: (Duration, Instant),
    /// Each folder that was granted. A path cannot leave it, not even through a link.
    pub folders: Vec<(PathBuf, Dir)>,
}

impl Terminal {
    pub fn new(folders: &[PathBuf]) -> io::Result<Self> {
        let open = |path: &PathBuf| match Dir::open_ambient_dir(path, ambient_authority()) {
            Ok(folder) => Ok((path.clone(), folder)),
            Err(error) => Err(io::Error::other(format!("cannot open the folder `{}`: {error}", path.display()))),
        };
        let folders = folders.iter().map(open).collect::<io::Result<_>>()?;
        let start = (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(), Instant::now());
        Ok(Self { output: BufWriter::new(io::stdout()), is_interactive: io::stdout().is_terminal(), start, folders })
    }

    /// The innermost of the granted folders that `path` starts with, and the rest of it.
    fn place(&self, path: &str) -> Result<(&Dir, PathBuf), Errno> {
        let plain = |path: &Path| path.components().filter(|&part| part != Component::CurDir).collect::<PathBuf>();
        let whole = plain(Path::new(path));
        let places = self.folders.iter().filter_map(|(name, dir)| Some((dir, whole.strip_prefix(plain(name)).ok()?)));
        let (folder, rest) = places.min_by_key(|place| place.1.as_os_str().len()).ok_or(Errno::NOTCAPABLE)?;
        match rest.as_os_str().is_empty() {
            true if path.is_empty() => Err(Errno::NOENT),
            true => Ok((folder, ".".into())),
            // Only a folder has such a name.
            false if path.ends_with('/') || path.ends_with("/.") => Ok((folder, rest.join(""))),
            false => Ok((folder, rest.into())),
        }
    }
}

/// The error for a path that leaves its folder is the only such one that does not come from the system.
fn errno(error: io::Error) -> Errno {
    let has_left = error.kind() == ErrorKind::PermissionDenied && error.raw_os_error().is_none();
    if has_left { Errno::NOTCAPABLE } else { error.into() }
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
        let ((folder, rest), mut options) = (self.place(path)?, OpenOptions::new());
        options.read(access.read).write(access.write).append(access.append).truncate(access.truncate);
        options.create(access.create).create_new(access.exclusive);
        Ok(Box::new(OpenFile(folder.open_with(rest, &options).map_err(errno)?.into_std())))
    }

    fn remove(&mut self, path: &str) -> Result<(), Errno> {
        let (folder, rest) = self.place(path)?;
        let is_folder = folder.symlink_metadata(&rest).is_ok_and(|data| data.is_dir());
        if is_folder { folder.remove_dir(rest) } else { folder.remove_file(rest) }.map_err(errno)
    }

    fn rename(&mut self, from: &str, to: &str) -> Result<(), Errno> {
        let (from, to) = (self.place(from)?, self.place(to)?);
        from.0.rename(from.1, to.0, to.1).map_err(errno)
    }

    fn now(&mut self) -> Duration {
        self.start.0 + self.start.1.elapsed()
    }
}

struct OpenFile(std::fs::File);

impl File for OpenFile {
    fn read(&mut self, bytes: &mut [u8]) -> Result<usize, Errno> {
        Ok(self.0.read(bytes)?)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Errno> {
        Ok(self.0.write_all(bytes)?)
    }

    fn seek(&mut self, to: SeekFrom) -> Result<u64, Errno> {
        Ok(self.0.seek(to)?)
    }
}
