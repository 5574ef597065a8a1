//! The formats of `scanf`.

use llathe_ir::FloatKind;

use crate::numbers::{Reader, Source, is_space};
use crate::pattern::{Length, Pattern, widen};
use crate::stdio::{EOF, INPUT};
use crate::stop::Result;
use crate::{Call, Datum, Pointer, Row, ok};

pub(super) const ROUTINES: &[Row] = &[
    ("scanf", "ip.", |c| scan(c, Source::Stream(INPUT), 0, false)),
    ("vscanf", "ipp", |c| scan(c, Source::Stream(INPUT), 0, true)),
    ("fscanf", "ipp.", |c| scan(c, Source::Stream(c.pointer(0)), 1, false)),
    ("vfscanf", "ippp", |c| scan(c, Source::Stream(c.pointer(0)), 1, true)),
    ("sscanf", "ipp.", |c| scan(c, Source::Memory(c.pointer(0)), 1, false)),
    ("vsscanf", "ippp", |c| scan(c, Source::Memory(c.pointer(0)), 1, true)),
];

/// What a conversion reads.
enum Field {
    Integer {
        radix: u32,
        size: u64,
    },
    Pointer,
    Float(FloatKind),
    Count {
        size: u64,
    },
    /// Exactly as many characters as the width says, without a terminator.
    Characters,
    Word,
    /// Characters for which this has `true`.
    Set(Vec<bool>),
}

fn scan(c: &mut Call<'_>, source: Source, index: usize, is_list: bool) -> Result<Datum> {
    let (format, arguments, word) = (c.string(index)?, c.arguments(index + 1, is_list)?, c.word());
    let (mut pattern, mut reader) = (Pattern(&format), Reader::new(c, source));
    let (mut stored, mut unnumbered) = (0, 0..);
    let at_end = |stored| ok(if stored == 0 { EOF } else { stored });
    while let Some(byte) = pattern.next() {
        let is_percent = byte == b'%' && pattern.eat("%");
        if is_space(byte) || is_percent {
            reader.take_while(&is_space)?;
        }
        if byte != b'%' || is_percent {
            if is_space(byte) || reader.take_if(&|next| next == byte)?.is_some() {
                continue;
            }
            return if reader.peek()?.is_none() { at_end(stored) } else { ok(stored) };
        }
        let start = pattern;
        let (position, is_kept, width) = (pattern.position(), !pattern.eat("*"), pattern.number());
        let (length, letter) = pattern.ending();
        let field = Field::of(letter, length, &mut pattern, reader.call);
        let field = field.ok_or_else(|| pattern.refuse(start, "scanf"))?;
        if !b"c[n".contains(&letter) {
            reader.take_while(&is_space)?;
        }
        if letter != b'n' && reader.peek()?.is_none() {
            return at_end(stored);
        }
        let slot = is_kept.then(|| position.or_else(|| unnumbered.next())).flatten();
        let to = slot.map(|slot| reader.call.guest.read_pointer(arguments.plus(slot as u64 * word))).transpose()?;
        let width = width.filter(|&width| width > 0).or((letter == b'c').then_some(1));
        reader.limit = width.map_or(u64::MAX, |width| reader.taken + u64::from(width));
        if !field.convert(&mut reader, length, to)? {
            break;
        }
        reader.limit = u64::MAX;
        stored += i32::from(is_kept && letter != b'n');
    }
    ok(stored)
}

impl Field {
    fn of(letter: u8, length: Length, pattern: &mut Pattern<'_>, c: &Call<'_>) -> Option<Self> {
        let size = length.int_size(c.target());
        Some(match letter {
            b'd' | b'u' => Self::Integer { radix: 10, size },
            b'i' => Self::Integer { radix: 0, size },
            b'o' => Self::Integer { radix: 8, size },
            b'x' | b'X' => Self::Integer { radix: 16, size },
            b'p' => Self::Pointer,
            b'n' => Self::Count { size },
            b'c' => Self::Characters,
            b's' => Self::Word,
            b'[' => Self::Set(read_set(pattern)?),
            _ if b"fega".contains(&letter.to_ascii_lowercase()) => {
                Self::Float(length.float_kind(FloatKind::Float, c.target())?)
            }
            _ => return None,
        })
    }

    /// Says whether the input matched.
    fn convert(&self, reader: &mut Reader<'_, '_>, length: Length, to: Option<Pointer>) -> Result<bool> {
        let number = match *self {
            Self::Integer { radix, size } => reader.integer(radix, 8, false)?.map(|value| (size, value as u128)),
            Self::Pointer => reader.integer(16, 8, false)?.map(|value| (reader.call.word(), value as u128)),
            Self::Float(kind) => reader.float(kind)?.map(|number| ((kind.bits() / 8).into(), number.bits)),
            Self::Count { size } => {
                reader.valid = reader.taken;
                Some((size, reader.taken.into()))
            }
            _ => return self.convert_text(reader, length, to),
        };
        // Only one character can be put back, so the start of a longer number, such as `1e`, is none.
        let Some((size, bits)) = number.filter(|_| reader.valid == reader.taken) else { return Ok(false) };
        to.map_or(Ok(()), |to| reader.call.guest.write_int(to, size, bits)).map(|()| true)
    }

    fn convert_text(&self, reader: &mut Reader<'_, '_>, length: Length, to: Option<Pointer>) -> Result<bool> {
        let mut bytes = reader.take_while(&|byte| match self {
            Self::Word => !is_space(byte),
            Self::Set(members) => members[usize::from(byte)],
            _ => true,
        })?;
        let is_string = !matches!(self, Self::Characters);
        let has_matched = if is_string { !bytes.is_empty() } else { reader.taken == reader.limit };
        bytes.extend((is_string && has_matched).then_some(0));
        let size = if length.is_wide() { reader.call.target().wide_char } else { 1 };
        if let Some(to) = to {
            for (index, byte) in (0..).zip(bytes) {
                reader.call.guest.write_int(to.plus(index * size), size, widen(byte))?;
            }
        }
        Ok(has_matched)
    }
}

/// Reads what follows a `[`. A `]` that comes first, and a `-` that comes first or last, stand for themselves.
fn read_set(pattern: &mut Pattern<'_>) -> Option<Vec<bool>> {
    let is_inverted = pattern.eat("^");
    let len = pattern.0.iter().skip(1).position(|&byte| byte == b']')? + 1;
    let (set, mut members) = (pattern.0.split_off(..len)?, vec![is_inverted; 256]);
    pattern.next();
    for (index, &byte) in set.iter().enumerate() {
        let is_range = byte == b'-' && index > 0 && index + 1 < len;
        let range = if is_range { set[index - 1]..=set[index + 1] } else { byte..=byte };
        range.for_each(|member| members[usize::from(member)] = !is_inverted);
    }
    Some(members)
}
