//! `<string.h>`.

use crate::stop::Result;
use crate::{Call, Datum, Pointer, Row, ok};

const ANY: u64 = u64::MAX;

pub(super) const ROUTINES: &[Row] = &[
    ("memcpy", "pppz", |c| c.guest.copy(c.pointer(0), c.pointer(1), c.size(2), false).and(ok(c.pointer(0)))),
    ("memmove", "pppz", |c| c.guest.copy(c.pointer(0), c.pointer(1), c.size(2), true).and(ok(c.pointer(0)))),
    ("memset", "ppiz", |c| c.guest.fill(c.pointer(0), c.int(1) as u8, c.size(2)).and(ok(c.pointer(0)))),
    ("bzero", "vpz", |c| ok(c.guest.fill(c.pointer(0), 0, c.size(1))?)),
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
    ("strtok_r", "pppp", strtok_r),
    ("strspn", "zpp", |c| ok(span(&c.string(0)?, &c.string(1)?, true))),
    ("strcspn", "zpp", |c| ok(span(&c.string(0)?, &c.string(1)?, false))),
];

fn memcmp(c: &mut Call<'_>) -> Result<Datum> {
    let (a, b) = (c.guest.read(c.pointer(0), c.size(2))?, c.guest.read(c.pointer(1), c.size(2))?);
    let (a, b) = a.into_iter().zip(b).find(|(a, b)| a != b).unwrap_or_default();
    order(a, b)
}

fn order(a: u8, b: u8) -> Result<Datum> {
    ok(Datum::Order(i32::from(a) - i32::from(b)))
}

fn memchr(c: &mut Call<'_>) -> Result<Datum> {
    for offset in 0..c.size(2) {
        let address = c.pointer(0).plus(offset);
        if c.guest.byte(address)? == c.int(1) as u8 {
            return ok(address);
        }
    }
    ok(None)
}

fn compare(c: &mut Call<'_>, most: u64, fold: fn(&u8) -> u8) -> Result<Datum> {
    for offset in 0..most {
        let (a, b) = (c.guest.byte(c.pointer(0).plus(offset))?, c.guest.byte(c.pointer(1).plus(offset))?);
        if a == 0 || fold(&a) != fold(&b) {
            return order(fold(&a), fold(&b));
        }
    }
    order(0, 0)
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
    let (token, rest) = next_token(c, start)?;
    c.library.token_rest.set(rest);
    ok(token)
}

fn strtok_r(c: &mut Call<'_>) -> Result<Datum> {
    let start = if c.pointer(0).is_null() { c.guest.read_pointer(c.pointer(2))? } else { c.pointer(0) };
    let (token, rest) = next_token(c, start)?;
    c.guest.write_pointer(c.pointer(2), rest).and(ok(token))
}

/// The first token from `start` on, and what follows it. Either may be null.
fn next_token(c: &mut Call<'_>, start: Pointer) -> Result<(Pointer, Pointer)> {
    let (separators, mut token, mut next) = (c.string(1)?, Pointer::NULL, start);
    while !start.is_null()
        && let byte @ 1.. = c.guest.byte(next)?
    {
        match (separators.contains(&byte), token.is_null()) {
            (true, false) => return c.guest.write(next, &[0]).map(|()| (token, next.plus(1))),
            (false, true) => token = next,
            _ => {}
        }
        next = next.plus(1);
    }
    Ok((token, Pointer::NULL))
}
