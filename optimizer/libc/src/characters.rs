//! `<ctype.h>`.

use crate::stop::Result;
use crate::{Call, Datum, Row, ok};

pub(super) const ROUTINES: &[Row] = &[
    ("isupper", "ii", |c| is_of_class(c, 0)),
    ("islower", "ii", |c| is_of_class(c, 1)),
    ("isalpha", "ii", |c| is_of_class(c, 2)),
    ("isdigit", "ii", |c| is_of_class(c, 3)),
    ("isxdigit", "ii", |c| is_of_class(c, 4)),
    ("isspace", "ii", |c| is_of_class(c, 5)),
    ("isprint", "ii", |c| is_of_class(c, 6)),
    ("isgraph", "ii", |c| is_of_class(c, 7)),
    ("isblank", "ii", |c| is_of_class(c, 8)),
    ("iscntrl", "ii", |c| is_of_class(c, 9)),
    ("ispunct", "ii", |c| is_of_class(c, 10)),
    ("isalnum", "ii", |c| is_of_class(c, 11)),
    ("tolower", "ii", |c| ok(lower(c.int(0)))),
    ("toupper", "ii", |c| ok(upper(c.int(0)))),
    ("isascii", "ii", |c| ok((0..128).contains(&c.int(0)))),
    ("toascii", "ii", |c| ok(c.int(0) & 127)),
];

/// What glibc's header makes of the functions.
pub(super) const TABLE_ROUTINES: &[Row] = &[
    ("__ctype_b_loc", "p", |c| character_table(c, 0, 2, |code| (classes(code) as u16).to_be().into())),
    ("__ctype_tolower_loc", "p", |c| character_table(c, 1, 4, lower)),
    ("__ctype_toupper_loc", "p", |c| character_table(c, 2, 4, upper)),
];

/// A bit for each class of a character, in glibc's order.
fn classes(code: i32) -> u32 {
    let Ok(byte) = u8::try_from(code) else { return 0 };
    let classes = [
        byte.is_ascii_uppercase(),
        byte.is_ascii_lowercase(),
        byte.is_ascii_alphabetic(),
        byte.is_ascii_digit(),
        byte.is_ascii_hexdigit(),
        matches!(byte, b'\t'..=b'\r' | b' '),
        matches!(byte, b' '..=b'~'),
        byte.is_ascii_graphic(),
        matches!(byte, b'\t' | b' '),
        byte.is_ascii_control(),
        byte.is_ascii_punctuation(),
        byte.is_ascii_alphanumeric(),
    ];
    classes.iter().rev().fold(0, |bits, &is_member| bits << 1 | u32::from(is_member))
}

fn is_of_class(c: &mut Call<'_>, class: u32) -> Result<Datum> {
    ok(classes(c.int(0)) >> class & 1 == 1)
}

fn lower(code: i32) -> i32 {
    u8::try_from(code).map_or(code, |byte| byte.to_ascii_lowercase().into())
}

fn upper(code: i32) -> i32 {
    u8::try_from(code).map_or(code, |byte| byte.to_ascii_uppercase().into())
}

/// Where the pointer to a table is, which a character from -128 to 255 indexes.
fn character_table(c: &mut Call<'_>, index: usize, size: u64, entry: fn(i32) -> i32) -> Result<Datum> {
    let known = &c.library.character_tables[index];
    if known.get().is_none() {
        let holder = c.guest.allocate_or_stop(8 + 384 * size)?;
        for (index, code) in (0..).zip(-128..256) {
            c.guest.write_int(holder.plus(8 + index * size), size, entry(code) as u128)?;
        }
        c.guest.write_pointer(holder, holder.plus(8 + 128 * size))?;
        known.set(Some(holder));
    }
    ok(known.get())
}
