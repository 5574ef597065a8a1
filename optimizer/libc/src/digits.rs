//! Exact conversions between floating-point numbers of any kind and digits, through large integers.

use llathe_ir::eval::Float;
use llathe_ir::{ApInt, FloatKind};

use crate::stop::{Result, Stop};

/// No point halfway between two `fp128`s has as many significant digits, so those beyond only break ties.
const MAX_DIGITS: usize = 12_000;
/// Ten to this power is above every finite number, and its inverse below half of the least.
const MAX_POWER: i64 = 5000;

/// How a kind of number is encoded.
#[derive(Clone, Copy)]
pub(super) struct Format {
    kind: FloatKind,
    /// The bits of a significand, with the leading one.
    precision: u32,
    /// How many of those are stored.
    stored: u32,
    bias: i64,
}

impl Format {
    pub fn of(kind: FloatKind) -> Result<Self> {
        let (precision, stored, bias) = match kind {
            FloatKind::Float => (24, 23, 127),
            FloatKind::Double => (53, 52, 1023),
            FloatKind::X86Fp80 => (64, 64, 16383),
            FloatKind::Fp128 => (113, 112, 16383),
            _ => return Err(Stop::refused(&format!("numbers of the type `{kind}`"))),
        };
        Ok(Self { kind, precision, stored, bias })
    }

    /// The power of two of the least number above zero.
    fn least(self) -> i64 {
        2 - self.bias - i64::from(self.precision)
    }

    fn encode(self, biased: i64, significand: u128) -> Float {
        Float::new(self.kind, (biased as u128) << self.stored | significand & ((1 << self.stored) - 1))
    }

    pub fn infinity(self) -> Float {
        self.encode(2 * self.bias + 1, 1 << (self.precision - 1))
    }

    pub fn nan(self) -> Float {
        self.encode(2 * self.bias + 1, 3 << (self.precision - 2))
    }

    /// The magnitude of a finite number, as an integer and the power of two that it is multiplied by.
    pub fn split(self, number: Float) -> (u128, i64) {
        let bits = number.abs().bits;
        let (biased, stored) = ((bits >> self.stored) as i64, bits & ((1 << self.stored) - 1));
        (stored | u128::from(biased > 0) << (self.precision - 1), self.least() + biased.max(1) - 1)
    }

    /// The number nearest to `integer` times two to the `power`, and whether it is exact. With `has_more`, the true
    /// value is a little larger, and `integer` must have more bits than are kept.
    pub fn nearest(self, integer: &ApInt, power: i64, has_more: bool) -> (Float, bool) {
        let len = i64::from(integer.active_bits());
        let mut unit = (power + len - i64::from(self.precision)).max(self.least());
        let dropped = unit - power;
        if len == 0 || dropped > len {
            return (self.encode(0, 0), len == 0);
        }
        let (mut kept, is_half, has_more) = match u32::try_from(dropped) {
            Ok(count @ 1..) => (
                integer.zext(integer.width() + 1).lshr(count).low_u128(),
                integer.bit(count - 1),
                has_more || integer.trailing_zeros() < count - 1,
            ),
            _ => (integer.low_u128() << -dropped, false, has_more),
        };
        kept += u128::from(is_half && (has_more || kept & 1 == 1));
        if kept >> self.precision != 0 {
            (kept, unit) = (kept >> 1, unit + 1);
        }
        match if kept >> (self.precision - 1) == 0 { 0 } else { unit - self.least() + 1 } {
            biased if biased > 2 * self.bias => (self.infinity(), false),
            biased => (self.encode(biased, kept), !is_half && !has_more),
        }
    }

    /// As [`nearest`](Self::nearest), for hexadecimal digits.
    pub fn read_hexadecimal(self, digits: &[u8], power: i64) -> (Float, bool) {
        let integer = ApInt::parse_hex(4 * digits.len() as u32 + 4, digits);
        self.nearest(&integer.unwrap_or(ApInt::zero(1)), power, false)
    }

    /// As [`nearest`](Self::nearest), for decimal digits without leading zeros, times ten to the `power`.
    pub fn read_decimal(self, digits: &[u8], power: i64) -> (Float, bool) {
        let (kept, rest) = digits.split_at(digits.len().min(MAX_DIGITS));
        let len = kept.len() as i64;
        let power = (power + rest.len() as i64).clamp(-MAX_POWER - len, MAX_POWER - len);
        let fives = power.unsigned_abs() as u32;
        // The quotient needs more bits than any significand has.
        let shift = 3 * fives + 128;
        let width = 4 * len as u32 + shift;
        let integer = ApInt::parse_decimal(width, kept).unwrap_or(ApInt::zero(width));
        let (has_more, factor) = (rest.iter().any(|&digit| digit != b'0'), power_of_five(width, fives));
        match (power < 0).then(|| integer.shl(shift).udiv_rem(&factor)).flatten() {
            Some((quotient, left)) => self.nearest(&quotient, power - i64::from(shift), has_more || !left.is_zero()),
            None => self.nearest(&(&integer * &factor), power, has_more),
        }
    }
}

fn power_of_five(width: u32, exponent: u32) -> ApInt {
    let five = ApInt::from_u64(width, 5);
    (0..u32::BITS - exponent.leading_zeros()).rev().fold(ApInt::one(width), |power, bit| {
        let square = &power * &power;
        if exponent >> bit & 1 == 1 { &square * &five } else { square }
    })
}

/// A number that is not negative, in decimal.
pub(super) struct Decimal {
    /// Neither the first nor the last is zero.
    digits: Vec<u8>,
    /// How many digits stand before the point. For zero it is one.
    pub point: i64,
}

impl Decimal {
    /// `integer` times two to the `power`.
    pub fn new((integer, power): (u128, i64)) -> Self {
        if integer == 0 {
            return Self { digits: Vec::new(), point: 1 };
        }
        let (odd, power) = (integer >> integer.trailing_zeros(), power + i64::from(integer.trailing_zeros()));
        let count = power.unsigned_abs() as u32;
        let odd = ApInt::from_u128(128 + count * if power < 0 { 3 } else { 1 }, odd);
        let whole = if power < 0 { &odd * &power_of_five(odd.width(), count) } else { odd.shl(count) }.to_string();
        Self { digits: whole.trim_end_matches('0').into(), point: whole.len() as i64 + power.min(0) }
    }

    /// Keeps so many digits. A tie goes to the even one.
    pub fn round(&mut self, count: i64) {
        let (next, has_more) = (self.digit(count), self.digits.len() as i64 > count + 1);
        let is_up = next > b'5' || next == b'5' && (has_more || self.digit(count - 1) & 1 == 1);
        self.digits.truncate(count.max(0) as usize);
        while self.digits.pop_if(|last| *last == if is_up { b'9' } else { b'0' }).is_some() {}
        match self.digits.last_mut() {
            Some(last) if is_up => *last += 1,
            None if is_up => (self.digits, self.point) = (vec![b'1'], self.point + 1),
            _ => {}
        }
    }

    fn digit(&self, index: i64) -> u8 {
        usize::try_from(index).ok().and_then(|index| self.digits.get(index)).copied().unwrap_or(b'0')
    }

    /// The digits up to `point`, at least one, then a point and so many more.
    pub fn text(&self, point: i64, decimals: i64) -> String {
        let digits = |range: std::ops::Range<i64>| range.map(|index| char::from(self.digit(index)));
        digits((point - 1).min(0)..point).chain(['.']).chain(digits(point..point + decimals)).collect()
    }
}
