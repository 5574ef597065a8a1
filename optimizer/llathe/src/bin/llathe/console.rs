//! The streams and files of a program that is run.

use std::io::{self, BufRead, BufWriter, IsTerminal, Write};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use llathe::interpreter::{Console, Stream};
use wasmi_wasi::{Dir, ambient_authority};

pub struct Terminal {
    output: BufWriter<io::Stdout>,
    is_interactive: bool,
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
        Ok(Self { output: BufWriter::new(io::stdout()), is_interactive: io::stdout().is_terminal(), folders })
    }

    pub fn flush(&mut self) {
        // The next write reports the failure, if there is one.
        let _ = self.output.flush();
    }

    /// The granted folders that `path` starts with, each with the rest of it.
    fn places(&self, path: &str) -> impl Iterator<Item = (&Dir, PathBuf)> {
        let plain = |path: &Path| path.components().filter(|&part| part != Component::CurDir).collect::<PathBuf>();
        let path = plain(Path::new(path));
        self.folders
            .iter()
            .filter_map(move |(name, folder)| Some((folder, path.strip_prefix(plain(name)).ok()?.to_owned())))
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

    fn read(&mut self) -> Vec<u8> {
        self.flush();
        let mut input = io::stdin().lock();
        let bytes = input.fill_buf().unwrap_or_default().to_vec();
        input.consume(bytes.len());
        bytes
    }

    fn load(&mut self, path: &str) -> Option<Vec<u8>> {
        self.places(path).find_map(|(folder, rest)| folder.read(rest).ok())
    }

    fn save(&mut self, path: &str, bytes: &[u8]) -> bool {
        self.places(path).any(|(folder, rest)| folder.write(rest, bytes).is_ok())
    }

    fn now(&mut self) -> Duration {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }
}
