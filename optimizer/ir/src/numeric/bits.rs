//! Logic, shifts, bit counts and changes of width.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::{ApInt, INLINE_BITS};

macro_rules! bitwise {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for &ApInt {
            type Output = ApInt;

            #[inline]
            fn $method(self, other: Self) -> ApInt {
                match self.inline_pair(other) {
                    Some((a, b)) => ApInt::from_u128(self.width(), a.$method(b)),
                    None => self.zip_words(other, u64::$method),
                }
            }
        }
    )*};
}

bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for &ApInt {
    type Output = ApInt;

    #[inline]
    fn not(self) -> ApInt {
        match self.inline() {
            Some(value) => ApInt::from_u128(self.width(), !value),
            None => self.zip_words(self, |word, _| !word),
        }
    }
}

impl ApInt {
    fn zip_words(&self, other: &Self, combine: fn(u64, u64) -> u64) -> Self {
        Self::build(self.width(), |index| combine(self.word(index), other.word(index)))
    }

    /// The 64 bits from `start` up, with zeros for those outside the value.
    fn window(&self, start: i64) -> u64 {
        let word = |index: i64| usize::try_from(index).map_or(0, |index| self.word(index));
        let index = start.div_euclid(64);
        ((u128::from(word(index + 1)) << 64 | u128::from(word(index))) >> start.rem_euclid(64)) as u64
    }

    /// Whether bit `index` is set. Bits above the width are clear.
    #[inline]
    pub fn bit(&self, index: u32) -> bool {
        self.word(index as usize / 64) >> (index % 64) & 1 != 0
    }

    /// Whether some bit is set in both values.
    pub fn intersects(&self, other: &Self) -> bool {
        !(self & other).is_zero()
    }

    /// Whether every bit set here is also set in `other`.
    pub fn is_subset_of(&self, other: &Self) -> bool {
        self & other == *self
    }

    /// Shifts left. An amount of the width or more gives zero.
    pub fn shl(&self, amount: u32) -> Self {
        match self.inline() {
            Some(value) => Self::from_u128(self.width(), value.unbounded_shl(amount)),
            None => Self::build(self.width(), |index| self.window(index as i64 * 64 - i64::from(amount))),
        }
    }

    /// Shifts right, filling with zeros. An amount of the width or more gives zero.
    pub fn lshr(&self, amount: u32) -> Self {
        self.extract(amount, self.width())
    }

    /// Shifts right, filling with the sign. An amount of the width or more leaves only the sign.
    pub fn ashr(&self, amount: u32) -> Self {
        if self.is_negative() { !&(!self).lshr(amount) } else { self.lshr(amount) }
    }

    /// The `width` bits from bit `start` up. Bits past the end read as zero.
    pub fn extract(&self, start: u32, width: u32) -> Self {
        match self.inline() {
            Some(value) => Self::from_u128(width, value.unbounded_shr(start)),
            None => Self::build(width, |index| self.window(index as i64 * 64 + i64::from(start))),
        }
    }

    /// Extends with zeros to `width`, which must not be less than the present one.
    pub fn zext(&self, width: u32) -> Self {
        debug_assert!(width >= self.width());
        self.extract(0, width)
    }

    /// Extends with the sign to `width`, which must not be less than the present one.
    pub fn sext(&self, width: u32) -> Self {
        if self.is_negative() { !&(!self).zext(width) } else { self.zext(width) }
    }

    /// Keeps the low `width` bits, which must not be more than there are.
    pub fn trunc(&self, width: u32) -> Self {
        debug_assert!(width <= self.width());
        self.extract(0, width)
    }

    /// Truncates or extends to `width`, with the sign if `signed`.
    pub fn resize(&self, width: u32, signed: bool) -> Self {
        if signed && width > self.width() { self.sext(width) } else { self.extract(0, width) }
    }

    /// Whether truncating to `width` keeps the value, read as `signed` says.
    pub fn fits(&self, width: u32, signed: bool) -> bool {
        width >= if signed { self.significant_bits() } else { self.active_bits() }
    }

    /// The number of bits up to and including the highest set one.
    pub fn active_bits(&self) -> u32 {
        if let Some(value) = self.inline() {
            return INLINE_BITS - value.leading_zeros();
        }
        let top = self.words().iter().rposition(|&word| word != 0);
        top.map_or(0, |index| (index as u32 + 1) * 64 - self.word(index).leading_zeros())
    }

    /// The least width that holds the signed value.
    pub fn significant_bits(&self) -> u32 {
        self.width() - self.sign_bits() + 1
    }

    /// The number of high bits that equal the sign bit, itself included.
    pub fn sign_bits(&self) -> u32 {
        if self.is_negative() { self.leading_ones() } else { self.leading_zeros() }
    }

    /// The number of clear bits above the highest set one.
    pub fn leading_zeros(&self) -> u32 {
        self.width() - self.active_bits()
    }

    /// The number of set bits above the highest clear one.
    pub fn leading_ones(&self) -> u32 {
        (!self).leading_zeros()
    }

    /// The number of clear bits below the lowest set one; the width for zero.
    pub fn trailing_zeros(&self) -> u32 {
        let lowest = self.words().iter().position(|&word| word != 0);
        lowest.map_or(self.width(), |index| index as u32 * 64 + self.word(index).trailing_zeros())
    }

    /// The number of set bits below the lowest clear one.
    pub fn trailing_ones(&self) -> u32 {
        (!self).trailing_zeros()
    }

    /// The number of set bits.
    pub fn count_ones(&self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }

    /// The exponent, if the unsigned value is a power of two.
    pub fn exact_log2(&self) -> Option<u32> {
        (self.count_ones() == 1).then(|| self.trailing_zeros())
    }

    /// The bits in the opposite order.
    pub fn reverse_bits(&self) -> Self {
        self.mirror(u64::reverse_bits)
    }

    /// The bytes in the opposite order. The width must be a multiple of eight.
    pub fn swap_bytes(&self) -> Self {
        debug_assert!(self.width().is_multiple_of(8));
        self.mirror(u64::swap_bytes)
    }

    fn mirror(&self, mirror_word: fn(u64) -> u64) -> Self {
        Self::build(self.width(), |index| mirror_word(self.window(i64::from(self.width()) - (index as i64 + 1) * 64)))
    }
}
