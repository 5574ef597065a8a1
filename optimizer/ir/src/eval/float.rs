//! Floating-point numbers of every kind, computed in software and rounded to nearest, ties to even.
//!
//! `fp128` holds every value of the other IEEE kinds exactly, so operations that do not round go through it. That keeps
//! the number of copies of the generic arithmetic small. A `ppc_fp128` can only be classified and change its sign.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float as _, FloatConvert, Round};

use super::Fault;
use crate::{ApInt, BinOp, FloatKind};

/// A floating-point number. Equality compares the bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Float {
    /// The layout of `bits`.
    pub kind: FloatKind,
    /// The encoding, in the low bits.
    pub bits: u128,
}

/// Evaluates `$body` with `$ty` naming the software type of `$kind`, or returns `Fault::Unsupported`.
macro_rules! with_kind {
    ($kind:expr, $ty:ident => $body:expr) => {
        with_kind!(@cases $kind, $ty, $body,
            Half Half, BFloat BFloat, Float Single, Double Double, X86Fp80 X87DoubleExtended, Fp128 Quad)
    };
    (@cases $kind:expr, $ty:ident, $body:expr, $($case:ident $software:ident),*) => {
        match $kind {
            $(FloatKind::$case => {
                type $ty = $software;
                $body
            })*
            FloatKind::PpcFp128 => return Err(Fault::Unsupported),
        }
    };
}

/// The two sign bits of a `ppc_fp128`, which is the sum of two doubles.
const PAIR_SIGNS: u128 = 1 << 127 | 1 << 63;

impl Float {
    /// The number that `bits` encode.
    pub fn new(kind: FloatKind, bits: u128) -> Self {
        Self { kind, bits }
    }

    /// The number of `kind` nearest to `value`.
    pub fn from_f64(kind: FloatKind, value: f64) -> Result<Self, Fault> {
        Self::new(FloatKind::Double, value.to_bits().into()).convert(kind)
    }

    /// The nearest `f64`.
    pub fn to_f64(self) -> Result<f64, Fault> {
        Ok(f64::from_bits(self.convert(FloatKind::Double)?.bits as u64))
    }

    /// The nearest number of another kind.
    pub fn convert(self, kind: FloatKind) -> Result<Self, Fault> {
        if kind == self.kind { Ok(self) } else { Self::narrow(kind, self.widen()?) }
    }

    fn widen(self) -> Result<Quad, Fault> {
        Ok(with_kind!(self.kind, F => F::from_bits(self.bits).convert(&mut false).value))
    }

    fn narrow(kind: FloatKind, value: Quad) -> Result<Self, Fault> {
        Ok(Self::new(kind, with_kind!(kind, F => FloatConvert::<F>::convert(value, &mut false).value.to_bits())))
    }

    /// The part that decides the class and the sign: the larger double of a `ppc_fp128`, or else the whole number.
    fn leading(self) -> Self {
        match self.kind {
            FloatKind::PpcFp128 => Self::new(FloatKind::Double, (self.bits as u64).into()),
            _ => self,
        }
    }

    /// Whether this is a NaN.
    pub fn is_nan(self) -> bool {
        self.leading().widen().is_ok_and(Quad::is_nan)
    }

    /// Whether this is an infinity of either sign.
    pub fn is_infinite(self) -> bool {
        self.leading().widen().is_ok_and(Quad::is_infinite)
    }

    /// Whether this is a zero of either sign.
    pub fn is_zero(self) -> bool {
        self.abs().leading().bits == 0
    }

    /// Whether the sign bit is set.
    pub fn is_negative(self) -> bool {
        let leading = self.leading();
        leading.bits >> (leading.kind.bits() - 1) != 0
    }

    /// The number's bit in the mask that `llvm.is.fpclass` takes.
    pub fn class(self) -> Result<u32, Fault> {
        let (signaling, subnormal) = with_kind!(self.kind, F => {
            let value = F::from_bits(self.bits);
            (value.is_signaling(), value.is_denormal())
        });
        if self.is_nan() {
            return Ok(if signaling { 1 } else { 2 });
        }
        // The other classes are mirrored around the two zeros, which are bits 5 and 6.
        let distance = [self.is_zero(), subnormal, !self.is_infinite()].iter().position(|&is| is).unwrap_or(3);
        Ok(if self.is_negative() { 1 << 5 >> distance } else { 1 << 6 << distance })
    }

    /// The number with the other sign. A NaN keeps its payload.
    pub fn negated(self) -> Self {
        let sign = if self.kind == FloatKind::PpcFp128 { PAIR_SIGNS } else { 1 << (self.kind.bits() - 1) };
        Self::new(self.kind, self.bits ^ sign)
    }

    /// The number with a clear sign bit.
    pub fn abs(self) -> Self {
        self.with_sign(false)
    }

    pub(super) fn with_sign(self, negative: bool) -> Self {
        if self.is_negative() == negative { self } else { self.negated() }
    }

    /// The numeric order, or `None` if either is a NaN.
    pub fn compare(self, other: Self) -> Result<Option<Ordering>, Fault> {
        Ok(self.widen()?.partial_cmp(&other.widen()?))
    }

    /// The reciprocal, if it is a normal number and exact, so that multiplying by it equals dividing by this.
    pub fn exact_reciprocal(self) -> Option<Self> {
        const NORMAL: u32 = 1 << 3 | 1 << 8;
        let exact = self.widen().ok()?.get_exact_inverse()?;
        let rounded = Self::narrow(self.kind, exact).ok()?;
        let normal = |value: Self| value.class().is_ok_and(|class| class & NORMAL != 0);
        (normal(self) && normal(rounded)).then_some(rounded)
    }

    pub(super) fn binary(self, op: BinOp, other: Self) -> Result<Self, Fault> {
        if op == BinOp::FRem {
            // A remainder is always exact.
            return Self::narrow(self.kind, self.widen()?.c_fmod(other.widen()?).value);
        }
        let bits = with_kind!(self.kind, F => {
            let (a, b) = (F::from_bits(self.bits), F::from_bits(other.bits));
            let result = match op {
                BinOp::FAdd => a + b,
                BinOp::FSub => a - b,
                BinOp::FMul => a * b,
                BinOp::FDiv => a / b,
                _ => return Err(Fault::Unsupported),
            };
            result.value.to_bits()
        });
        Ok(Self::new(self.kind, bits))
    }

    /// `self * factor + addend`, rounded once.
    pub(super) fn mul_add(self, factor: Self, addend: Self) -> Result<Self, Fault> {
        let bits = with_kind!(self.kind, F => {
            F::from_bits(self.bits).mul_add(F::from_bits(factor.bits), F::from_bits(addend.bits)).value.to_bits()
        });
        Ok(Self::new(self.kind, bits))
    }

    pub(super) fn round_to_integral(self, direction: Round) -> Result<Self, Fault> {
        Self::narrow(self.kind, self.widen()?.round_to_integral(direction).value)
    }

    /// The number times two to the `exponent`.
    pub(super) fn scaled(self, exponent: i32) -> Result<Self, Fault> {
        Ok(Self::new(self.kind, with_kind!(self.kind, F => F::from_bits(self.bits).scalbn(exponent).to_bits())))
    }

    /// The number of `kind` nearest to an integer.
    pub fn from_int(kind: FloatKind, value: &ApInt, signed: bool) -> Result<Self, Fault> {
        let negative = signed && value.is_negative();
        let magnitude = if negative { -value } else { value.clone() };
        // Bits below the top 128 only break ties, so one sticky bit stands for them all.
        let dropped = magnitude.active_bits().saturating_sub(128);
        let sticky = dropped > 0 && magnitude.trailing_zeros() < dropped;
        let top = magnitude.extract(dropped, 128).low_u128() | u128::from(sticky);
        let rounded = Self::new(kind, with_kind!(kind, F => F::from_u128(top).value.to_bits()));
        Ok(rounded.scaled(dropped as i32)?.with_sign(negative))
    }

    /// The integer part, or `None` if there is none or it does not fit in `width` bits.
    pub fn to_int(self, width: u32, signed: bool) -> Result<Option<ApInt>, Fault> {
        let whole = self.widen()?.round_to_integral(Round::TowardZero).value;
        if whole.is_zero() {
            return Ok(Some(ApInt::zero(width)));
        }
        if !whole.is_finite() || whole.ilogb() as u32 >= width || whole.is_negative() && !signed {
            return Ok(None);
        }
        let shift = (whole.ilogb() - 127).max(0);
        let magnitude = ApInt::from_u128(width, whole.abs().scalbn(-shift).to_u128(128).value).shl(shift as u32);
        let value = if whole.is_negative() { -&magnitude } else { magnitude };
        Ok((!signed || value.is_negative() == whole.is_negative()).then_some(value))
    }
}
