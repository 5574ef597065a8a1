//! Reads numbers from bytes, lowest bit first.

/// A position in the bits of a file. Past the end it reads zeros, so a caller checks the position once per record.
#[derive(Clone, Copy)]
pub(super) struct Bits<'a> {
    pub bytes: &'a [u8],
    pub pos: usize,
}

/// How many bits of [`Bits::peek`] are sure to be the file's.
const PEEKED: u32 = 56;

impl Bits<'_> {
    #[inline(always)]
    fn peek(&self) -> u64 {
        let start = self.pos / 8;
        let word = match self.bytes.get(start..start + 8) {
            Some(word) => u64::from_le_bytes(word.try_into().expect("these are eight bytes")),
            None => last_word(self.bytes, start),
        };
        word >> (self.pos % 8)
    }

    /// A number of `width` bits, up to 32.
    #[inline(always)]
    pub fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.pos += width as usize;
        value
    }

    /// A number in chunks of `width` bits, from 2 to 32. The highest bit of a chunk says that another follows.
    #[inline(always)]
    pub fn variable(&mut self, width: u32) -> u64 {
        let (mut word, more) = (self.peek(), 1 << (width - 1));
        let (mut value, mut shift, mut used) = (word & (more - 1), 0, width);
        while word & more != 0 {
            (word, shift) = (word >> width, shift + width - 1);
            if shift >= 64 {
                break;
            } else if used + width > PEEKED {
                self.pos += used as usize;
                (word, used) = (self.peek(), 0);
            }
            value |= (word & (more - 1)) << shift;
            used += width;
        }
        self.pos += used as usize;
        value
    }

    /// Moves on to a multiple of 32 bits.
    pub fn align(&mut self) {
        self.pos = self.pos.next_multiple_of(32);
    }
}

#[cold]
fn last_word(bytes: &[u8], start: usize) -> u64 {
    bytes.iter().skip(start).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// A signed number, whose sign is stored in its lowest bit. Negative zero stands for the lowest number.
#[inline]
pub(super) fn signed(field: u64) -> i64 {
    match (field >> 1) as i64 {
        magnitude if field & 1 == 0 => magnitude,
        0 => i64::MIN,
        magnitude => -magnitude,
    }
}
