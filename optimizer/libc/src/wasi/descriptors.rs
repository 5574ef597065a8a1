//! The table of descriptors, and the `fd_` functions.
//!
//! Of a descriptor's rights only those to read and to write are kept, as the folders already confine a program.

use std::io::SeekFrom;

use super::paths::{store_stat, times};
use super::{Call, DirEntry, FileStat, FileType, Handle, Outcome, Preopen, Row, bytes_of};
use crate::files::cannot_print;
use crate::{Access, Errno, Stream};

pub(super) const SYSCALLS: &[Row] = &[
    ("fd_advise", "iIIi", |c| Ok(c.descriptor(0)?.file().map(drop)?)),
    ("fd_allocate", "iII", allocate),
    ("fd_close", "i", |c| Ok(c.wasi.descriptors.remove(c.args[0]).map(drop)?)),
    ("fd_datasync", "i", sync),
    ("fd_fdstat_get", "ii", describe),
    ("fd_fdstat_set_flags", "ii", set_flags),
    ("fd_fdstat_set_rights", "iII", |c| Ok(c.descriptor(0).and(Err(Errno::NOTSUP))?)),
    ("fd_filestat_get", "ii", |c| stat(c).and_then(|stat| store_stat(c, c.args[1], stat))),
    ("fd_filestat_set_size", "iI", set_size),
    ("fd_filestat_set_times", "iIIi", set_times),
    ("fd_pread", "iiiIi", |c| read(c, Some(c.args[3]), c.args[4])),
    ("fd_prestat_dir_name", "iii", preopened_name),
    ("fd_prestat_get", "ii", |c| preopened(c).and_then(|name| c.store_words(c.args[1], &[(name.len() as u64) << 32]))),
    ("fd_pwrite", "iiiIi", |c| write(c, Some(c.args[3]), c.args[4])),
    ("fd_read", "iiii", |c| read(c, None, c.args[3])),
    ("fd_readdir", "iiiIi", read_dir),
    ("fd_renumber", "ii", renumber),
    ("fd_seek", "iIii", |c| seek(c, c.args[1], c.args[2], c.args[3])),
    ("fd_sync", "i", sync),
    ("fd_tell", "ii", |c| seek(c, 0, 1, c.args[1])),
    ("fd_write", "iiii", |c| write(c, None, c.args[3])),
];

pub(super) const RIGHT_READ: u64 = 1 << 1;
pub(super) const RIGHT_WRITE: u64 = 1 << 6;
const RIGHTS_SEEK_AND_TELL: u64 = 1 << 2 | 1 << 5;
const RIGHT_READ_DIR: u64 = 1 << 14;
const ALL_RIGHTS: u64 = (1 << 30) - 1;

pub(super) const FLAG_APPEND: u64 = 1;
/// `O_DSYNC` and `O_SYNC`.
const FLAGS_SYNC: u64 = 1 << 1 | 1 << 4;
const ALL_FLAGS: u64 = 0x1f;

pub(super) enum Descriptor {
    Input,
    Printed(Stream),
    File(OpenFile),
    Dir(OpenDir),
}

pub(super) struct OpenFile {
    handle: Box<dyn Handle>,
    /// Those to read and to write.
    rights: u64,
    flags: u64,
    /// Whether the system sends every write to the end, which cannot be undone.
    always_appends: bool,
}

pub(super) struct OpenDir {
    handle: Box<dyn Handle>,
    /// The name under which it was granted.
    preopened: Option<String>,
    /// The names as they were when the reading began, so that deleting one skips no other.
    entries: Vec<DirEntry>,
}

impl Descriptor {
    pub fn of_file(handle: Box<dyn Handle>, rights: u64, flags: u64) -> Self {
        let (rights, flags) = (rights & (RIGHT_READ | RIGHT_WRITE), flags & ALL_FLAGS);
        Self::File(OpenFile { handle, rights, flags, always_appends: flags & FLAG_APPEND != 0 })
    }

    pub fn of_dir(handle: Box<dyn Handle>, preopened: Option<String>) -> Self {
        Self::Dir(OpenDir { handle, preopened, entries: Vec::new() })
    }

    fn rights(&self) -> u64 {
        let common = ALL_RIGHTS & !(RIGHT_READ | RIGHT_WRITE | RIGHTS_SEEK_AND_TELL | RIGHT_READ_DIR);
        common
            | match self {
                Self::Input => RIGHT_READ,
                Self::Printed(_) => RIGHT_WRITE,
                Self::File(file) => file.rights | RIGHTS_SEEK_AND_TELL,
                Self::Dir(_) => RIGHT_READ_DIR,
            }
    }

    pub fn require(&mut self, right: u64) -> Result<&mut Self, Errno> {
        match self {
            Self::Dir(_) if right == RIGHT_READ => Err(Errno::ISDIR),
            _ if self.rights() & right == 0 => Err(Errno::BADF),
            _ => Ok(self),
        }
    }

    fn file(&mut self) -> Result<&mut OpenFile, Errno> {
        match self {
            Self::File(file) => Ok(file),
            Self::Dir(_) => Err(Errno::BADF),
            _ => Err(Errno::SPIPE),
        }
    }
}

impl OpenFile {
    /// Does some work at `offset` and moves back, or else does it where the file stands.
    fn at<T>(
        &mut self,
        offset: Option<u64>,
        work: impl FnOnce(&mut dyn Handle) -> Result<T, Errno>,
    ) -> Result<T, Errno> {
        let Some(offset) = offset else { return work(&mut *self.handle) };
        let position = self.handle.seek(SeekFrom::Current(0))?;
        self.handle.seek(SeekFrom::Start(offset))?;
        let result = work(&mut *self.handle);
        self.handle.seek(SeekFrom::Start(position)).and(result)
    }
}

/// By number.
pub(super) struct Descriptors(Vec<Option<Descriptor>>);

impl Descriptors {
    pub fn new(folders: Vec<Preopen>) -> Self {
        let standard = [Descriptor::Input, Descriptor::Printed(Stream::Output), Descriptor::Printed(Stream::Error)];
        let folders = folders.into_iter().map(|(name, handle)| Descriptor::of_dir(handle, Some(name)));
        Self(standard.into_iter().chain(folders).map(Some).collect())
    }

    pub fn get_mut(&mut self, number: u64) -> Result<&mut Descriptor, Errno> {
        self.0.get_mut(number as usize).and_then(Option::as_mut).ok_or(Errno::BADF)
    }

    pub fn dir(&self, number: u64) -> Result<&dyn Handle, Errno> {
        match self.0.get(number as usize) {
            Some(Some(Descriptor::Dir(dir))) => Ok(&*dir.handle),
            Some(Some(_)) => Err(Errno::NOTDIR),
            _ => Err(Errno::BADF),
        }
    }

    /// Gives it the lowest free number.
    pub fn add(&mut self, descriptor: Descriptor) -> usize {
        let number = self.0.iter().position(Option::is_none).unwrap_or(self.0.len());
        self.0.resize_with(self.0.len().max(number + 1), || None);
        self.0[number] = Some(descriptor);
        number
    }

    fn remove(&mut self, number: u64) -> Result<Descriptor, Errno> {
        self.0.get_mut(number as usize).and_then(Option::take).ok_or(Errno::BADF)
    }
}

/// The start and length of each buffer of a read or write. They may overlap, so their sum is cut to the size of memory.
fn buffers(c: &mut Call<'_>) -> Outcome<Vec<(u64, u64)>> {
    let words = c.load_words(c.args[1], c.args[2])?;
    let mut room = c.instance.memory_size().min(u32::MAX.into());
    let buffer = |word: u64| {
        let (start, len) = (word & 0xffff_ffff, word >> 32);
        c.instance.check(start, len)?;
        let len = len.min(room);
        room -= len;
        Ok((start, len))
    };
    words.into_iter().map(buffer).collect()
}

fn read(c: &mut Call<'_>, offset: Option<u64>, result: u64) -> Outcome {
    let buffers = buffers(c)?;
    let wanted: usize = buffers.iter().map(|buffer| buffer.1 as usize).sum();
    let bytes = match c.descriptor(0)?.require(RIGHT_READ)? {
        Descriptor::Input if offset.is_none() => {
            if c.wasi.input.is_empty() && wanted > 0 {
                c.wasi.input = c.instance.console().read();
            }
            c.wasi.input.drain(..wanted.min(c.wasi.input.len())).collect()
        }
        descriptor => {
            let mut bytes = vec![0; wanted];
            let len = descriptor.file()?.at(offset, |file| file.read(&mut bytes))?;
            bytes.truncate(len);
            bytes
        }
    };
    let mut rest = &bytes[..];
    for (start, len) in buffers {
        let (part, later) = rest.split_at(rest.len().min(len as usize));
        c.store(start, part)?;
        rest = later;
    }
    c.store_size(result, bytes.len())
}

fn write(c: &mut Call<'_>, offset: Option<u64>, result: u64) -> Outcome {
    let mut bytes = Vec::new();
    for (start, len) in buffers(c)? {
        bytes.extend(c.load(start, len)?);
    }
    match c.descriptor(0)?.require(RIGHT_WRITE)? {
        // The program has buffers of its own, so nothing is held back here.
        &mut Descriptor::Printed(stream) if offset.is_none() => {
            let console = c.instance.console();
            console.write(stream, &bytes).and_then(|()| console.flush()).map_err(cannot_print)?;
        }
        descriptor => {
            let file = descriptor.file()?;
            if file.flags & FLAG_APPEND != 0 && !file.always_appends && offset.is_none() {
                // A pipe has no position, and appends anyway.
                _ = file.handle.seek(SeekFrom::End(0));
            }
            file.at(offset, |file| file.write(&bytes))?;
            if file.flags & FLAGS_SYNC != 0 {
                file.handle.sync()?;
            }
        }
    }
    c.store_size(result, bytes.len())
}

fn seek(c: &mut Call<'_>, offset: u64, whence: u64, result: u64) -> Outcome {
    let to = match whence {
        0 if offset as i64 >= 0 => SeekFrom::Start(offset),
        1 => SeekFrom::Current(offset as i64),
        2 => SeekFrom::End(offset as i64),
        _ => return Err(Errno::INVAL.into()),
    };
    let position = c.descriptor(0)?.file()?.handle.seek(to)?;
    c.store_words(result, &[position])
}

fn stat(c: &mut Call<'_>) -> Outcome<FileStat> {
    let stream = match c.descriptor(0)? {
        Descriptor::File(OpenFile { handle, .. }) | Descriptor::Dir(OpenDir { handle, .. }) => {
            return Ok(handle.stat()?);
        }
        Descriptor::Input => None,
        Descriptor::Printed(stream) => Some(*stream),
    };
    // A character device that cannot seek is what `isatty` looks for.
    let is_terminal = c.instance.console().is_terminal(stream);
    Ok(FileStat {
        file_type: if is_terminal { FileType::CharacterDevice } else { FileType::Unknown },
        ..Default::default()
    })
}

fn describe(c: &mut Call<'_>) -> Outcome {
    let (file_type, descriptor) = (stat(c)?.file_type, c.descriptor(0)?);
    let (flags, inherited) = match descriptor {
        Descriptor::File(file) => (file.flags, 0),
        Descriptor::Dir(_) => (0, ALL_RIGHTS),
        _ => (0, 0),
    };
    let rights = descriptor.rights();
    c.store_words(c.args[1], &[file_type as u64 | flags << 16, rights, inherited])
}

fn set_flags(c: &mut Call<'_>) -> Outcome {
    let flags = c.args[1] & ALL_FLAGS;
    match c.descriptor(0)? {
        Descriptor::File(file) if !file.always_appends || flags & FLAG_APPEND != 0 => file.flags = flags,
        Descriptor::Input | Descriptor::Printed(_) | Descriptor::Dir(_) if flags & !FLAG_APPEND == 0 => {}
        _ => return Err(Errno::NOTSUP.into()),
    }
    Ok(())
}

fn allocate(c: &mut Call<'_>) -> Outcome {
    let end = c.args[1].checked_add(c.args[2]).ok_or(Errno::INVAL)?;
    let file = &c.descriptor(0)?.require(RIGHT_WRITE)?.file()?.handle;
    if file.stat()?.size < end { Ok(file.set_len(end)?) } else { Ok(()) }
}

fn set_size(c: &mut Call<'_>) -> Outcome {
    let size = c.args[1];
    Ok(c.descriptor(0)?.require(RIGHT_WRITE)?.file()?.handle.set_len(size)?)
}

fn set_times(c: &mut Call<'_>) -> Outcome {
    let times = times(c, 1)?;
    Ok(match c.descriptor(0)? {
        Descriptor::Dir(dir) => dir.handle.set_times_at(".", true, times),
        descriptor => descriptor.file()?.handle.set_times(times),
    }?)
}

fn sync(c: &mut Call<'_>) -> Outcome {
    Ok(match c.descriptor(0)? {
        // A folder's handle may be good for nothing but paths.
        Descriptor::Dir(dir) => dir.handle.open_file(".", Access { read: true, ..Access::default() })?.sync(),
        Descriptor::File(file) => file.handle.sync(),
        _ => Err(Errno::INVAL),
    }?)
}

fn renumber(c: &mut Call<'_>) -> Outcome {
    c.descriptor(1)?;
    let moved = c.wasi.descriptors.remove(c.args[0])?;
    c.wasi.descriptors.0[c.args[1] as usize] = Some(moved);
    Ok(())
}

fn preopened(c: &mut Call<'_>) -> Outcome<String> {
    match c.descriptor(0)? {
        Descriptor::Dir(OpenDir { preopened: Some(name), .. }) => Ok(name.clone()),
        _ => Err(Errno::BADF.into()),
    }
}

fn preopened_name(c: &mut Call<'_>) -> Outcome {
    let name = preopened(c)?;
    if name.len() as u64 <= c.args[2] { c.store(c.args[1], name.as_bytes()) } else { Err(Errno::NAMETOOLONG.into()) }
}

/// A cookie is the index of an entry. The last entry is cut where the buffer ends, which tells that more follow.
fn read_dir(c: &mut Call<'_>) -> Outcome {
    let (room, cookie) = (c.args[2] as usize, usize::try_from(c.args[3]).unwrap_or(usize::MAX));
    let Descriptor::Dir(dir) = c.descriptor(0)? else { return Err(Errno::NOTDIR.into()) };
    if cookie == 0 || dir.entries.is_empty() {
        let (mut entries, inode) = (dir.handle.entries()?, dir.handle.stat()?.inode);
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        // The parent may be out of reach, so its number is not told.
        let dots = [(".", inode), ("..", 0)];
        let dots = dots.map(|(name, inode)| DirEntry { name: name.into(), inode, file_type: FileType::Directory });
        dir.entries = dots.into_iter().chain(entries).collect();
    }
    let mut bytes = Vec::new();
    for (index, DirEntry { name, inode, file_type }) in dir.entries.iter().enumerate().skip(cookie) {
        if bytes.len() >= room {
            break;
        }
        bytes.extend(bytes_of(&[index as u64 + 1, *inode, name.len() as u64 | (*file_type as u64) << 32]));
        bytes.extend(name);
    }
    bytes.truncate(room);
    c.store(c.args[1], &bytes)?;
    c.store_size(c.args[4], bytes.len())
}
