//! The ranges and relations that a condition or a case of a switch gives to the values in it.

use llathe_ir::{BinOp, Block, CastOp, Flags, Function, Inst, IntPredicate, Op, Value};
use smallvec::SmallVec;

use super::{Point, ValueRanges, tracked_width};
use crate::analysis::conditions::{Comparison, Condition};
use crate::analysis::known_bits::{Range, low_mask};
use crate::pattern::Match;

/// Something that is known of a value.
#[derive(Clone, Copy)]
pub(super) enum Claim {
    Within(Range),
    /// It stands in this relation to another value.
    Compares(IntPredicate, Value),
}

pub(super) type Claims = SmallVec<[(Value, Claim); 4]>;

/// What follows from `condition`, which `user` tests.
pub(super) fn of_condition(f: Function<'_>, ranges: &ValueRanges, condition: Condition, user: Inst) -> Claims {
    let mut claims = Claims::new();
    for part in condition.parts(f) {
        // Nobody asks again about an instruction that is only tested here.
        if part.value.as_inst().is_none() || !f.has_one_use(part.value) {
            within(f, part.value, Range::new(1, part.is_true.into(), part.is_true.into()), &mut claims);
        }
        if let Some(comparison) = part.comparison(f) {
            compared(f, ranges, comparison, user, &mut claims);
            compared(f, ranges, comparison.swapped(), user, &mut claims);
        }
    }
    claims
}

/// What follows when `switch` goes to `target`.
pub(super) fn of_switch(f: Function<'_>, ranges: &ValueRanges, switch: Inst, target: Block) -> Claims {
    let (selector, mut claims) = (f.operand(switch, 0), Claims::new());
    let Some(before) = ranges.range_at(f, selector, Point::before(switch)) else { return claims };
    let single = |case| f.imm(case).map(|bits| Range::new(before.width, bits, bits));
    let range = if f.block_operand(switch, 1) == target {
        let others = f.cases(switch).filter(|case| case.1 != target);
        Some(others.filter_map(|case| single(case.0)?.complement()).fold(before, Range::narrowed))
    } else {
        f.cases(switch).filter(|case| case.1 == target).filter_map(|case| single(case.0)).reduce(Range::hull)
    };
    range.into_iter().for_each(|range| within(f, selector, range, &mut claims));
    claims
}

fn compared(f: Function<'_>, ranges: &ValueRanges, comparison: Comparison, user: Inst, claims: &mut Claims) {
    let Comparison { predicate: holds, lhs: value, rhs: other } = comparison;
    if value.is_const() {
        return;
    }
    let is_pointer = f.type_of(value).is_ptr();
    if !other.is_const() || is_pointer && other != Value::NULL {
        claims.push((value, Claim::Compares(holds, other)));
    }
    if is_pointer && (other != Value::NULL || !holds.is_equality()) {
        return;
    }
    let bound = ranges.range_at(f, other, Point::before(user));
    if let Some(range) = bound.and_then(|bound| bound.allowing(holds)).filter(|range| !range.is_full()) {
        within(f, value, range, claims);
    }
}

/// Claims a range for `value`, and for what it is computed from by a step that can be undone.
fn within(f: Function<'_>, value: Value, range: Range, claims: &mut Claims) {
    if value.is_const() {
        return;
    }
    claims.push((value, Claim::Within(range)));
    let source = f.node(value).and_then(|n| {
        let width = tracked_width(f.type_of(n.a)).filter(|_| !n.a.is_const())?;
        let range = match n.op {
            Op::Binary(BinOp::Add) => range.offset(f.imm(n.b)?.wrapping_neg()),
            // A masked value is no greater than its source.
            Op::Binary(BinOp::And) => Range::new(width, Some(range.bounds(false).0).filter(|&min| min > 0)?, u128::MAX),
            Op::Cast(CastOp::ZExt) => range.narrowed(Range::new(range.width, 0, low_mask(width))).resize(width, false),
            Op::Cast(CastOp::SExt) => range.narrowed(Range::signed(range.width, width)).resize(width, false),
            Op::Cast(CastOp::Trunc) if n.has(Flags::NUW) => range.resize(width, false),
            _ => return None,
        };
        Some((n.a, Claim::Within(range)))
    });
    claims.extend(source);
}
