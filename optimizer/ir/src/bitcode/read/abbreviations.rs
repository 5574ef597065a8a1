//! Abbreviations, which say how many bits each field of a record takes.

use super::bits::Bits;
use super::error::fail;
use crate::bitcode::format::codes::stream::*;
use crate::read::Parsed;

/// Several times what LLVM uses. A literal takes no bits, so this limits the time that a short record can take.
const MAX_STEPS: u64 = 64;

/// A literal, or a number of a fixed or variable width. All three are read by the same steps, which saves a branch.
#[derive(Clone, Copy, Default)]
struct Scalar {
    literal: u64,
    width: u32,
    /// The bits that belong to the number, and the one that says that another chunk follows.
    mask: u64,
    more: u64,
}

impl Scalar {
    fn fixed(width: u64) -> Self {
        Self { width: width as u32, mask: (1 << width) - 1, ..Self::default() }
    }

    fn variable(width: u64) -> Self {
        Self { width: width as u32, more: 1 << (width - 1), ..Self::fixed(width - 1) }
    }

    #[inline(always)]
    fn read(&self, bits: &mut Bits) -> u64 {
        let first = bits.unmasked(self.width);
        first & self.mask
            | if first & self.more == 0 { self.literal } else { bits.higher_chunks(self.width, self.more) }
    }
}

#[derive(Clone, Copy)]
enum Tail {
    Array(Scalar),
    /// An array of characters of six bits.
    Name,
    Blob,
}

#[derive(Clone)]
pub(super) struct Abbreviation {
    code: Scalar,
    fields: Box<[Scalar]>,
    tail: Option<Tail>,
}

impl Abbreviation {
    /// Reads a definition.
    pub fn read(bits: &mut Bits) -> Parsed<Self> {
        let (count, mut scalars, mut tail, mut has_array) = (bits.variable(5), Vec::new(), None, false);
        if count > MAX_STEPS {
            return fail("an abbreviation is too long");
        }
        for left in (0..count).rev() {
            if bits.fixed(1) == 1 {
                scalars.push(Scalar { literal: bits.variable(8), ..Scalar::default() });
                continue;
            }
            match (bits.fixed(3), left) {
                (kind @ (FIXED | VARIABLE), _) => scalars.push(match (kind, bits.variable(5)) {
                    (_, width @ 0) | (FIXED, width @ ..=32) => Scalar::fixed(width),
                    (_, width @ 2..=32) => Scalar::variable(width),
                    (_, width) => return fail(format!("an abbreviation cannot have a field of {width} bits")),
                }),
                (ARRAY, 1) => has_array = true,
                (CHAR6, 0) if has_array => tail = Some(Tail::Name),
                (BLOB, 0) if !has_array => tail = Some(Tail::Blob),
                _ => return fail("an abbreviation is malformed"),
            }
        }
        if has_array && tail.is_none() {
            let Some(element) = scalars.pop().filter(|element| element.width > 0) else {
                return fail("the elements of an array take no bits");
            };
            tail = Some(Tail::Array(element));
        }
        let Some((&code, fields)) = scalars.split_first() else { return fail("an abbreviation has no code") };
        Ok(Self { code, fields: fields.into(), tail })
    }

    /// Reads the fields of a record and gives its code, unless it would run past the bit `end`. A blob becomes two
    /// fields: its offset and its length.
    #[inline(always)]
    pub fn expand(&self, bits: &mut Bits, end: usize, fields: &mut Vec<u64>) -> Option<u64> {
        let code = self.code.read(bits);
        fields.extend(self.fields.iter().map(|field| field.read(bits)));
        match &self.tail {
            None => {}
            Some(Tail::Array(element)) => {
                fields.extend((0..count(bits, end, element.width)?).map(|_| element.read(bits)))
            }
            Some(Tail::Name) => {
                fields.extend((0..count(bits, end, 6)?).map(|_| u64::from(CHARACTERS[bits.fixed(6) as usize])));
            }
            Some(Tail::Blob) => {
                let len = count(bits, end, 8)?;
                let start = bits.pos().next_multiple_of(32) / 8;
                fields.extend([start as u64, len as u64]);
                *bits = Bits::new(bits.bytes, 8 * (start + len.next_multiple_of(4)));
            }
        }
        Some(code)
    }
}

/// Like [`Abbreviation::expand`], for a record that has none.
#[inline(always)]
pub(super) fn unabbreviated(bits: &mut Bits, end: usize, fields: &mut Vec<u64>) -> Option<u64> {
    let code = bits.variable(6);
    fields.extend((0..count(bits, end, 6)?).map(|_| bits.variable(6)));
    Some(code)
}

/// A number of things that take at least `width` bits each, if they fit before the bit `end`.
#[inline(always)]
fn count(bits: &mut Bits, end: usize, width: u32) -> Option<usize> {
    let count = bits.variable(6);
    (count.saturating_mul(width.into()) <= end.saturating_sub(bits.pos()) as u64).then_some(count as usize)
}
