//! The part of `<stdio.h>` that opens, closes and positions streams.

use std::io::SeekFrom;

use llathe_ir::link::Platform;

use crate::files::{Buffering, cannot_print, handle_of};
use crate::stdio::on_file;
use crate::stop::{Result, Stop};
use crate::{Access, Call, Datum, Errno, Pointer, Row, ok};

pub(super) const ROUTINES: &[Row] = &[
    ("fopen", "ppp", |c| open(c, None)),
    ("freopen", "pppp", reopen),
    ("fclose", "ip", close),
    ("fflush", "ip", flush),
    ("remove", "ip", remove),
    ("rename", "ipp", rename),
    ("feof", "ip", |c| ok(on_file(c, c.pointer(0), |file, _| file.is_at_end)?)),
    ("ferror", "ip", |c| ok(on_file(c, c.pointer(0), |file, _| file.has_failed)?)),
    ("clearerr", "vp", |c| ok(on_file(c, c.pointer(0), |file, _| (file.is_at_end, file.has_failed) = (false, false))?)),
    ("ftell", "zp", |c| tell(c, c.target().long)),
    ("ftello", "zp", |c| tell(c, 8)),
    ("fseek", "ipzi", |c| seek(c, c.long(1), c.int(2))),
    ("fseeko", "ipzi", |c| seek(c, c.long(1), c.int(2))),
    ("rewind", "vp", |c| seek(c, 0, 0).and_then(|_| ok(on_file(c, c.pointer(0), |file, _| file.has_failed = false)?))),
    ("fgetpos", "ipp", get_position),
    ("fsetpos", "ipp", |c| c.guest.read_int(c.pointer(1), 8).and_then(|offset| seek(c, offset as i64, 0))),
    ("setvbuf", "ippiz", setvbuf),
    ("setbuf", "vpp", |c| buffer(c, if c.pointer(1).is_null() { Buffering::None } else { Buffering::Full })),
    // What Windows makes of `stdin`, `stdout` and `stderr`.
    ("__acrt_iob_func", "pi", |c| ok(handle_of(c.int(0) as usize))),
];

/// A name that is not UTF-8 must not be taken for another.
fn path(c: &mut Call<'_>, index: usize) -> Result<Result<String, Errno>> {
    Ok(String::from_utf8(c.string(index)?).map_err(|_| Errno::ILSEQ))
}

fn open(c: &mut Call<'_>, handle: Option<Pointer>) -> Result<Datum> {
    let (path, mode) = (path(c, 0)?, c.string(1)?);
    let Some(&letter @ (b'r' | b'w' | b'a')) = mode.first() else { return c.fail(Errno::INVAL, None) };
    let (is_both, create) = (mode.contains(&b'+'), letter != b'r');
    let access = Access {
        read: is_both || !create,
        write: is_both || create,
        append: letter == b'a',
        truncate: letter == b'w',
        create,
        exclusive: create && mode.contains(&b'x'),
    };
    match path.and_then(|path| c.guest.console().open(&path, access)) {
        Ok(mut file) => {
            if access.append && !access.read && !c.target().is_wasi() {
                // There `ftell` gives the size at once. A pipe has no end to move to.
                _ = file.seek(SeekFrom::End(0));
            }
            ok(c.library.files.borrow_mut().add(file, access, handle)?)
        }
        Err(error) => c.fail(error, None),
    }
}

fn reopen(c: &mut Call<'_>) -> Result<Datum> {
    if c.pointer(0).is_null() {
        return Err(Stop::refused("`freopen` without a path"));
    }
    // C says to go on after a failure.
    _ = c.library.files.borrow_mut().close(c.pointer(2), c.guest.console())?;
    open(c, Some(c.pointer(2)))
}

fn close(c: &mut Call<'_>) -> Result<Datum> {
    let outcome = c.library.files.borrow_mut().close(c.pointer(0), c.guest.console())?;
    c.status(outcome)
}

fn flush(c: &mut Call<'_>) -> Result<Datum> {
    let outcome = if c.pointer(0).is_null() {
        c.guest.console().flush().map_err(cannot_print)?;
        c.library.files.borrow_mut().drain_all()
    } else {
        on_file(c, c.pointer(0), |file, console| file.flush(console))??
    };
    c.status(outcome)
}

fn remove(c: &mut Call<'_>) -> Result<Datum> {
    let outcome = path(c, 0)?.and_then(|path| c.guest.console().remove(&path));
    c.status(outcome)
}

fn rename(c: &mut Call<'_>) -> Result<Datum> {
    let (from, to) = (path(c, 0)?, path(c, 1)?);
    let outcome = from.and_then(|from| c.guest.console().rename(&from, &to?));
    c.status(outcome)
}

/// The result has `size` bytes.
fn tell(c: &mut Call<'_>, size: u64) -> Result<Datum> {
    match on_file(c, c.pointer(0), |file, _| file.position())? {
        Ok(position) if position >> (8 * size - 1) <= 0 => ok(position),
        outcome => c.fail(outcome.err().unwrap_or(Errno::OVERFLOW), -1),
    }
}

fn get_position(c: &mut Call<'_>) -> Result<Datum> {
    match on_file(c, c.pointer(0), |file, _| file.position())? {
        Ok(position) => ok(c.guest.write_int(c.pointer(1), 8, position as u128)?),
        Err(error) => c.fail(error, -1),
    }
}

fn seek(c: &mut Call<'_>, offset: i64, origin: i32) -> Result<Datum> {
    let to = match (origin, u64::try_from(offset)) {
        (0, Ok(offset)) => SeekFrom::Start(offset),
        (1, _) => SeekFrom::Current(offset),
        (2, _) => SeekFrom::End(offset),
        _ => return c.fail(Errno::INVAL, -1),
    };
    let outcome = on_file(c, c.pointer(0), |file, _| file.seek(to))?;
    c.status(outcome)
}

fn setvbuf(c: &mut Call<'_>) -> Result<Datum> {
    match (c.int(2), c.target().platform == Platform::Windows) {
        (0, _) => buffer(c, Buffering::Full),
        (1, false) | (64, true) => buffer(c, Buffering::Lines),
        (2, false) | (4, true) => buffer(c, Buffering::None),
        _ => ok(-1),
    }
}

/// The stream keeps its own buffer, as C allows.
fn buffer(c: &mut Call<'_>, buffering: Buffering) -> Result<Datum> {
    ok(on_file(c, c.pointer(0), |file, _| file.buffering = buffering)?)
}
