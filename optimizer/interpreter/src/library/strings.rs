//! `<string.h>`.

use std::cmp::Ordering;

use super::{Call, Datum, Pointer, Row, ok};
use crate::stop::Result;

const ANY: u64 = u64::MAX;

pub(super) const ROUTINES: &[Row] = &[
    ("memcpy", "pppz", |c| c.guest.copy(c.pointer(0), c.pointer(1), c.size(2), false).and(ok(c.pointer(0)))),
    ("memmove", "pppz", |c| c.guest.copy(c.pointer(0), c.pointer(1), c.size(2), true).and(ok(c.pointer(0)))),
    ("memset", "ppiz", |c| c.guest.fill(c.pointer(0), c.int(1) as u8, c.size(2)).and(ok(c.pointer(0)))),
    ("memcmp", "ippz", memcmp),
    ("bcmp", "ippz", memcmp),
    ("memchr", "ppiz", memchr),
    ("strlen", "zp", |c| ok(c.string(0)?.len())),
    ("strnlen", "zpz", |c| ok(c.guest.string_within(c.pointer(0), c.size(1))?.len())),
    ("strcmp", "ipp", |c| compare(c, ANY, |byte| *byte)),
    ("strcoll", "ipp", |c| compare(c, ANY, |byte| *byte)),
    ("strncmp", "ippz", |c| compare(c, c.size(2), |byte| *byte)),
    ("strcasecmp", "ipp", |c| compare(c, ANY, u8::to_ascii_lowercase)),
    ("strncasecmp", "ippz", |c| compare(c, c.size(2), u8::to_ascii_lowercase)),
    ("strcpy", "ppp", |c| copy(c, c.pointer(0), ANY).and(ok(c.pointer(0)))),
    ("stpcpy", "ppp", |c| ok(copy(c, c.pointer(0), ANY)?)),
    ("strncpy", "pppz", strncpy),
    ("strcat", "ppp", |c| append(c, ANY)),
    ("strncat", "pppz", |c| append(c, c.size(2))),
    ("strdup", "pp", |c| duplicate(c, ANY)),
    ("strndup", "ppz", |c| duplicate(c, c.size(1))),
    ("strchr", "ppi", |c| find_byte(c, |text, byte| text.iter().position(|&it| it == byte))),
    ("strrchr", "ppi", |c| find_byte(c, |text, byte| text.iter().rposition(|&it| it == byte))),
    ("strstr", "ppp", |c| find(c, |text, part| (0..=text.len()).find(|&at| text[at..].starts_with(part)))),
    ("strpbrk", "ppp", |c| find(c, |text, set| text.iter().position(|byte| set.contains(byte)))),
    ("strspn", "zpp", |c| ok(span(&c.string(0)?, &c.string(1)?, true))),
    ("strcspn", "zpp", |c| ok(span(&c.string(0)?, &c.string(1)?, false))),
];

fn memcmp(c: &mut Call<'_>) -> Result<Datum> {
    ok(c.guest.read(c.pointer(0), c.size(2))?.cmp(&c.guest.read(c.pointer(1), c.size(2))?))
}

fn memchr(c: &mut Call<'_>) -> Result<Datum> {
    for offset in 0..c.size(2) {
        let place = c.pointer(0).plus(offset);
        if c.guest.byte(place)? == c.int(1) as u8 {
            return ok(place);
        }
    }
    ok(None)
}

fn compare(c: &mut Call<'_>, most: u64, fold: fn(&u8) -> u8) -> Result<Datum> {
    for offset in 0..most {
        let (a, b) = (c.guest.byte(c.pointer(0).plus(offset))?, c.guest.byte(c.pointer(1).plus(offset))?);
        if a == 0 || fold(&a) != fold(&b) {
            return ok(fold(&a).cmp(&fold(&b)));
        }
    }
    ok(Ordering::Equal)
}

/// Copies the second argument, and gives where its terminator went.
fn copy(c: &mut Call<'_>, to: Pointer, most: u64) -> Result<Pointer> {
    let text = c.guest.string_within(c.pointer(1), most)?;
    c.guest.write_string(to, &text)?;
    Ok(to.plus(text.len() as u64))
}

fn strncpy(c: &mut Call<'_>) -> Result<Datum> {
    let text = c.guest.string_within(c.pointer(1), c.size(2))?;
    c.guest.fill(c.pointer(0), 0, c.size(2))?;
    c.guest.write(c.pointer(0), &text).and(ok(c.pointer(0)))
}

fn append(c: &mut Call<'_>, most: u64) -> Result<Datum> {
    let len = c.string(0)?.len() as u64;
    copy(c, c.pointer(0).plus(len), most).and(ok(c.pointer(0)))
}

fn duplicate(c: &mut Call<'_>, most: u64) -> Result<Datum> {
    let text = c.guest.string_within(c.pointer(0), most)?;
    let block = c.guest.allocate_or_stop(text.len() as u64 + 1)?;
    c.guest.write_string(block, &text).and(ok(block))
}

fn find_byte(c: &mut Call<'_>, search: fn(&[u8], u8) -> Option<usize>) -> Result<Datum> {
    let mut text = c.string(0)?;
    text.push(0);
    ok(search(&text, c.int(1) as u8).map(|at| c.pointer(0).plus(at as u64)))
}

fn find(c: &mut Call<'_>, search: fn(&[u8], &[u8]) -> Option<usize>) -> Result<Datum> {
    ok(search(&c.string(0)?, &c.string(1)?).map(|at| c.pointer(0).plus(at as u64)))
}

fn span(text: &[u8], set: &[u8], is_member: bool) -> usize {
    text.iter().take_while(|byte| set.contains(byte) == is_member).count()
}

pub(super) fn strtok(c: &mut Call<'_>) -> Result<Datum> {
    let start = if c.pointer(0).is_null() { c.library.token_rest.get() } else { c.pointer(0) };
    if start.is_null() {
        return ok(None);
    }
    let (text, separators) = (c.guest.string(start)?, c.string(1)?);
    let first = span(&text, &separators, true);
    let end = first + span(&text[first..], &separators, false);
    c.library.token_rest.set(if end < text.len() { start.plus(end as u64 + 1) } else { Pointer::NULL });
    c.guest.write(start.plus(end as u64), &[0])?;
    ok((first < end).then(|| start.plus(first as u64)))
}
