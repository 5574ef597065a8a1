//! Writes the files of a command: all of them or none, and never half of one.
//!
//! Each is first written beside its final name, and renamed only when all are complete. What a file replaces is kept
//! until the last one is in place.

use std::ffi::OsString;
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::signals::{HeldSignals, Pause};

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// An error, and the index of the file that it is about.
type Failure = (usize, io::Error);

pub fn write_all(files: &[(&Path, &[u8])]) -> Result<(), Failure> {
    let mut regular = Vec::new();
    for (index, &(path, bytes)) in files.iter().enumerate() {
        match regular_file(path) {
            Some(path) => regular.push((index, path, bytes)),
            // A device or pipe is never replaced. It comes first, as it may wait for long and cannot be restored.
            None => match fs::write(path, bytes) {
                Err(error) if error.kind() != ErrorKind::BrokenPipe => return Err((index, error)),
                _ => {}
            },
        }
    }
    let signals = HeldSignals::new();
    let mut staged = Vec::new();
    for (index, path, bytes) in &regular {
        let beside = stage(path, bytes).and_then(|beside| signals.check().map(|()| beside));
        staged.push((*index, path, *bytes, beside.map_err(|error| (*index, error))?));
    }
    let mut formers = Vec::new();
    for (index, path, bytes, beside) in staged {
        let is_last = formers.len() + 1 == regular.len();
        let former = match beside {
            Some(beside) if is_last => beside.persist(path).map(|()| Former::Nothing).map_err(Into::into),
            Some(beside) => Former::keep(path).and_then(|former| Ok(beside.persist(path).map(|()| former)?)),
            None => write_in_place(path, bytes),
        };
        match former {
            Ok(former) => formers.push((path, former)),
            Err(error) => {
                formers.into_iter().for_each(|(path, former)| former.restore(path));
                return Err((index, error));
            }
        }
    }
    Ok(())
}

/// Replaces one regular file, for a command that goes on and can still be interrupted afterwards.
pub fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = regular_file(path).ok_or_else(|| io::Error::other("it is not a regular file"))?;
    let _pause = Pause::new();
    match stage(&path, bytes)? {
        Some(beside) => Ok(beside.persist(path)?),
        None => write_in_place(&path, bytes).map(drop),
    }
}

/// What all the names of one regular file have in common, even if it is yet to be made.
pub fn identify(path: &Path) -> Option<OsString> {
    match fs::metadata(path) {
        Ok(found) if !found.is_file() => None,
        #[cfg(unix)]
        Ok(found) => {
            use std::os::unix::fs::MetadataExt;
            Some(format!("{}:{}", found.dev(), found.ino()).into())
        }
        #[cfg(not(unix))]
        Ok(_) => fs::canonicalize(path).ok().map(Into::into),
        Err(_) => {
            let path = regular_file(path)?;
            Some(fs::canonicalize(folder_of(&path)).ok()?.join(path.file_name()?).into())
        }
    }
}

/// Whether `path` stands for a descriptor that someone else holds open, though it may lead to a regular file.
pub fn names_descriptor(path: &Path) -> bool {
    ["/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|prefix| path.starts_with(prefix))
}

/// Where the links from `path` end, if that is a regular file or nothing yet. The links stay when it is replaced.
fn regular_file(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::symlink_metadata(&path) {
            _ if names_descriptor(&path) => return None,
            Ok(found) if found.is_symlink() => path = folder_of(&path).join(fs::read_link(&path).ok()?),
            Ok(found) if !found.is_file() => return None,
            _ => return Some(path),
        }
    }
    None
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Has `make` create a file beside `path`, under a name that is free.
fn make_beside<T>(path: &Path, mut make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    Ok(tempfile::Builder::new().prefix(".llathe").make_in(folder_of(path), |name| make(name))?.into_parts())
}

/// Writes the file that is to be renamed to `path`, unless `path` has to be written in place.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<Option<TempPath>> {
    let old = fs::metadata(path).ok();
    // Whoever made an empty file may hold it open to read the result.
    if old.as_ref().is_some_and(|old| old.len() == 0) {
        return Ok(None);
    }
    let fill = |mut file: &File| {
        file.write_all(bytes)?;
        old.as_ref().map_or(Ok(()), |old| file.set_permissions(old.permissions()))
    };
    // A file that gets its name only when it is complete leaves nothing behind even if the process is killed.
    #[cfg(target_os = "linux")]
    {
        use std::os::fd::AsRawFd;

        use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        if let Ok(file) = open(folder_of(path), flags, Mode::from_raw_mode(0o666)).map(File::from) {
            fill(&file)?;
            let held = format!("/proc/self/fd/{}", file.as_raw_fd());
            let link = |name: &Path| Ok(linkat(CWD, &held, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
            if let Ok(((), name)) = make_beside(path, link) {
                return Ok(Some(name));
            }
        }
    }
    match make_beside(path, |name| File::create_new(name)) {
        Ok((file, name)) => fill(&file).map(|()| Some(name)),
        // A file may be writable although its folder is not.
        Err(_) if old.is_some() => Ok(None),
        Err(error) => Err(error),
    }
}

fn write_in_place(path: &Path, bytes: &[u8]) -> io::Result<Former> {
    let mut file = OpenOptions::new().write(true).open(path)?;
    let old = if file.metadata()?.len() == 0 { Vec::new() } else { fs::read(path)? };
    let written = overwrite(&mut file, bytes);
    let former = Former::Bytes(file, old);
    match written {
        Ok(()) => Ok(former),
        Err(error) => {
            former.restore(path);
            Err(error)
        }
    }
}

/// The file is cut only afterwards, so that the room for its old bytes is still there after a failure.
fn overwrite(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)
}

/// What was at a path before it was written.
enum Former {
    Nothing,
    File(TempPath),
    Bytes(File, Vec<u8>),
}

impl Former {
    fn keep(path: &Path) -> io::Result<Self> {
        if !path.exists() {
            return Ok(Self::Nothing);
        }
        let linked = make_beside(path, |name| fs::hard_link(path, name)).map(|((), name)| name);
        let copied = |_| {
            let (_, name) = make_beside(path, |name| File::create_new(name))?;
            fs::copy(path, &name).map(|_| name)
        };
        linked.or_else(copied).map(Self::File)
    }

    /// The error that called for this is the one to report.
    fn restore(self, path: &Path) {
        match self {
            Self::Nothing => _ = fs::remove_file(path),
            Self::File(kept) => _ = kept.persist(path),
            Self::Bytes(mut file, old) => _ = overwrite(&mut file, &old),
        }
    }
}
