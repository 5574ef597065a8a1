//! Rules for comparisons, and for conditions that settle one another.

use llathe_ir::eval::Float;
use llathe_ir::{BinOp, Flags, FloatPredicate, Function, IntPredicate, Op, Type, Value};

use crate::analysis::conditions::{Condition, implied_predicate};
use crate::analysis::known_bits::{is_non_zero, is_poison_only_with, known_bits, range};
use crate::pattern::{Match, Node, extremum_predicate, outcomes, require};

fn truth(f: Function<'_>, n: &Node, holds: bool) -> Option<Value> {
    Some(f.cx.splat(n.ty, holds.into()))
}

/// `x == x` => `true`, and `x == undef` likewise, as the `undef` may be `x`
pub(super) fn compare_with_itself(f: Function<'_>, n: &Node) -> Option<Value> {
    require(n.a == n.b || f.cx.is_undef_or_poison(n.b))?;
    truth(f, n, n.predicate()?.holds_when_equal())
}

/// `b != 0`, `zext b == 1` and their like => `b`, for a `b` of one bit
pub(super) fn compare_of_bool(f: Function<'_>, n: &Node) -> Option<Value> {
    let (bit, signed) = f.extension_of(n.a).unwrap_or((n.a, false));
    require(f.type_of(bit) == n.ty && f.imm(n.b).is_some())?;
    let ty = f.type_of(n.a);
    let outcome = |value| llathe_ir::fold::operation(f.cx, n.op, Flags::empty(), n.ty, &[f.cx.int(ty, value), n.b]);
    (f.imm(outcome(0)?)? == 0 && f.imm(outcome(if signed { -1 } else { 1 })?)? == 1).then_some(bit)
}

/// `x < y` => a constant, when their ranges or known bits decide it
pub(super) fn compare_by_range(f: Function<'_>, n: &Node) -> Option<Value> {
    let predicate = n.predicate()?;
    let rhs = range(f, n.b).filter(|range| !range.is_full())?;
    let by_bits = || {
        require(predicate.is_equality() && rhs.span() == 0)?;
        require(matches!(f.def(n.a)?.0, Op::Binary(BinOp::And | BinOp::Or | BinOp::Shl)))?;
        let bits = known_bits(f, n.a)?;
        (bits.zeros & rhs.first | bits.ones & !rhs.first != 0).then_some(predicate == IntPredicate::Ne)
    };
    truth(f, n, range(f, n.a)?.decide(predicate, rhs).or_else(by_bits)?)
}

/// `x == 0` => `false`, when `x` cannot be zero or null
pub(super) fn compare_with_zero(f: Function<'_>, n: &Node) -> Option<Value> {
    let predicate = n.predicate()?;
    require(f.cx.is_zero(n.b) && !predicate.is_signed() && is_non_zero(f, n.a))?;
    truth(f, n, outcomes(predicate) & outcomes(IntPredicate::Ugt) != 0)
}

/// `x & y <=u x`, `x %u y <u y`, `min(x, y) <= x`, `x +nuw y >=u x` and their like => `true`
pub(super) fn compare_with_bound(f: Function<'_>, n: &Node) -> Option<Value> {
    n.orders().into_iter().find_map(|(derived, bound)| {
        require(f.operands(derived.as_inst()?).iter().take(3).any(|&operand| operand == bound))?;
        let inner = f.node(derived)?;
        inner.other(bound)?;
        let holds = match inner.operator() {
            Some(BinOp::And) => IntPredicate::Ule,
            Some(BinOp::Or) => IntPredicate::Uge,
            Some(BinOp::Add) if inner.has(Flags::NUW) => IntPredicate::Uge,
            Some(BinOp::URem) if inner.b == bound => IntPredicate::Ult,
            Some(BinOp::URem | BinOp::UDiv | BinOp::LShr) if inner.a == bound => IntPredicate::Ule,
            Some(BinOp::Sub) if inner.a == bound && inner.has(Flags::NUW) => IntPredicate::Ule,
            _ => extremum_predicate(inner.intrinsic?)?,
        };
        truth(f, n, implied_predicate(&[holds], n.predicate_on(derived, bound)?)?)
    })
}

/// `p + C1 == p + C2` => a constant; an order is only known when both stay in their object
pub(super) fn compare_of_addresses(f: Function<'_>, n: &Node) -> Option<Value> {
    require(f.type_of(n.a).is_ptr() && !n.b.is_const())?;
    let split = |pointer: Value| match (pointer.as_inst(), f.match_gep(pointer)) {
        (Some(gep), Some((base, offset))) if offset.scaled.is_empty() => {
            (base, offset.constant, f.flags(gep).contains(Flags::INBOUNDS))
        }
        _ => (pointer, 0, true),
    };
    let ((base, offset, inside), (other, other_offset, other_inside)) = (split(n.a), split(n.b));
    let predicate = n.predicate()?;
    require(base == other && (predicate.is_equality() || inside && other_inside && !predicate.is_signed()))?;
    let outcome = [4, 1, 2][(offset.cmp(&other_offset) as i8 + 1) as usize];
    truth(f, n, outcomes(predicate) & outcome != 0)
}

/// `fcmp true x, y`, `fcmp olt x, NaN`, `fcmp ueq x, x` and their like => a constant
pub(super) fn trivial_float_compare(f: Function<'_>, n: &Node) -> Option<Value> {
    let Op::FCmp(predicate) = n.op else { return None };
    let constant = f.cx.as_float(n.b).zip(f.type_of(n.b).float_kind());
    let possible = match constant {
        Some((bits, kind)) if Float::new(kind, bits).is_nan() => FloatPredicate::Uno,
        _ if n.a == n.b => FloatPredicate::Ueq,
        _ => FloatPredicate::True,
    } as u8;
    let shared = predicate as u8 & possible;
    require(shared == 0 || shared == possible)?;
    truth(f, n, shared != 0)
}

/// `a && b` => `a`, `b` or `false`, when one settles the other; and the same for `||`
pub(super) fn implied_logic(f: Function<'_>, n: &Node) -> Option<Value> {
    require(n.ty == Type::I1)?;
    let (op, first, second) = n.as_logic()?;
    let neutral = op == BinOp::And;
    if let Some(holds) = Condition::new(first, neutral).implies(f, second) {
        return Some(if holds == neutral { first } else { holds.into() });
    }
    // A `select` hides poison in its second condition, which therefore cannot always stand alone.
    let stands_alone = || n.op != Op::Select || is_poison_only_with(f, second, first);
    (Condition::new(second, neutral).implies(f, first)? == neutral && stands_alone()).then_some(second)
}
