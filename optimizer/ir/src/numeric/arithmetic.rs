//! Arithmetic, overflow tests and ordering.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use super::{ApInt, words};

impl Add for &ApInt {
    type Output = ApInt;

    #[inline]
    fn add(self, other: Self) -> ApInt {
        match self.inline_pair(other) {
            Some((a, b)) => ApInt::from_u128(self.width(), a.wrapping_add(b)),
            None => self.ripple(other, u64::carrying_add),
        }
    }
}

impl Sub for &ApInt {
    type Output = ApInt;

    #[inline]
    fn sub(self, other: Self) -> ApInt {
        match self.inline_pair(other) {
            Some((a, b)) => ApInt::from_u128(self.width(), a.wrapping_sub(b)),
            None => self.ripple(other, u64::borrowing_sub),
        }
    }
}

impl Mul for &ApInt {
    type Output = ApInt;

    #[inline]
    fn mul(self, other: Self) -> ApInt {
        match self.inline_pair(other) {
            Some((a, b)) => ApInt::from_u128(self.width(), a.wrapping_mul(b)),
            None => ApInt::from_words(self.width(), &words::multiply(self.words(), other.words())),
        }
    }
}

impl Neg for &ApInt {
    type Output = ApInt;

    fn neg(self) -> ApInt {
        &ApInt::zero(self.width()) - self
    }
}

impl ApInt {
    /// Combines the words from the lowest up, passing a carry along.
    fn ripple(&self, other: &Self, step: fn(u64, u64, bool) -> (u64, bool)) -> Self {
        let mut carry = false;
        Self::build(self.width(), |index| {
            let word;
            (word, carry) = step(self.word(index), other.word(index), carry);
            word
        })
    }

    /// The value plus a small signed number, wrapping around.
    pub fn offset(&self, delta: i64) -> Self {
        self + &Self::from_i64(self.width(), delta)
    }

    /// The magnitude of the signed value, which is exact when read as unsigned.
    pub fn abs(&self) -> Self {
        self.negated_if(self.is_negative())
    }

    fn negated_if(&self, negate: bool) -> Self {
        if negate { -self } else { self.clone() }
    }

    /// The unsigned quotient and remainder, or `None` for a divisor of zero.
    pub fn udiv_rem(&self, divisor: &Self) -> Option<(Self, Self)> {
        let width = self.width();
        if divisor.is_zero() {
            return None;
        }
        if let Some((a, b)) = self.inline_pair(divisor) {
            return Some((Self::from_u128(width, a / b), Self::from_u128(width, a % b)));
        }
        let (quotient, remainder) = words::divide(self.words(), divisor.words());
        Some((Self::from_words(width, &quotient), Self::from_words(width, &remainder)))
    }

    /// The signed quotient, rounded toward zero, and its remainder; `None` for a divisor of zero or on overflow.
    pub fn sdiv_rem(&self, divisor: &Self) -> Option<(Self, Self)> {
        if self.is_signed_min() && divisor.is_all_ones() {
            return None;
        }
        let (quotient, remainder) = self.abs().udiv_rem(&divisor.abs())?;
        let negative = self.is_negative();
        Some((quotient.negated_if(negative != divisor.is_negative()), remainder.negated_if(negative)))
    }

    /// The wrapped sum, and whether the true one does not fit when read as `signed` says.
    pub fn overflowing_add(&self, other: &Self, signed: bool) -> (Self, bool) {
        let sum = self + other;
        let overflow = if signed {
            self.is_negative() == other.is_negative() && sum.is_negative() != self.is_negative()
        } else {
            sum.ucmp(self).is_lt()
        };
        (sum, overflow)
    }

    /// The wrapped difference, and whether the true one does not fit when read as `signed` says.
    pub fn overflowing_sub(&self, other: &Self, signed: bool) -> (Self, bool) {
        let difference = self - other;
        let overflow = if signed {
            self.is_negative() != other.is_negative() && difference.is_negative() != self.is_negative()
        } else {
            self.ucmp(other).is_lt()
        };
        (difference, overflow)
    }

    /// The wrapped product, and whether the true one does not fit when read as `signed` says.
    pub fn overflowing_mul(&self, other: &Self, signed: bool) -> (Self, bool) {
        let width = self.width();
        let product = &self.resize(2 * width, signed) * &other.resize(2 * width, signed);
        (product.trunc(width), !product.fits(width, signed))
    }

    /// The shifted value, and whether shifting it back as `signed` says would not restore it.
    pub fn overflowing_shl(&self, amount: u32, signed: bool) -> (Self, bool) {
        let room = if signed { self.sign_bits() - 1 } else { self.leading_zeros() };
        (self.shl(amount), amount > room && !self.is_zero())
    }

    /// Compares the unsigned values.
    #[inline]
    pub fn ucmp(&self, other: &Self) -> Ordering {
        match self.inline_pair(other) {
            Some((a, b)) => a.cmp(&b),
            None => self.words().iter().rev().cmp(other.words().iter().rev()),
        }
    }

    /// Compares the signed values.
    #[inline]
    pub fn scmp(&self, other: &Self) -> Ordering {
        other.is_negative().cmp(&self.is_negative()).then_with(|| self.ucmp(other))
    }

    /// Compares the values, read as `signed` says.
    #[inline]
    pub fn compare(&self, other: &Self, signed: bool) -> Ordering {
        if signed { self.scmp(other) } else { self.ucmp(other) }
    }

    /// The least value of a width, read as `signed` says.
    pub fn min_value(width: u32, signed: bool) -> Self {
        if signed { Self::signed_min(width) } else { Self::zero(width) }
    }

    /// The greatest value of a width, read as `signed` says.
    pub fn max_value(width: u32, signed: bool) -> Self {
        if signed { Self::signed_max(width) } else { Self::all_ones(width) }
    }
}
