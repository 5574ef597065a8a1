//! The part of `<stdio.h>` that reads and writes, but for `scanf`.

use crate::files::{Open, STANDARD_ERROR, STANDARD_INPUT, STANDARD_OUTPUT};
use crate::format::format;
use crate::stop::Result;
use crate::{Call, Console, Datum, Errno, Pointer, Row, allocator, ok};

pub(super) const EOF: i32 = -1;
pub(super) const INPUT: Pointer = Pointer::at(STANDARD_INPUT as u64);
pub(super) const OUTPUT: Pointer = Pointer::at(STANDARD_OUTPUT as u64);
pub(super) const ERROR: Pointer = Pointer::at(STANDARD_ERROR as u64);

pub(super) const ROUTINES: &[Row] = &[
    ("printf", "ip.", |c| print(c, OUTPUT, 0, false)),
    ("vprintf", "ipp", |c| print(c, OUTPUT, 0, true)),
    ("fprintf", "ipp.", |c| print(c, c.pointer(0), 1, false)),
    ("vfprintf", "ippp", |c| print(c, c.pointer(0), 1, true)),
    ("sprintf", "ipp.", |c| print_to_string(c, u64::MAX, 1, false)),
    ("vsprintf", "ippp", |c| print_to_string(c, u64::MAX, 1, true)),
    ("snprintf", "ipzp.", |c| print_to_string(c, c.size(1), 2, false)),
    ("vsnprintf", "ipzpp", |c| print_to_string(c, c.size(1), 2, true)),
    ("puts", "ip", |c| put_string(c, OUTPUT, b"\n")),
    ("fputs", "ipp", |c| put_string(c, c.pointer(1), b"")),
    ("putchar", "ii", |c| put_byte(c, OUTPUT)),
    ("putc", "iip", |c| put_byte(c, c.pointer(1))),
    ("fputc", "iip", |c| put_byte(c, c.pointer(1))),
    ("fwrite", "zpzzp", fwrite),
    ("getchar", "i", |c| get_byte(c, INPUT)),
    ("getc", "ip", |c| get_byte(c, c.pointer(0))),
    ("fgetc", "ip", |c| get_byte(c, c.pointer(0))),
    ("ungetc", "iip", ungetc),
    ("fgets", "ppip", fgets),
    ("getline", "zppp", |c| get_line(c, b'\n', c.pointer(2))),
    ("getdelim", "zppip", |c| get_line(c, c.int(2) as u8, c.pointer(3))),
    ("fread", "zpzzp", fread),
];

/// Sets `errno` if the work meets an error.
pub(super) fn on_file<T>(
    c: &mut Call<'_>,
    handle: Pointer,
    work: impl FnOnce(&mut Open, &mut dyn Console) -> T,
) -> Result<T> {
    let mut files = c.library.files.borrow_mut();
    let file = files.get(handle)?;
    let result = work(file, c.guest.console());
    // WASI's library leaves `errno` alone when a stream is used against its mode.
    match file.error.take().filter(|&error| error != Errno::BADF || !c.target().is_wasi()) {
        Some(error) => c.set_errno(error).map(|()| result),
        None => Ok(result),
    }
}

pub(super) fn write(c: &mut Call<'_>, handle: Pointer, bytes: &[u8]) -> Result<bool> {
    on_file(c, handle, |file, console| file.write(bytes, console))?
}

/// The text for the format at `index`, as far as it could be made, and what `printf` returns for it.
fn formatted(c: &mut Call<'_>, index: usize, is_list: bool) -> Result<(Vec<u8>, Datum)> {
    let (pattern, arguments, mut text) = (c.string(index)?, c.arguments(index + 1, is_list)?, Vec::new());
    let result = match format(c, &pattern, arguments, &mut text)? {
        Ok(()) => text.len().into(),
        Err(error) => c.fail(error, EOF)?,
    };
    Ok((text, result))
}

fn print(c: &mut Call<'_>, handle: Pointer, index: usize, is_list: bool) -> Result<Datum> {
    let (text, result) = formatted(c, index, is_list)?;
    if write(c, handle, &text)? { Ok(result) } else { ok(EOF) }
}

fn print_to_string(c: &mut Call<'_>, room: u64, index: usize, is_list: bool) -> Result<Datum> {
    let (text, result) = formatted(c, index, is_list)?;
    if let Some(most) = room.checked_sub(1) {
        c.guest.write_string(c.pointer(0), &text[..most.min(text.len() as u64) as usize])?;
    }
    Ok(result)
}

fn put_string(c: &mut Call<'_>, handle: Pointer, ending: &[u8]) -> Result<Datum> {
    let text = [&c.string(0)?, ending].concat();
    ok(if write(c, handle, &text)? || text.is_empty() { 0 } else { EOF })
}

fn put_byte(c: &mut Call<'_>, handle: Pointer) -> Result<Datum> {
    let byte = c.int(0) as u8;
    ok(if write(c, handle, &[byte])? { byte.into() } else { EOF })
}

fn fwrite(c: &mut Call<'_>) -> Result<Datum> {
    let bytes = c.guest.read(c.pointer(0), c.size(1).saturating_mul(c.size(2)))?;
    ok(if !bytes.is_empty() && write(c, c.pointer(3), &bytes)? { c.size(2) } else { 0 })
}

fn get_byte(c: &mut Call<'_>, handle: Pointer) -> Result<Datum> {
    ok(on_file(c, handle, |file, console| file.next(console))?.map_or(EOF, i32::from))
}

fn ungetc(c: &mut Call<'_>) -> Result<Datum> {
    let byte = c.int(0) as u8;
    ok(if c.int(0) != EOF && on_file(c, c.pointer(1), |file, _| file.put_back(byte))? { byte.into() } else { EOF })
}

/// At most `most` bytes, up to and with `last`.
fn read(c: &mut Call<'_>, handle: Pointer, most: u64, last: Option<u8>) -> Result<Vec<u8>> {
    on_file(c, handle, |file, console| {
        let mut bytes = Vec::new();
        while (bytes.len() as u64) < most
            && (last.is_none() || bytes.last() != last.as_ref())
            && let Some(byte) = file.next(console)
        {
            bytes.push(byte);
        }
        bytes
    })
}

fn fgets(c: &mut Call<'_>) -> Result<Datum> {
    let line = read(c, c.pointer(2), c.int(1).max(1) as u64 - 1, Some(b'\n'))?;
    if line.is_empty() && c.int(1) != 1 {
        return ok(None);
    }
    c.guest.write_string(c.pointer(0), &line).and(ok(c.pointer(0)))
}

fn get_line(c: &mut Call<'_>, last: u8, handle: Pointer) -> Result<Datum> {
    let line = read(c, handle, u64::MAX, Some(last))?;
    if line.is_empty() {
        return ok(EOF);
    }
    let (mut block, needed) = (c.guest.read_pointer(c.pointer(0))?, line.len() as u64 + 1);
    if block.is_null() || c.guest.read_int(c.pointer(1), c.word())? < needed.into() {
        let Some(larger) = allocator::reallocate(c, block, needed)? else { return ok(EOF) };
        c.guest.write_pointer(c.pointer(0), larger)?;
        c.guest.write_int(c.pointer(1), c.word(), needed.into())?;
        block = larger;
    }
    c.guest.write_string(block, &line).and(ok(line.len()))
}

fn fread(c: &mut Call<'_>) -> Result<Datum> {
    let bytes = read(c, c.pointer(3), c.size(1).saturating_mul(c.size(2)), None)?;
    c.guest.write(c.pointer(0), &bytes).and(ok(bytes.len() as u64 / c.size(1).max(1)))
}
