//! Open streams, and their buffers.

use std::collections::VecDeque;
use std::io::{self, SeekFrom};

use crate::stop::{Result, Stop, StopKind};
use crate::{Access, Console, Errno, File, Pointer, Stream};

// A `FILE *` stands for an index of the streams. It points past all memory, so that a program whose headers look into
// a `FILE` is stopped.
pub(super) const FIRST_HANDLE: u32 = 0xf000_0000;
const HANDLE_STEP: u32 = 8;
pub(super) const STANDARD_INPUT: u32 = FIRST_HANDLE;
pub(super) const STANDARD_OUTPUT: u32 = FIRST_HANDLE + HANDLE_STEP;
pub(super) const STANDARD_ERROR: u32 = FIRST_HANDLE + 2 * HANDLE_STEP;

/// WASI's `BUFSIZ`.
const BUFFER_SIZE: usize = 1024;

#[derive(Default)]
enum Backing {
    #[default]
    Input,
    Printed(Stream),
    File(Box<dyn File>),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Buffering {
    #[default]
    Full,
    Lines,
    None,
}

/// What a `FILE *` stands for.
#[derive(Default)]
pub(super) struct Open {
    backing: Backing,
    access: Access,
    /// What has been fetched or put back, and not read yet.
    unread: VecDeque<u8>,
    unwritten: Vec<u8>,
    pub buffering: Buffering,
    pub is_at_end: bool,
    pub has_failed: bool,
    /// An error that `errno` does not show yet.
    pub error: Option<Errno>,
}

pub(super) struct Files(Vec<Option<Box<Open>>>);

impl Default for Files {
    fn default() -> Self {
        let open = |backing: Backing| {
            let read = matches!(backing, Backing::Input);
            let access = Access { read, write: !read, ..Access::default() };
            Some(Box::new(Open::with(backing, access)))
        };
        Self([Backing::Input, Backing::Printed(Stream::Output), Backing::Printed(Stream::Error)].map(open).into())
    }
}

fn index_of(handle: Pointer) -> usize {
    let distance = u32::try_from(handle.address).ok().and_then(|address| address.checked_sub(FIRST_HANDLE));
    distance.map_or(usize::MAX, |distance| (distance / HANDLE_STEP) as usize)
}

pub(super) fn handle_of(index: usize) -> Option<Pointer> {
    Some(Pointer::at(u32::try_from(index).ok()?.checked_mul(HANDLE_STEP)?.checked_add(FIRST_HANDLE)?.into()))
}

impl Files {
    pub fn get(&mut self, handle: Pointer) -> Result<&mut Open> {
        let open = self.0.get_mut(index_of(handle)).and_then(Option::as_deref_mut);
        open.ok_or_else(|| Stop::undefined("a use of a stream that is not open"))
    }

    /// Makes a stream, with a new handle or with one that has been closed.
    pub fn add(&mut self, file: Box<dyn File>, access: Access, handle: Option<Pointer>) -> Result<Pointer> {
        let handle = handle.or(handle_of(self.0.len())).ok_or_else(|| Stop::limit("streams"))?;
        self.0.resize_with(self.0.len().max(index_of(handle) + 1), || None);
        self.0[index_of(handle)] = Some(Box::new(Open::with(Backing::File(file), access)));
        Ok(handle)
    }

    pub fn close(&mut self, handle: Pointer, console: &mut dyn Console) -> Result<Result<(), Errno>> {
        let outcome = self.get(handle)?.flush(console)?;
        self.0[index_of(handle)] = None;
        Ok(outcome)
    }

    /// Writes what the streams hold back, the newest first.
    pub fn drain_all(&mut self) -> Result<(), Errno> {
        let mut outcome = Ok(());
        self.0.iter_mut().rev().flatten().for_each(|open| outcome = outcome.and(open.drain()));
        outcome
    }
}

impl Drop for Files {
    /// What a program has written is kept even if it traps.
    fn drop(&mut self) {
        _ = self.drain_all();
    }
}

pub(super) fn cannot_print(error: io::Error) -> Stop {
    Stop::new(StopKind::Engine, format!("cannot write the program's output: {error}"))
}

impl Open {
    fn with(backing: Backing, access: Access) -> Self {
        Self { backing, access, ..Self::default() }
    }

    fn note<T>(&mut self, outcome: Result<T, Errno>) -> Result<T, Errno> {
        outcome.inspect_err(|&error| (self.has_failed, self.error) = (true, Some(error)))
    }

    fn require(&mut self, is_allowed: bool) -> Result<(), Errno> {
        self.note(if is_allowed { Ok(()) } else { Err(Errno::BADF) })
    }

    /// Says whether the stream took the bytes.
    pub fn write(&mut self, bytes: &[u8], console: &mut dyn Console) -> Result<bool> {
        if let Backing::Printed(stream) = self.backing {
            console.write(stream, bytes).map_err(cannot_print)?;
            return if self.is_due(bytes) { console.flush() } else { Ok(()) }.map(|()| true).map_err(cannot_print);
        } else if self.require(self.access.write).is_err() {
            return Ok(false);
        }
        self.give_back();
        self.unwritten.extend(bytes);
        Ok(!self.is_due(bytes) || self.drain().is_ok())
    }

    fn is_due(&self, latest: &[u8]) -> bool {
        self.unwritten.len() > BUFFER_SIZE
            || self.buffering == Buffering::None
            || self.buffering == Buffering::Lines && latest.contains(&b'\n')
    }

    fn drain(&mut self) -> Result<(), Errno> {
        let outcome = match &mut self.backing {
            Backing::File(file) if !self.unwritten.is_empty() => file.write(&self.unwritten),
            _ => Ok(()),
        };
        self.unwritten.clear();
        self.note(outcome)
    }

    /// Drops what has been read ahead, if the file can move back over it.
    fn give_back(&mut self) {
        if !self.unread.is_empty() {
            _ = self.move_to(SeekFrom::Current(0));
        }
    }

    pub fn flush(&mut self, console: &mut dyn Console) -> Result<Result<(), Errno>> {
        if let Backing::Printed(_) = self.backing {
            console.flush().map_err(cannot_print)?;
        }
        self.give_back();
        Ok(self.drain())
    }

    pub fn peek(&mut self, console: &mut dyn Console) -> Option<u8> {
        if self.unread.is_empty() {
            self.drain().and(self.require(self.access.read)).ok().filter(|()| !self.is_at_end)?;
            let fetched = match &mut self.backing {
                Backing::File(file) => {
                    let mut bytes = vec![0; if self.buffering == Buffering::None { 1 } else { BUFFER_SIZE }];
                    file.read(&mut bytes).map(|len| bytes.truncate(len)).map(|()| bytes)
                }
                _ => Ok(console.read()),
            };
            self.unread = self.note(fetched).ok()?.into();
            self.is_at_end = self.unread.is_empty();
        }
        self.unread.front().copied()
    }

    pub fn next(&mut self, console: &mut dyn Console) -> Option<u8> {
        self.peek(console).and_then(|_| self.unread.pop_front())
    }

    pub fn put_back(&mut self, byte: u8) -> bool {
        let is_readable = self.drain().and(self.require(self.access.read)).is_ok();
        if is_readable {
            self.unread.push_front(byte);
            self.is_at_end = false;
        }
        is_readable
    }

    fn file(&mut self) -> Result<&mut dyn File, Errno> {
        if let Backing::File(file) = &mut self.backing { Ok(&mut **file) } else { Err(Errno::SPIPE) }
    }

    pub fn position(&mut self) -> Result<i64, Errno> {
        let is_appending = self.access.append && !self.unwritten.is_empty();
        let base = self.file()?.seek(if is_appending { SeekFrom::End(0) } else { SeekFrom::Current(0) })?;
        Ok(base as i64 + self.unwritten.len() as i64 - self.unread.len() as i64)
    }

    fn move_to(&mut self, to: SeekFrom) -> Result<(), Errno> {
        let to = match to {
            SeekFrom::Current(offset) => SeekFrom::Current(offset.saturating_sub(self.unread.len() as i64)),
            _ => to,
        };
        self.drain()?;
        self.file()?.seek(to).map(|_| self.unread.clear())
    }

    pub fn seek(&mut self, to: SeekFrom) -> Result<(), Errno> {
        self.move_to(to).map(|()| self.is_at_end = false)
    }
}
