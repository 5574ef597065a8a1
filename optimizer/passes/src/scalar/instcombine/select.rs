//! Rules for `select`.

use llathe_ir::{BinOp::*, CastOp, Flags, IntPredicate::*, Intrinsic, Op, Type, Value};

use super::Rewriter;
use super::conditions::free_inverse;
use crate::analysis::known_bits::{Range, is_poison_only_with, low_mask};
use crate::pattern::{Match, Node, extremum_predicate, require};

/// The result of `n` if its first operand were the constant `operand`.
pub(super) fn fold_with(r: &Rewriter, n: &Node, operand: Value) -> Option<Value> {
    r.fold(n.op, n.flags, n.ty, &[operand, n.b][..r.operands(n.inst).len()])
}

/// `op(c ? C1 : C2, C3)` => `c ? op(C1, C3) : op(C2, C3)`; a comparison needs only one constant arm
pub(super) fn fold_into_select(r: &mut Rewriter, n: &Node) -> Option<Value> {
    require(n.b.is_const() && r.def(n.a)?.0 == Op::Select)?;
    let select = r.node(n.a).filter(|select| r.type_of(select.a) == Type::I1 && select.ty != Type::I1)?;
    let (is_comparison, dies) = (n.predicate().is_some(), r.has_one_use(n.a));
    // In a three-way result the other arm is one of two constants, so its comparison folds in turn.
    let has_two_values = |arm| match r.def(arm) {
        Some((Op::Cast(_), &[bit])) => r.type_of(bit) == Type::I1,
        Some((Op::Select, &[_, first, second])) => first.is_const() && second.is_const(),
        _ => false,
    };
    let may_compare = is_comparison && (dies || has_two_values(select.b) || has_two_values(select.c));
    let (if_true, if_false) = match (fold_with(r, n, select.b), fold_with(r, n, select.c)) {
        (Some(if_true), Some(if_false)) if dies || is_comparison => (if_true, if_false),
        (Some(if_true), None) if may_compare => (if_true, r.emit(n.op, n.ty, n.flags, &[select.c, n.b])),
        (None, Some(if_false)) if may_compare => (r.emit(n.op, n.ty, n.flags, &[select.b, n.b]), if_false),
        _ => return None,
    };
    Some(r.select(select.a, if_true, if_false))
}

/// `~c ? x : y` => `c ? y : x`, unless this is the form of `~c && x` or `~c || y`
pub(super) fn select_on_not(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let condition = r.not_of(n.a).filter(|_| n.as_logic().is_none())?;
    Some(r.emit(Op::Select, n.ty, n.flags, &[condition, n.c, n.b]))
}

/// `c ? (c ? x : _) : y`, `c ? x : (c ? _ : y)` => `c ? x : y`
pub(super) fn nested_select(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let nested = |arm| r.node(arm).filter(|inner| inner.op == Op::Select && inner.a == n.a);
    let arms = (nested(n.b).map_or(n.b, |inner| inner.b), nested(n.c).map_or(n.c, |inner| inner.c));
    (arms != (n.b, n.c)).then(|| r.update(Op::Select, n.flags, &[n.a, arms.0, arms.1]))
}

/// `c ? x : false` => `c & x` when that spreads no poison; `c ? false : x` => `~c ? x : false`; the same for `|`
pub(super) fn select_to_logic(r: &mut Rewriter, n: &Node) -> Option<Value> {
    if let Some((op, first, second)) = n.as_logic() {
        return is_poison_only_with(r.view(), second, first).then(|| r.binary(op, first, second));
    }
    require(n.b == Value::FALSE || n.c == Value::TRUE)?;
    let inverse = free_inverse(r, n.a).unwrap_or_else(|| r.not(n.a));
    Some(r.select(inverse, n.c, n.b))
}

/// `c ? 1 : 0` => `zext c`; `c ? -1 : 0` => `sext c`; `c ? x + 1 : x` => `x + zext c`; and with the arms exchanged
pub(super) fn select_to_extension(r: &mut Rewriter, n: &Node) -> Option<Value> {
    require(r.width(n.b)? > 1 && r.type_of(n.a) == r.cx.with_scalar_type(n.ty, Type::I1))?;
    let step = |high: Value, base: Value| match r.imm(base) {
        Some(0) if r.is_all_ones(high) => Some(CastOp::SExt),
        Some(low) => (low == 0 && r.imm(high)? == 1).then_some(CastOp::ZExt),
        None => (r.with_imm(high, Add)? == (base, 1) && r.has_one_use(high)).then_some(CastOp::ZExt),
    };
    let (op, condition, base) = match step(n.b, n.c) {
        Some(op) => (op, n.a, n.c),
        None => (step(n.c, n.b)?, free_inverse(r, n.a).unwrap_or_else(|| r.not(n.a)), n.b),
    };
    let extended = r.cast(op, condition, n.ty);
    Some(r.binary(Add, base, extended))
}

/// `x < y ? x : y` => `min(x, y)`, also when a constant bound is off by one; and the same for `max`
pub(super) fn select_to_extremum(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let (test, width) = (r.node(n.a)?, r.width(n.b)?);
    let stated = test.predicate().filter(|predicate| !predicate.is_equality())?;
    let (picks_x, y) = match (n.b == test.a, n.c == test.a) {
        (true, _) => (stated, n.c),
        (_, true) => (stated.inverse(), n.b),
        _ => return None,
    };
    let (id, orders) = match picks_x {
        Ult | Ule => (Intrinsic::UMin, [Ult, Ule]),
        Ugt | Uge => (Intrinsic::UMax, [Ugt, Uge]),
        Slt | Sle => (Intrinsic::SMin, [Slt, Sle]),
        _ => (Intrinsic::SMax, [Sgt, Sge]),
    };
    if y != test.b {
        let (tested, bound) = (Range::satisfying(width, picks_x, r.imm(test.b)?), r.imm(y)?);
        require(orders.into_iter().any(|order| Range::satisfying(width, order, bound) == tested))?;
    }
    Some(r.intrinsic(id, &[test.a, y]))
}

/// `x < C1 ? C1 : min(x, C2)` => `max(min(x, C2), C1)` if `C1 <= C2`, also truncated; and with `min` and `max` exchanged
pub(super) fn select_to_clamp(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let (arm, constant) = if n.b.is_const() { (n.c, r.imm(n.b)?) } else { (n.b, r.imm(n.c)?) };
    let inner = r.node(r.match_cast(arm, CastOp::Trunc).unwrap_or(arm))?;
    let (keeps, test, width) = (extremum_predicate(inner.intrinsic?)?, r.node(n.a)?, r.width(inner.a)?);
    let picks_constant = test.predicate().map(|stated| if n.b.is_const() { stated } else { stated.inverse() })?;
    let (limit, tested) = (r.imm(inner.b)?, r.imm(test.b).filter(|_| test.a == inner.a)?);
    let region = Range::satisfying(width, picks_constant, tested);
    let fits = |&bound: &u128| {
        bound & low_mask(r.width(arm).unwrap_or(0)) == constant
            && Range::satisfying(width, keeps, limit).is_some_and(|kept| kept.contains(bound))
            && [keeps, keeps.swapped().inverse()].into_iter().any(|it| Range::satisfying(width, it, bound) == region)
    };
    let bound = [0, 1, u128::MAX].map(|step| tested.wrapping_add(step) & low_mask(width)).into_iter().find(fits)?;
    let id = match keeps {
        Ule => Intrinsic::UMax,
        Uge => Intrinsic::UMin,
        Sle => Intrinsic::SMax,
        _ => Intrinsic::SMin,
    };
    let clamped = r.intrinsic(id, &[inner.value(), r.int(inner.ty, bound)]);
    Some(r.resize(clamped, n.ty, false))
}

/// `x < 0 ? -x : x` => `abs(x)`
pub(super) fn select_to_abs(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let test = r.node(n.a)?;
    let (negated, x) = match test.predicate()? {
        Slt if r.imm(test.b)? <= 1 && r.width(test.b)? > 1 => (n.b, n.c),
        Sgt if r.imm(test.b)? == 0 || r.is_all_ones(test.b) => (n.c, n.b),
        _ => return None,
    };
    require(x == test.a && r.negation_of(negated)? == x)?;
    let no_wrap = r.node(negated)?.has(Flags::NSW);
    Some(r.intrinsic(Intrinsic::Abs, &[x, no_wrap.into()]))
}

/// `c ? x op y : x op z` => `x op (c ? y : z)`; `c ? cast y : cast z` => `cast(c ? y : z)`
pub(super) fn select_of_operations(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let (first, second) = (r.single_use(n.b)?, r.single_use(n.c)?);
    require(first.op == second.op && r.type_of(n.a) == Type::I1)?;
    let flags = first.flags & second.flags;
    match first.op {
        Op::Cast(_) if r.type_of(first.a) == r.type_of(second.a) && r.type_of(first.a).is_scalar() => {
            let source = r.select(n.a, first.a, second.a);
            Some(r.emit(first.op, n.ty, flags, &[source]))
        }
        // Poison from the condition would make a division undefined.
        Op::Binary(op) if op.is_division() => None,
        Op::Binary(op) if first.a == second.a => {
            let rhs = r.select(n.a, first.b, second.b);
            Some(r.binary_with(op, flags, first.a, rhs))
        }
        Op::Binary(op) if first.b == second.b => {
            let lhs = r.select(n.a, first.a, second.a);
            Some(r.binary_with(op, flags, lhs, first.b))
        }
        _ => None,
    }
}
