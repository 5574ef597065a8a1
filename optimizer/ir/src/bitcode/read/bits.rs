//! Reads numbers from bytes, lowest bit first.

/// A position in the bits of a file. Past the end it reads zeros, so a caller checks the position once per record.
#[derive(Clone, Copy)]
pub(super) struct Bits<'a> {
    pub bytes: &'a [u8],
    /// The next `left` bits, and the position after them.
    word: u64,
    left: u32,
    end: usize,
}

/// How many bits of an unaligned load are sure to be the file's.
const LOADED: u32 = 56;

impl<'a> Bits<'a> {
    #[inline(always)]
    pub fn new(bytes: &'a [u8], pos: usize) -> Self {
        let start = pos / 8;
        let word = bytes.get(start..start + 8).and_then(<[u8]>::first_chunk);
        let word = word.map_or_else(|| last_word(bytes, start), |&word| u64::from_le_bytes(word));
        Self { bytes, word: word >> (pos % 8), left: LOADED, end: pos + LOADED as usize }
    }

    #[inline(always)]
    pub fn pos(&self) -> usize {
        self.end - self.left as usize
    }

    /// Moves on by `width` bits, up to 32. They are the lowest of the result, which has others above them.
    #[inline(always)]
    pub fn unmasked(&mut self, width: u32) -> u64 {
        if self.left < width {
            *self = Self::new(self.bytes, self.pos());
        }
        let word = self.word;
        (self.word, self.left) = (word >> width, self.left - width);
        word
    }

    /// A number of `width` bits, up to 32.
    #[inline(always)]
    pub fn fixed(&mut self, width: u32) -> u64 {
        self.unmasked(width) & ((1 << width) - 1)
    }

    /// A number in chunks of `width` bits, from 2 to 32. The highest bit of a chunk says that another follows.
    #[inline(always)]
    pub fn variable(&mut self, width: u32) -> u64 {
        let (first, more) = (self.unmasked(width), 1 << (width - 1));
        let low = first & (more - 1);
        if first & more == 0 { low } else { low | self.higher_chunks(width, more) }
    }

    /// All chunks of a number but the first. `more` is the highest bit of a chunk.
    #[inline(always)]
    pub fn higher_chunks(&mut self, width: u32, more: u64) -> u64 {
        let (mut value, mut shift) = (0, width - 1);
        loop {
            let chunk = self.unmasked(width);
            value |= (chunk & (more - 1)) << shift;
            shift += width - 1;
            if chunk & more == 0 || shift >= 64 {
                return value;
            }
        }
    }

    /// Moves on to a multiple of 32 bits, and then by `words` of that size.
    pub fn align(&mut self, words: usize) {
        *self = Self::new(self.bytes, self.pos().next_multiple_of(32) + 32 * words);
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
