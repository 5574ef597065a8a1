//! Integers of any fixed width, with two's complement arithmetic.
//!
//! Values of up to 128 bits are stored inline and computed with native operations. Wider ones live on the heap and use
//! the schoolbook algorithms of `words`.

mod arithmetic;
mod bits;
mod digits;
#[cfg(test)]
mod tests;
mod words;

/// An integer of a fixed width in bits. It has no sign of its own: each operation says how it reads the bits.
///
/// The operands of an operation must have the same width. The operators (`&a + &b`, `!&a`, ...) wrap around.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ApInt(Repr);

/// Little-endian words, with all bits above the width clear so that equal values have equal words.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Inline { width: u32, words: [u64; 2] },
    Heap { width: u32, words: Box<[u64]> },
}

const INLINE_BITS: u32 = 128;

fn word_count(width: u32) -> usize {
    width.div_ceil(64) as usize
}

impl ApInt {
    /// The greatest width of an LLVM integer type.
    pub const MAX_WIDTH: u32 = 1 << 23;

    /// The low `width` bits of `value`, extended with zeros.
    #[inline]
    pub fn from_u128(width: u32, value: u128) -> Self {
        debug_assert!(width > 0, "an integer has at least one bit");
        if width > INLINE_BITS {
            return Self::from_words(width, &[value as u64, (value >> 64) as u64]);
        }
        let value = value & (u128::MAX >> (INLINE_BITS - width));
        Self(Repr::Inline { width, words: [value as u64, (value >> 64) as u64] })
    }

    /// The low `width` bits of `value`, extended with its sign.
    #[inline]
    pub fn from_i128(width: u32, value: i128) -> Self {
        let low = Self::from_u128(width.min(INLINE_BITS), value as u128);
        if width > INLINE_BITS { low.sext(width) } else { low }
    }

    /// The low `width` bits of `value`, extended with zeros.
    #[inline]
    pub fn from_u64(width: u32, value: u64) -> Self {
        Self::from_u128(width, value.into())
    }

    /// The low `width` bits of `value`, extended with its sign.
    #[inline]
    pub fn from_i64(width: u32, value: i64) -> Self {
        Self::from_i128(width, value.into())
    }

    /// A one-bit integer.
    #[inline]
    pub fn from_bool(value: bool) -> Self {
        Self::from_u128(1, value.into())
    }

    /// The low `width` bits of little-endian `words`, extended with zeros.
    pub fn from_words(width: u32, words: &[u64]) -> Self {
        Self::build(width, |index| words.get(index).copied().unwrap_or(0))
    }

    /// The low `width` bits of little-endian `bytes`, extended with zeros.
    pub fn from_le_bytes(width: u32, bytes: &[u8]) -> Self {
        Self::build(width, |index| {
            bytes.iter().skip(index * 8).take(8).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
        })
    }

    /// The integer whose word at each index, asked for in increasing order, is `word(index)`.
    fn build(width: u32, mut word: impl FnMut(usize) -> u64) -> Self {
        if width <= INLINE_BITS {
            let low = word(0);
            let high = if width > 64 { word(1) } else { 0 };
            return Self::from_u128(width, u128::from(high) << 64 | u128::from(low));
        }
        let mut words: Box<[u64]> = (0..word_count(width)).map(word).collect();
        words[words.len() - 1] &= u64::MAX >> (width.wrapping_neg() % 64);
        Self(Repr::Heap { width, words })
    }

    /// Zero.
    #[inline]
    pub fn zero(width: u32) -> Self {
        Self::from_u128(width, 0)
    }

    /// One.
    #[inline]
    pub fn one(width: u32) -> Self {
        Self::from_u128(width, 1)
    }

    /// Minus one, which is also the greatest unsigned value.
    #[inline]
    pub fn all_ones(width: u32) -> Self {
        Self::from_i128(width, -1)
    }

    /// The least signed value: only the sign bit is set.
    pub fn signed_min(width: u32) -> Self {
        Self::single_bit(width, width - 1)
    }

    /// The greatest signed value.
    pub fn signed_max(width: u32) -> Self {
        Self::low_bits(width, width - 1)
    }

    /// The value with only bit `index` set.
    pub fn single_bit(width: u32, index: u32) -> Self {
        Self::one(width).shl(index)
    }

    /// The value with the lowest `count` bits set.
    pub fn low_bits(width: u32, count: u32) -> Self {
        Self::all_ones(width).lshr(width.saturating_sub(count))
    }

    /// The width in bits.
    #[inline]
    pub fn width(&self) -> u32 {
        let (Repr::Inline { width, .. } | Repr::Heap { width, .. }) = self.0;
        width
    }

    /// The little-endian words that hold the value. Bits above the width are clear.
    #[inline]
    pub fn words(&self) -> &[u64] {
        match &self.0 {
            Repr::Inline { width, words } => &words[..word_count(*width)],
            Repr::Heap { words, .. } => words,
        }
    }

    /// The word at `index`, or zero past the end.
    fn word(&self, index: usize) -> u64 {
        self.words().get(index).copied().unwrap_or(0)
    }

    /// The value, if the width allows native arithmetic.
    #[inline]
    fn inline(&self) -> Option<u128> {
        match self.0 {
            Repr::Inline { words: [low, high], .. } => Some(u128::from(high) << 64 | u128::from(low)),
            Repr::Heap { .. } => None,
        }
    }

    /// Both values, if the width allows native arithmetic.
    #[inline]
    fn inline_pair(&self, other: &Self) -> Option<(u128, u128)> {
        debug_assert_eq!(self.width(), other.width(), "operands differ in width");
        self.inline().zip(other.inline())
    }

    /// The lowest 128 bits.
    #[inline]
    pub fn low_u128(&self) -> u128 {
        self.inline().unwrap_or_else(|| u128::from(self.word(1)) << 64 | u128::from(self.word(0)))
    }

    /// The unsigned value, if it fits.
    #[inline]
    pub fn to_u128(&self) -> Option<u128> {
        self.inline().or_else(|| (self.active_bits() <= 128).then(|| self.low_u128()))
    }

    /// The signed value, if it fits.
    #[inline]
    pub fn to_i128(&self) -> Option<i128> {
        match self.inline() {
            Some(value) => Some((value << (INLINE_BITS - self.width())) as i128 >> (INLINE_BITS - self.width())),
            None => (self.significant_bits() <= 128).then(|| self.low_u128() as i128),
        }
    }

    /// The unsigned value, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        self.to_u128()?.try_into().ok()
    }

    /// The signed value, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        self.to_i128()?.try_into().ok()
    }

    /// The value as the amount of a shift at this width: `None` if it is not below the width.
    #[inline]
    pub fn to_shift_amount(&self) -> Option<u32> {
        self.to_u128().filter(|&amount| amount < self.width().into()).map(|amount| amount as u32)
    }

    /// The fewest bytes that hold the width, least significant first.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        self.words().iter().flat_map(|word| word.to_le_bytes()).take(self.width().div_ceil(8) as usize).collect()
    }

    /// Whether no bit is set.
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.to_u128() == Some(0)
    }

    /// Whether the unsigned value is one.
    #[inline]
    pub fn is_one(&self) -> bool {
        self.to_u128() == Some(1)
    }

    /// Whether every bit is set.
    #[inline]
    pub fn is_all_ones(&self) -> bool {
        self.to_i128() == Some(-1)
    }

    /// Whether the sign bit is set.
    #[inline]
    pub fn is_negative(&self) -> bool {
        self.bit(self.width() - 1)
    }

    /// Whether this is the least signed value.
    pub fn is_signed_min(&self) -> bool {
        self.trailing_zeros() == self.width() - 1
    }
}
