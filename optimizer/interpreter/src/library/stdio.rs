//! `<stdio.h>`, but for `scanf`.

use super::files::{File, STANDARD_ERROR, STANDARD_INPUT, STANDARD_OUTPUT};
use super::format::format;
use super::{Call, Console, Datum, Pointer, Row, ok};
use crate::stop::Result;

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
    ("perror", "vp", |c| put_string(c, ERROR, b": failed\n")),
    ("putchar", "ii", |c| put_byte(c, OUTPUT)),
    ("putc", "iip", |c| put_byte(c, c.pointer(1))),
    ("fputc", "iip", |c| put_byte(c, c.pointer(1))),
    ("fwrite", "zpzzp", fwrite),
    ("getchar", "i", |c| get_byte(c, INPUT)),
    ("getc", "ip", |c| get_byte(c, c.pointer(0))),
    ("fgetc", "ip", |c| get_byte(c, c.pointer(0))),
    ("ungetc", "iip", ungetc),
    ("fgets", "ppip", fgets),
    ("fread", "zpzzp", fread),
    ("fopen", "ppp", fopen),
    ("fclose", "ip", |c| status(c.library.files.borrow_mut().close(c.pointer(0), c.guest.console())?)),
    ("fflush", "ip", fflush),
    ("feof", "ip", |c| ok(on_file(c, c.pointer(0), |file, _| file.is_at_end)?)),
    ("clearerr", "vp", |c| ok(on_file(c, c.pointer(0), |file, _| file.is_at_end = false)?)),
    ("ftell", "zp", |c| ok(on_file(c, c.pointer(0), |file, _| file.position)?)),
    ("fseek", "ipzi", |c| seek(c, c.long(1), c.int(2))),
    ("rewind", "vp", |c| seek(c, 0, 0)),
    // The console does the buffering, and a read never fails.
    ("setvbuf", "ippiz", |_| ok(0)),
    ("setbuf", "vpp", |_| ok(())),
    ("ferror", "ip", |_| ok(0)),
];

pub(super) fn on_file<T>(
    c: &mut Call<'_>,
    handle: Pointer,
    work: impl FnOnce(&mut File, &mut dyn Console) -> T,
) -> Result<T> {
    Ok(work(c.library.files.borrow_mut().get(handle)?, c.guest.console()))
}

pub(super) fn write(c: &mut Call<'_>, handle: Pointer, bytes: &[u8]) -> Result<bool> {
    on_file(c, handle, |file, console| file.write(bytes, console))?
}

fn status(succeeded: bool) -> Result<Datum> {
    ok(if succeeded { 0 } else { EOF })
}

/// The text for the format at `index` and what follows it, which may be a `va_list`.
fn formatted(c: &mut Call<'_>, index: usize, is_list: bool) -> Result<Vec<u8>> {
    let (pattern, rest) = (c.string(index)?, c.pointer(index + 1));
    let arguments = if is_list { c.guest.arguments_of(rest)? } else { rest };
    format(c.guest, &pattern, arguments)
}

fn print(c: &mut Call<'_>, handle: Pointer, index: usize, is_list: bool) -> Result<Datum> {
    let text = formatted(c, index, is_list)?;
    if write(c, handle, &text)? { ok(text.len()) } else { ok(EOF) }
}

fn print_to_string(c: &mut Call<'_>, room: u64, index: usize, is_list: bool) -> Result<Datum> {
    let text = formatted(c, index, is_list)?;
    if let Some(most) = room.checked_sub(1) {
        c.guest.write_string(c.pointer(0), &text[..most.min(text.len() as u64) as usize])?;
    }
    ok(text.len())
}

fn put_string(c: &mut Call<'_>, handle: Pointer, ending: &[u8]) -> Result<Datum> {
    let text = [&c.string(0)?, ending].concat();
    status(write(c, handle, &text)?)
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
    let byte = c.int(0);
    if byte != EOF {
        on_file(c, c.pointer(1), |file, _| file.put_back(byte as u8))?;
    }
    ok(byte)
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
    if line.is_empty() { ok(None) } else { c.guest.write_string(c.pointer(0), &line).and(ok(c.pointer(0))) }
}

fn fread(c: &mut Call<'_>) -> Result<Datum> {
    let bytes = read(c, c.pointer(3), c.size(1).saturating_mul(c.size(2)), None)?;
    c.guest.write(c.pointer(0), &bytes).and(ok(bytes.len() as u64 / c.size(1).max(1)))
}

fn fopen(c: &mut Call<'_>) -> Result<Datum> {
    let (path, mode) = (String::from_utf8_lossy(&c.string(0)?).into_owned(), c.string(1)?);
    ok(c.library.files.borrow_mut().open(path, &mode, c.guest.console()))
}

fn fflush(c: &mut Call<'_>) -> Result<Datum> {
    if c.pointer(0).is_null() {
        c.library.files.borrow_mut().flush_all(c.guest.console());
        return ok(0);
    }
    status(on_file(c, c.pointer(0), |file, console| file.flush(console))?)
}

fn seek(c: &mut Call<'_>, offset: i64, origin: i32) -> Result<Datum> {
    status(on_file(c, c.pointer(0), |file, _| file.seek(offset, origin))?.is_some())
}
