//! Rules that invert, merge and decide conditions.

use llathe_ir::{BinOp::*, Flags, IntPredicate::*, Op, Type, Value};

use super::Rewriter;
use crate::analysis::conditions::{Condition, dominating_conditions};
use crate::analysis::known_bits::{Range, low_mask};
use crate::pattern::{Match, Node, outcomes, predicate_with, require, share_an_order};

/// How many blocks back a branch is looked for.
const MAX_BRANCHES: usize = 4;

/// The operation that gives the opposite of a comparison which only one instruction uses.
fn inverse_comparison(r: &Rewriter, value: Value) -> Option<(Node, Op)> {
    let n = r.single_use(value)?;
    match n.op {
        Op::ICmp(predicate) => Some((n, Op::ICmp(predicate.inverse()))),
        Op::FCmp(predicate) => Some((n, Op::FCmp(predicate.inverse()))),
        _ => None,
    }
}

/// The opposite of a condition, if that takes no more instructions than the condition itself.
pub(super) fn free_inverse(r: &mut Rewriter, value: Value) -> Option<Value> {
    r.not_of(value).or_else(|| inverse_comparison(r, value).map(|(n, op)| r.emit(op, n.ty, n.flags, &[n.a, n.b])))
}

/// `~(x < y)` => `x >= y`; `~(a && b)` => `~a || ~b`, when both can be inverted like that
pub(super) fn invert_condition(r: &mut Rewriter, n: &Node) -> Option<Value> {
    require(r.is_all_ones(n.b))?;
    let inner = r.single_use(n.a)?;
    let Some((op, first, second)) = inner.as_logic() else { return free_inverse(r, n.a) };
    require([first, second].into_iter().all(|part| r.not_of(part).is_some() || inverse_comparison(r, part).is_some()))?;
    let (first, second) = (free_inverse(r, first)?, free_inverse(r, second)?);
    Some(match (inner.op, op) {
        (Op::Select, And) => r.select(first, Value::TRUE, second),
        (Op::Select, _) => r.select(first, second, Value::FALSE),
        _ => r.binary(if op == And { Or } else { And }, first, second),
    })
}

/// `x < y || x == y` => `x <= y`; `x >= 3 && x < 7` => `x - 3 <u 4`; `x == 4 || x == 6` => `x & ~2 == 4`
///
/// The result depends only on what the first comparison depends on, so it is sound for the `select` forms too.
pub(super) fn merge_comparisons(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let (op, first, second) = n.as_logic()?;
    // A comparison with other users stays under its `not`.
    let (negated, first, second) = (r.not_of(first), r.node(first)?, r.node(second)?);
    let test = negated.map_or(Some(first), |test| r.node(test))?;
    let left = test.predicate().map(|it| if negated.is_some() { it.inverse() } else { it })?;
    if let Some(right) = second.predicate_on(test.a, test.b).filter(|&right| share_an_order(left, right)) {
        let bits = if op == And { outcomes(left) & outcomes(right) } else { outcomes(left) | outcomes(right) };
        let merged = predicate_with(bits, left.is_signed() || right.is_signed());
        return Some(merged.map_or_else(Value::from, |predicate| r.icmp(predicate, test.a, test.b)));
    }
    require(negated.is_none())?;
    // A conjunction fails on the union of the values that fail its parts.
    let truth = op == Or;
    let range = |test: &Node| Condition::new(test.value(), truth).comparison(r.view())?.range(r.view());
    let ((x, one), (y, other)) = (range(&first)?, range(&second)?);
    require(x == y)?;
    let both_die = r.has_one_use(first.inst) && r.has_one_use(second.inst);
    let Some(union) = one.exact_union(other) else {
        let difference = one.first ^ other.first;
        require(both_die && one.span() == 0 && other.span() == 0 && difference.is_power_of_two())?;
        let masked = r.mask(x, !difference);
        return Some(r.icmp_imm(if truth { Eq } else { Ne }, masked, one.first & !difference));
    };
    let Some(outside) = union.complement() else { return Some(truth.into()) };
    let holds = if truth { union } else { outside };
    (both_die || holds.as_comparison().is_some()).then(|| test_range(r, x, holds))
}

fn test_range(r: &mut Rewriter, x: Value, range: Range) -> Value {
    if let Some((predicate, bound)) = range.as_comparison() {
        return r.icmp_imm(predicate, x, bound);
    }
    let distance = r.binary_imm(Add, Flags::empty(), x, range.first.wrapping_neg());
    r.icmp_imm(Ult, distance, range.span() + 1)
}

/// `x & 1 == 0 & x & 4 == 4` => `x & 5 == 4`; `x == 0 & y == 0` => `x | y == 0`; and their negations
pub(super) fn merge_bit_tests(r: &mut Rewriter, n: &Node) -> Option<Value> {
    require(n.ty == Type::I1)?;
    let wanted = if n.is(And) { Eq } else { Ne };
    // The subject, the mask, and the bits that it has there when the test is `wanted`.
    let test = |value| {
        let test = r.single_use(value)?;
        let (predicate, bound) = (test.predicate()?, r.imm(test.b)?);
        let (x, mask) = r.with_imm(test.a, And).unwrap_or((test.a, low_mask(r.width(test.a)?)));
        require(bound & !mask == 0 && (predicate == wanted || predicate.is_equality() && mask.is_power_of_two()))?;
        Some((test.a, x, mask, if predicate == wanted { bound } else { bound ^ mask }, predicate == wanted))
    };
    let ((lhs, x, x_mask, x_bits, x_plain), (rhs, y, y_mask, y_bits, y_plain)) = (test(n.a)?, test(n.b)?);
    if x == y && (x_bits ^ y_bits) & x_mask & y_mask == 0 {
        let masked = r.mask(x, x_mask | y_mask);
        return Some(r.icmp_imm(wanted, masked, x_bits | y_bits));
    }
    require(x_plain && y_plain && x_bits | y_bits == 0 && r.type_of(lhs) == r.type_of(rhs))?;
    let either = r.binary(Or, lhs, rhs);
    Some(r.icmp_imm(wanted, either, 0))
}

/// A comparison => a constant, when a branch on the only way into its block settles it
pub(super) fn dominating_condition(r: &mut Rewriter, n: &Node) -> Option<Value> {
    require(n.ty == Type::I1)?;
    let f = r.view();
    let mut branches = dominating_conditions(f, None, f.block_of(n.inst), MAX_BRANCHES);
    branches.find_map(|condition| condition.implies(f, n.value())).map(Value::from)
}
