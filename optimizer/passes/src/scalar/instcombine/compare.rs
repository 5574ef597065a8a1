//! Rules for `icmp` on integers.

use llathe_ir::{BinOp::*, CastOp, Flags, IntPredicate, IntPredicate::*, Intrinsic, Op, Type, Value};

use super::Rewriter;
use super::arithmetic::affine;
use super::casts::narrow_operands;
use crate::analysis::known_bits::{Range, low_mask};
use crate::pattern::{Match, Node, no_wrap, outcomes, predicate_with, require};

/// The values of the left operand for which a comparison with a constant holds.
fn satisfying(r: &Rewriter, n: &Node) -> Option<Range> {
    let bound = r.imm(n.b)?;
    Range::satisfying(r.width(n.b)?, n.predicate()?, bound)
}

/// `x <= C` => `x < C + 1`; `x <u 1` => `x == 0`; `x >u MAX` => `x <s 0`; on `i1`, `x == 0` => `~x`
pub(super) fn strict_comparison(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let range = satisfying(r, n)?;
    let (predicate, bound) = range.as_comparison()?;
    if range.width == 1 {
        return Some(if bound == 0 { r.not(n.a) } else { n.a });
    }
    (Some(predicate) != n.predicate())
        .then(|| r.update(Op::ICmp(predicate), Flags::empty(), &[n.a, r.int(r.type_of(n.a), bound)]))
}

/// `zext x < zext y` => `x <u y`; `sext x < C` => `x < C`; `trunc nuw x == C` => `x == C`
pub(super) fn compare_of_extensions(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let predicate = n.predicate()?;
    if let Some((lhs, rhs, signed)) = narrow_operands(r, n) {
        let predicate = predicate_with(outcomes(predicate), signed && predicate.is_signed()).ok()?;
        return Some(r.icmp(predicate, lhs, rhs));
    }
    let bound = r.imm(n.b)?;
    let trunc = r.node(n.a).filter(|trunc| trunc.op == Op::Cast(CastOp::Trunc) && trunc.has(Flags::NUW))?;
    (!predicate.is_signed() && r.is_native(r.type_of(trunc.a))).then(|| r.icmp_imm(predicate, trunc.a, bound))
}

/// `x + C1 < C2`, `C1 - x == C2`, `~x > C` => a comparison of `x`, where one says the same
pub(super) fn compare_of_offset(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let (range, inner) = (satisfying(r, n)?, r.single_use(n.a)?);
    let (x, negated, added) = affine(r, &inner)?;
    let shifted = range.offset(added.wrapping_neg());
    if let Some((predicate, bound)) = if negated { shifted.negated() } else { shifted }.as_comparison() {
        return Some(r.icmp_imm(predicate, x, bound));
    }
    let predicate = n.predicate()?;
    let promise = no_wrap(predicate.is_signed());
    require(!negated && inner.has(promise))?;
    let bound = r.folded(Sub, promise, n.b, inner.b)?;
    Some(r.icmp(predicate, x, bound))
}

/// `x - y == 0`, `x ^ y == 0` => `x == y`; `x ^ C1 == C2` => `x == C1 ^ C2`; `f(x) == 0` => `x == 0` if `f` keeps zero
pub(super) fn equality_of_invertible(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let predicate = n.predicate().filter(|predicate| predicate.is_equality())?;
    let (bound, inner) = (r.imm(n.b)?, r.node(n.a)?);
    let no_wrap = inner.flags.intersects(Flags::NUW | Flags::NSW);
    let keeps_zero = match inner.operator() {
        Some(Xor | Sub) if !r.has_one_use(n.a) => false,
        Some(Xor | Sub) if bound == 0 => return Some(r.icmp(predicate, inner.a, inner.b)),
        Some(Xor) => return Some(r.icmp_imm(predicate, inner.a, bound ^ r.imm(inner.b)?)),
        Some(Shl) => no_wrap,
        Some(Mul) => r.imm(inner.b).is_some_and(|factor| factor & 1 == 1 || no_wrap && factor != 0),
        Some(LShr | AShr | UDiv | SDiv) => inner.has(Flags::EXACT),
        _ => matches!(inner.intrinsic?, Intrinsic::BSwap | Intrinsic::BitReverse | Intrinsic::CtPop | Intrinsic::Abs),
    };
    (keeps_zero && bound == 0).then(|| r.icmp(predicate, inner.a, n.b))
}

/// `x & 8 == 8` => `x & 8 != 0`; `x & -8 == 0`, `x >>u 3 == 0` => `x <u 8`; `x %s 8 == 0` => `x & 7 == 0`;
/// `(x >>u 2) & 1 == 0` => `x & 4 == 0`
pub(super) fn compare_of_bits(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let predicate = n.predicate().filter(|predicate| predicate.is_equality())?;
    let (bound, inner) = (r.imm(n.b)?, r.node(n.a)?);
    let (op, constant, width) = (inner.operator()?, r.imm(inner.b)?, r.width(n.a)?);
    if op == And && bound == constant && bound.is_power_of_two() {
        return Some(r.icmp_imm(predicate.inverse(), n.a, 0));
    }
    require(bound == 0 && r.has_one_use(n.a))?;
    let below = if predicate == Eq { Ult } else { Uge };
    let (x, tested) = match op {
        LShr | AShr => return Some(r.icmp_imm(below, inner.a, 1 << r.shift_amount(inner.b)?)),
        UDiv => return Some(r.icmp(below, inner.a, inner.b)),
        And if constant != 0 && constant == low_mask(width) & !low_mask(constant.trailing_zeros()) => {
            return Some(r.icmp_imm(below, inner.a, 1 << constant.trailing_zeros()));
        }
        SRem if constant.is_power_of_two() => (inner.a, constant - 1),
        And => {
            let shift = r.single_use(inner.a).filter(|shift| shift.is(LShr))?;
            (shift.a, constant << r.shift_amount(shift.b)?)
        }
        _ => return None,
    };
    let masked = r.mask(x, tested);
    Some(r.icmp(predicate, masked, n.b))
}

/// `trunc(x >> C) <s 0`, `x >>s y <s 0` => `x <s 0`, when the sign of `x` is what is tested; the same for `>s -1`
pub(super) fn compare_of_sign(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let predicate = n.predicate()?;
    require(predicate == Slt && r.cx.is_zero(n.b) || predicate == Sgt && r.is_all_ones(n.b))?;
    let x = match r.match_cast(n.a, CastOp::Trunc) {
        Some(wide) => {
            let shift = r.node(wide).filter(|shift| shift.is(LShr) || shift.is(AShr))?;
            (r.shift_amount(shift.b)? + r.width(n.a)? == r.width(wide)?).then_some(shift.a)?
        }
        None => r.binary_node(n.a, AShr)?.a,
    };
    Some(r.icmp_imm(predicate, x, if predicate == Slt { 0 } else { u128::MAX }))
}

/// `x + y < x + z` => `y < z` and `x + y < x` => `y < 0`, for an equality or when nothing wraps
pub(super) fn compare_of_shared_term(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let predicate = n.predicate().filter(|_| !n.b.is_const())?;
    let sum = |value| {
        r.binary_node(value, Add).filter(|sum| predicate.is_equality() || sum.has(no_wrap(predicate.is_signed())))
    };
    let (lhs, rhs) = (sum(n.a), sum(n.b));
    let zero = || r.cx.zero(r.type_of(n.a));
    let (y, z) = (lhs.zip(rhs).and_then(|(lhs, rhs)| lhs.shared_with(&rhs)).map(|(_, y, z)| (y, z)))
        .or_else(|| Some((lhs?.other(n.b)?, zero())))
        .or_else(|| rhs?.other(n.a).map(|z| (zero(), z)))?;
    Some(r.icmp(predicate, y, z))
}

/// `scmp(x, y) < 0` => `x <s y`, and so on for each comparison of a three-way result with a constant
pub(super) fn compare_of_three_way(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let call = r.node(n.a).filter(|call| matches!(call.intrinsic, Some(Intrinsic::SCmp | Intrinsic::UCmp)))?;
    let range = satisfying(r, n).filter(|_| n.ty == Type::I1)?;
    let results: [(u128, IntPredicate); 3] = [(u128::MAX, Ult), (0, Eq), (1, Ugt)];
    let bits =
        results.into_iter().filter(|&(result, _)| range.contains(result)).map(|(_, order)| outcomes(order)).sum();
    Some(match predicate_with(bits, call.intrinsic == Some(Intrinsic::SCmp)) {
        Ok(predicate) => r.icmp(predicate, call.a, call.b),
        Err(constant) => constant.into(),
    })
}
