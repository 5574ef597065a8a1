//! Constant ranges (LLVM's `ConstantRange`): intervals of integers that may wrap around, which describe comparisons
//! with constants exactly.

use llathe_ir::{ApInt, BinOp, IntPredicate};

use super::{KnownBits, low_mask};

/// The values from `first` up to `last`, counting modulo two to the `width`, which is at most 128. It is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    pub(crate) first: u128,
    pub(crate) last: u128,
    pub(crate) width: u32,
}

impl Range {
    pub(crate) fn new(width: u32, first: u128, last: u128) -> Self {
        Self { first: first & low_mask(width), last: last & low_mask(width), width }
    }

    pub(crate) fn full(width: u32) -> Self {
        Self::new(width, 0, u128::MAX)
    }

    /// The values that a signed integer of `bits` bits has when it is extended to `width`.
    pub(crate) fn signed(width: u32, bits: u32) -> Self {
        Self::new(width, !low_mask(bits - 1), low_mask(bits - 1))
    }

    /// The values `x` for which `x predicate bound` holds, if there are any.
    pub(crate) fn satisfying(width: u32, predicate: IntPredicate, bound: u128) -> Option<Self> {
        use IntPredicate::*;
        let min = if predicate.is_signed() { 1u128 << (width - 1) } else { 0 };
        match predicate {
            Eq => Some(Self::new(width, bound, bound)),
            Ule | Sle => Some(Self::new(width, min, bound)),
            Uge | Sge => Some(Self::new(width, bound, min.wrapping_sub(1))),
            Ne | Ugt | Sgt | Ult | Slt => Self::satisfying(width, predicate.inverse(), bound)?.complement(),
        }
    }

    /// The values from `min` to `max`, which are as [`bounds`](Self::bounds) gives them.
    pub(crate) fn between(width: u32, min: u128, max: u128, signed: bool) -> Self {
        Self::new(width, min, max).offset(u128::from(signed) << (width - 1))
    }

    /// The values `x` for which `x predicate y` holds for some `y` of this range, if there are any.
    pub(crate) fn allowing(self, predicate: IntPredicate) -> Option<Self> {
        use IntPredicate::*;
        let (min, max) = self.bounds(predicate.is_signed());
        let bound = match predicate {
            Eq => return Some(self),
            Ne if self.span() != 0 => return Some(Self::full(self.width)),
            Ult | Ule | Slt | Sle => max,
            _ => min,
        };
        Self::satisfying(self.width, predicate, bound ^ (u128::from(predicate.is_signed()) << (self.width - 1)))
    }

    pub(crate) fn is_non_negative(self) -> bool {
        self.bounds(false).1 >> (self.width - 1) == 0
    }

    /// The least and the greatest value, read as `signed` says.
    pub(crate) fn extremes(self, signed: bool) -> [ApInt; 2] {
        let (min, max) = self.bounds(signed);
        [min, max].map(|bound| ApInt::from_u128(self.width, bound ^ (u128::from(signed) << (self.width - 1))))
    }

    /// Whether an `add`, `sub`, `mul` or `shl` by `rhs` never wraps. Each is most extreme at its operands' extremes.
    pub(crate) fn never_overflows(self, op: BinOp, signed: bool, rhs: Self) -> bool {
        if (self.is_full() || rhs.is_full()) && op == BinOp::Add && self.last != 0 && rhs.last != 0 {
            return false;
        }
        let overflows = |a: &ApInt, b: &ApInt| match op {
            BinOp::Add => a.overflowing_add(b, signed).1,
            BinOp::Sub => a.overflowing_sub(b, signed).1,
            BinOp::Mul => a.overflowing_mul(b, signed).1,
            _ => b.to_shift_amount().is_none_or(|amount| a.overflowing_shl(amount, signed).1),
        };
        let (lhs, rhs) = (self.extremes(signed), rhs.extremes(signed && op != BinOp::Shl));
        !lhs.iter().any(|a| rhs.iter().any(|b| overflows(a, b)))
    }

    /// One less than the number of values.
    pub(crate) fn span(self) -> u128 {
        self.distance_to(self.last)
    }

    fn distance_to(self, value: u128) -> u128 {
        value.wrapping_sub(self.first) & low_mask(self.width)
    }

    pub(crate) fn is_full(self) -> bool {
        self.span() == low_mask(self.width)
    }

    pub(crate) fn contains(self, value: u128) -> bool {
        self.distance_to(value) <= self.span()
    }

    pub(crate) fn covers(self, other: Self) -> bool {
        self.is_full() || self.contains(other.first) && other.span() <= self.span() - self.distance_to(other.first)
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.contains(other.first) || other.contains(self.first)
    }

    /// All other values, if there are any.
    pub(crate) fn complement(self) -> Option<Self> {
        (!self.is_full()).then(|| Self::new(self.width, self.last.wrapping_add(1), self.first.wrapping_sub(1)))
    }

    /// Every value plus `delta`, wrapping around.
    pub(crate) fn offset(self, delta: u128) -> Self {
        Self::new(self.width, self.first.wrapping_add(delta), self.last.wrapping_add(delta))
    }

    /// The values in either range, if they form one range.
    pub(crate) fn exact_union(self, other: Self) -> Option<Self> {
        let extend = |low: Self, high: Self| {
            let start = low.distance_to(high.first);
            (start <= low.span().saturating_add(1)).then(|| {
                let span = start.saturating_add(high.span()).max(low.span()).min(low_mask(low.width));
                Self::new(low.width, low.first, low.first.wrapping_add(span))
            })
        };
        extend(self, other).or_else(|| extend(other, self))
    }

    /// A small range that covers both.
    pub(crate) fn hull(self, other: Self) -> Self {
        self.exact_union(other)
            .unwrap_or_else(|| Self { last: other.last, ..self }.smaller(Self { last: self.last, ..other }))
    }

    /// A small range that covers the values in both.
    pub(crate) fn narrowed(self, other: Self) -> Self {
        if self.is_full() || other.is_full() {
            return self.smaller(other);
        }
        let exact = || self.complement()?.exact_union(other.complement()?)?.complement();
        exact().unwrap_or_else(|| self.smaller(other))
    }

    fn smaller(self, other: Self) -> Self {
        if other.span() < self.span() { other } else { self }
    }

    /// The least and greatest value. Signed ones have their sign bit flipped, which orders them as unsigned numbers.
    pub(crate) fn bounds(self, signed: bool) -> (u128, u128) {
        let shifted = self.offset(u128::from(signed) << (self.width - 1));
        if shifted.first <= shifted.last { (shifted.first, shifted.last) } else { (0, low_mask(self.width)) }
    }

    /// A range that covers every sum, wrapping around.
    pub(crate) fn sum(self, other: Self) -> Self {
        if self.span().saturating_add(other.span()) >= low_mask(self.width) {
            return Self::full(self.width);
        }
        Self::new(self.width, self.first.wrapping_add(other.first), self.last.wrapping_add(other.last))
    }

    /// The negation of every value.
    pub(crate) fn negated(self) -> Self {
        Self::new(self.width, self.last.wrapping_neg(), self.first.wrapping_neg())
    }

    /// A range that covers every value once it is truncated or extended, with the sign if `signed`.
    pub(crate) fn resize(self, width: u32, signed: bool) -> Self {
        if width <= self.width {
            let fits = self.span() < low_mask(width);
            return if fits { Self::new(width, self.first, self.last) } else { Self::full(width) };
        }
        let (min, max) = self.bounds(signed);
        Self::new(width, min, max).offset((u128::from(signed) << (self.width - 1)).wrapping_neg())
    }

    /// The result of comparing any value of this range with any of `other`, if it is always the same.
    pub(crate) fn decide(self, predicate: IntPredicate, other: Self) -> Option<bool> {
        use IntPredicate::*;
        match predicate {
            Eq if !self.overlaps(other) => Some(false),
            Eq => (self.span() == 0 && other.span() == 0).then_some(true),
            Ult | Slt => {
                let signed = predicate.is_signed();
                let ((min, max), (other_min, other_max)) = (self.bounds(signed), other.bounds(signed));
                (max < other_min || min >= other_max).then_some(max < other_min)
            }
            Ugt | Sgt => other.decide(predicate.swapped(), self),
            Ne | Uge | Sge | Ule | Sle => self.decide(predicate.inverse(), other).map(|holds| !holds),
        }
    }

    /// The `predicate` and `bound` for which this range is exactly the values `x` with `x predicate bound`.
    pub(crate) fn as_comparison(self) -> Option<(IntPredicate, u128)> {
        let outside = self.complement()?;
        let sign_bit = 1 << (self.width - 1);
        Some(match () {
            () if self.span() == 0 => (IntPredicate::Eq, self.first),
            () if outside.span() == 0 => (IntPredicate::Ne, outside.first),
            () if self.first == sign_bit => (IntPredicate::Slt, outside.first),
            () if outside.first == sign_bit => (IntPredicate::Sgt, outside.last),
            () if self.first == 0 => (IntPredicate::Ult, outside.first),
            () if outside.first == 0 => (IntPredicate::Ugt, outside.last),
            () => return None,
        })
    }
}

impl From<KnownBits> for Range {
    fn from(bits: KnownBits) -> Self {
        Self::new(bits.width, bits.ones, bits.max())
    }
}

impl From<Range> for KnownBits {
    fn from(range: Range) -> Self {
        let (min, max) = range.bounds(false);
        Self::between(range.width, min, max)
    }
}
