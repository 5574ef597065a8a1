//! The range of an operation's result, from those of its operands.

use llathe_ir::{BinOp, CastOp, Flags, Function, Op, Value};

use crate::analysis::known_bits::{KnownBits, Range, intrinsic_range, low_mask};
use crate::pattern::Node;

pub(super) fn result(f: Function<'_>, n: &Node, width: u32, of: &dyn Fn(Value) -> Option<Range>) -> Option<Range> {
    match n.op {
        Op::Binary(op) => Some(binary(op, n.flags, of(n.a)?, of(n.b)?)),
        Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)) => {
            let mut source = of(n.a)?;
            if n.has(Flags::NNEG) {
                source = source.narrowed(Range::new(source.width, 0, low_mask(source.width - 1)));
            }
            Some(source.resize(width, op == CastOp::SExt))
        }
        Op::ExtractValue => {
            let call = n.a.as_inst()?;
            let (op, signed) = f.intrinsic(call)?.checked_operator()?;
            let (lhs, rhs) = (of(f.operand(call, 1))?, of(f.operand(call, 2))?);
            if f.cx.is_zero(n.b) {
                return Some(binary(op, Flags::empty(), lhs, rhs));
            }
            lhs.never_overflows(op, signed, rhs).then(|| Range::new(1, 0, 0))
        }
        _ => intrinsic_range(n, width, |value| of(value).unwrap_or(Range::full(width))),
    }
}

fn binary(op: BinOp, flags: Flags, lhs: Range, rhs: Range) -> Range {
    let (width, mask) = (lhs.width, low_mask(lhs.width));
    let ((min, max), (rhs_min, rhs_max)) = (lhs.bounds(false), rhs.bounds(false));
    let by_bits = || Range::from(KnownBits::from(lhs).binary(op, rhs.into()));
    let is_positive = lhs.is_non_negative() && rhs.is_non_negative();
    // With no sign bit set, a result that does not wrap as a signed number stays below that bit.
    let limit = if flags.contains(Flags::NSW) && is_positive {
        Some(mask >> 1)
    } else {
        flags.contains(Flags::NUW).then_some(mask)
    };
    let rising = |low: u128, high: u128| match limit {
        Some(limit) => Range::new(width, low.min(limit), high.min(limit)),
        None if high <= mask && high != u128::MAX => Range::new(width, low, high),
        None => Range::full(width),
    };
    let shift = |amount: u128| amount.min(u128::from(width - 1)) as u32;
    match op {
        BinOp::Add => {
            let sum = lhs.sum(rhs).narrowed(rising(min.saturating_add(rhs_min), max.saturating_add(rhs_max)));
            if flags.contains(Flags::NSW) { sum.narrowed(signed_sum(lhs, rhs)) } else { sum }
        }
        BinOp::Sub if flags.contains(Flags::NUW) => {
            Range::new(width, min.saturating_sub(rhs_max), max.saturating_sub(rhs_min))
        }
        BinOp::Sub => lhs.sum(rhs.negated()),
        BinOp::Mul => rising(min.saturating_mul(rhs_min), max.saturating_mul(rhs_max)),
        BinOp::Shl => rising(min.saturating_mul(1 << shift(rhs_min)), max.saturating_mul(1 << shift(rhs_max))),
        BinOp::UDiv => Range::new(width, min / rhs_max.max(1), max / rhs_min.max(1)),
        BinOp::URem => Range::new(width, 0, max.min(rhs_max.saturating_sub(1))),
        BinOp::LShr => Range::new(width, min >> shift(rhs_max), max >> shift(rhs_min)),
        BinOp::SDiv if is_positive => binary(BinOp::UDiv, flags, lhs, rhs),
        BinOp::SRem if is_positive => binary(BinOp::URem, flags, lhs, rhs),
        BinOp::SRem if rhs.is_non_negative() && rhs_max > 0 => {
            Range::new(width, (rhs_max - 1).wrapping_neg(), rhs_max - 1)
        }
        BinOp::AShr if lhs.is_non_negative() => binary(BinOp::LShr, flags, lhs, rhs),
        BinOp::AShr => Range::signed(width, width - shift(rhs_min)),
        BinOp::And => Range::new(width, 0, max.min(rhs_max)).narrowed(by_bits()),
        BinOp::Or => Range::new(width, min.max(rhs_min), mask).narrowed(by_bits()),
        _ => by_bits(),
    }
}

/// Every sum that does not wrap as a signed number.
fn signed_sum(lhs: Range, rhs: Range) -> Range {
    let (width, bias) = (lhs.width, 1u128 << (lhs.width - 1));
    let ((min, max), (rhs_min, rhs_max)) = (lhs.bounds(true), rhs.bounds(true));
    // Both bounds are biased, and the sum is to be so once.
    let add = |a: u128, b: u128| {
        if b >= bias { a.saturating_add(b - bias).min(low_mask(width)) } else { a.saturating_sub(bias - b) }
    };
    Range::between(width, add(min, rhs_min), add(max, rhs_max), true)
}

#[cfg(test)]
mod tests {
    use llathe_ir::eval::{self, Scalar};
    use llathe_ir::{ApInt, IntPredicate};

    use super::*;

    const WIDTH: u32 = 3;

    fn ranges() -> impl Iterator<Item = Range> + Clone {
        (0..64).map(|ends| Range::new(WIDTH, ends / 8, ends % 8))
    }

    fn members(range: Range) -> impl Iterator<Item = (u128, Scalar)> {
        (0..8).filter(move |&bits| range.contains(bits)).map(|bits| (bits, Scalar::Int(ApInt::from_u128(WIDTH, bits))))
    }

    #[test]
    fn every_result_is_in_its_range() {
        let cases = BinOp::ALL.iter().filter(|op| !op.is_float()).flat_map(|&op| {
            let wraps = matches!(op, BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Shl);
            (0..if wraps { 4 } else { 1 }).map(move |flags| (op, Flags::from_bits_retain(flags)))
        });
        for (op, flags) in cases {
            let value = |a: u128, b: u128| {
                let [a, b] = [a, b].map(|bits| Scalar::Int(ApInt::from_u128(WIDTH, bits)));
                if let Ok(Scalar::Int(found)) = eval::binary(op, flags, &a, &b) { Some(found.low_u128()) } else { None }
            };
            let table: Vec<_> = (0..64).map(|pair| value(pair / 8, pair % 8)).collect();
            for (lhs, rhs) in ranges().flat_map(|lhs| ranges().map(move |rhs| (lhs, rhs))) {
                let range = binary(op, flags, lhs, rhs);
                let pairs = (0..64).filter(|&pair| lhs.contains(pair / 8) && rhs.contains(pair % 8));
                let results: Vec<_> = pairs.map(|pair| table[pair as usize]).collect();
                assert!(results.iter().flatten().all(|&bits| range.contains(bits)), "{op} {flags:?} {lhs:?} {rhs:?}");
                if flags == Flags::NSW || flags == Flags::NUW {
                    let is_safe = lhs.never_overflows(op, flags == Flags::NSW, rhs);
                    assert!(!is_safe || !results.contains(&None), "{op} {flags:?} {lhs:?} {rhs:?}");
                }
            }
        }
    }

    #[test]
    fn a_comparison_allows_every_value_that_can_pass_it() {
        for (&predicate, bound) in IntPredicate::ALL.iter().flat_map(|it| ranges().map(move |bound| (it, bound))) {
            for (bits, value) in members(Range::full(WIDTH)) {
                let passes =
                    |other: (_, Scalar)| eval::icmp(predicate, Flags::empty(), &value, &other.1) == Ok(true.into());
                let is_allowed = bound.allowing(predicate).is_some_and(|range| range.contains(bits));
                assert_eq!(members(bound).any(passes), is_allowed, "{bits} {predicate} {bound:?}");
            }
        }
    }
}
