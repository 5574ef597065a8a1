//! Open streams. A file is held whole in memory, and handed to the console when it is flushed or closed.

use super::{Console, Pointer, Stream};
use crate::stop::{Result, Stop, StopKind};

// A `FILE *` is an index of the open streams, plus one.
pub(super) const STANDARD_INPUT: u32 = 1;
pub(super) const STANDARD_OUTPUT: u32 = 2;
pub(super) const STANDARD_ERROR: u32 = 3;

const MAX_FILE_SIZE: usize = 1 << 30;

#[derive(Default)]
enum Backing {
    #[default]
    Input,
    Printed(Stream),
    Path(String),
}

#[derive(Default)]
pub(super) struct File {
    backing: Backing,
    bytes: Vec<u8>,
    pub position: usize,
    pub is_at_end: bool,
    is_writable: bool,
    appends: bool,
    is_dirty: bool,
}

pub(super) struct Files(Vec<Option<File>>);

impl Default for Files {
    fn default() -> Self {
        let backings = [Backing::Input, Backing::Printed(Stream::Output), Backing::Printed(Stream::Error)];
        Self(backings.map(|backing| Some(File { backing, ..File::default() })).into())
    }
}

impl Files {
    pub fn get(&mut self, handle: Pointer) -> Result<&mut File> {
        let slot = usize::try_from(handle.address.wrapping_sub(1)).ok().and_then(|index| self.0.get_mut(index));
        slot.and_then(Option::as_mut).ok_or_else(|| Stop::undefined("a use of a stream that is not open"))
    }

    pub fn open(&mut self, path: String, mode: &[u8], console: &mut dyn Console) -> Option<Pointer> {
        let bytes = match mode.first()? {
            b'r' => console.load(&path)?,
            b'a' => console.load(&path).unwrap_or_default(),
            b'w' => Vec::new(),
            _ => return None,
        };
        if mode[0] != b'r' && !console.save(&path, &bytes) {
            return None;
        }
        let (is_writable, appends) = (mode[0] != b'r' || mode.contains(&b'+'), mode[0] == b'a');
        self.0.push(Some(File { backing: Backing::Path(path), bytes, is_writable, appends, ..File::default() }));
        Some(Pointer::at(self.0.len() as u64))
    }

    pub fn close(&mut self, handle: Pointer, console: &mut dyn Console) -> Result<bool> {
        let is_saved = self.get(handle)?.flush(console);
        self.0[handle.address as usize - 1] = None;
        Ok(is_saved)
    }

    pub fn flush_all(&mut self, console: &mut dyn Console) {
        self.0.iter_mut().flatten().for_each(|file| _ = file.flush(console));
    }
}

impl File {
    /// Says whether the stream took the bytes.
    pub fn write(&mut self, bytes: &[u8], console: &mut dyn Console) -> Result<bool> {
        if let Backing::Printed(stream) = self.backing {
            let failed = |error| Stop::new(StopKind::Trap, format!("cannot write the program's output: {error}"));
            return console.write(stream, bytes).map(|()| true).map_err(failed);
        }
        let start = if self.appends { self.bytes.len() } else { self.position };
        let end = start.saturating_add(bytes.len());
        if !self.is_writable || end > MAX_FILE_SIZE {
            return Ok(false);
        }
        self.bytes.resize(end.max(self.bytes.len()), 0);
        self.bytes[start..end].copy_from_slice(bytes);
        (self.position, self.is_dirty) = (end, true);
        Ok(true)
    }

    pub fn peek(&mut self, console: &mut dyn Console) -> Option<u8> {
        if matches!(self.backing, Backing::Input) && self.position == self.bytes.len() && !self.is_at_end {
            (self.bytes, self.position) = (console.read(), 0);
        }
        self.is_at_end = self.position >= self.bytes.len();
        self.bytes.get(self.position).copied()
    }

    pub fn next(&mut self, console: &mut dyn Console) -> Option<u8> {
        self.peek(console).inspect(|_| self.position += 1)
    }

    pub fn put_back(&mut self, byte: u8) {
        match self.position.checked_sub(1).filter(|&last| last < self.bytes.len()) {
            Some(last) => (self.position, self.bytes[last]) = (last, byte),
            None => self.bytes.insert(self.position.min(self.bytes.len()), byte),
        }
        self.is_at_end = false;
    }

    /// `origin` is `SEEK_SET`, `SEEK_CUR` or `SEEK_END`.
    pub fn seek(&mut self, offset: i64, origin: i32) -> Option<()> {
        let base = *[0, self.position, self.bytes.len()].get(origin as usize)?;
        let position = usize::try_from((base as i64).checked_add(offset)?).ok()?;
        matches!(self.backing, Backing::Path(_)).then(|| (self.position, self.is_at_end) = (position, false))
    }

    pub fn flush(&mut self, console: &mut dyn Console) -> bool {
        match &self.backing {
            Backing::Path(path) if std::mem::take(&mut self.is_dirty) => console.save(path, &self.bytes),
            _ => true,
        }
    }
}
