//! Rules for addition, subtraction, multiplication and division.

use llathe_ir::eval::Float;
use llathe_ir::{BinOp::*, CastOp, Flags, Op, Type, Value};

use super::Rewriter;
use crate::analysis::known_bits::{is_non_negative, low_mask};
use crate::pattern::{Match, Node, no_wrap, require};

const NONE: Flags = Flags::empty();
const NO_WRAP: Flags = Flags::NUW.union(Flags::NSW);

/// On `i1`, `x + y`, `x - y` => `x ^ y` and `x * y` => `x & y`
pub(super) fn arithmetic_on_bools(r: &mut Rewriter, n: &Node) -> Option<Value> {
    require(n.ty == Type::I1)?;
    Some(r.binary(if n.is(Mul) { And } else { Xor }, n.a, n.b))
}

/// `(x op C1) op C2` => `x op (C1 op C2)`
pub(super) fn reassociate_constants(r: &mut Rewriter, n: &Node) -> Option<Value> {
    require(n.b.is_const())?;
    let (op, inner) = (n.operator()?, r.node(n.a)?);
    let inner_flags = match inner.operator()? {
        Or if op == Add && inner.has(Flags::DISJOINT) => NO_WRAP,
        found => Some(inner.flags).filter(|_| found == op)?,
    };
    let constant = r.folded(op, NONE, inner.b, n.b)?;
    let kept = (n.flags & inner_flags).iter().filter(|&flag| r.folded(op, flag, inner.b, n.b).is_some()).collect();
    Some(r.binary_with(op, kept, inner.a, constant))
}

/// `x - C` => `x + -C`
pub(super) fn sub_of_constant(r: &mut Rewriter, n: &Node) -> Option<Value> {
    require(n.b.is_const())?;
    let zero = r.cx.zero(n.ty);
    let negated = r.folded(Sub, NONE, zero, n.b)?;
    let flags = if r.folded(Sub, Flags::NSW, zero, n.b).is_some() { n.flags & Flags::NSW } else { NONE };
    Some(r.binary_with(Add, flags, n.a, negated))
}

/// `x + C`, `C - x` or `~x`, as `x`, whether it is negated, and what is added.
pub(super) fn affine(r: &Rewriter, n: &Node) -> Option<(Value, bool, u128)> {
    match n.operator()? {
        Add => Some((n.a, false, r.imm(n.b)?)),
        Sub => Some((n.b, true, r.imm(n.a)?)),
        Xor if r.is_all_ones(n.b) => Some((n.a, true, u128::MAX)),
        _ => None,
    }
}

/// `C1 - (x + C2)`, `~x + C`, `~(C - x)` and their like => `x + C3` or `C3 - x`; `-1 - x` => `~x`
pub(super) fn combine_affine(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let (operand, negates, outer) = affine(r, n)?;
    if n.is(Sub) && r.is_all_ones(n.a) {
        return Some(r.not(n.b));
    }
    let (x, negated, inner) = affine(r, &r.node(operand)?)?;
    let constant = r.int(n.ty, if negates { outer.wrapping_sub(inner) } else { outer.wrapping_add(inner) });
    Some(if negates == negated { r.binary(Add, x, constant) } else { r.binary(Sub, constant, x) })
}

/// `x + -y` => `x - y`; `x - -y` => `x + y`; `-(x - y)` => `y - x`
pub(super) fn add_of_negation(r: &mut Rewriter, n: &Node) -> Option<Value> {
    if n.is(Add) {
        let (x, y) = n.orders().into_iter().find_map(|(x, other)| Some((x, r.negation_of(other)?)))?;
        return Some(r.binary(Sub, x, y));
    }
    let inner = r.binary_node(n.b, Sub)?;
    if r.cx.is_zero(inner.a) {
        return Some(r.binary(Add, n.a, inner.b));
    }
    r.cx.is_zero(n.a).then(|| r.binary(Sub, inner.b, inner.a))
}

/// `(x + y) - (x + z)` => `y - z`; `x - (x + y)`, `(x - y) - x` => `-y`
pub(super) fn sub_of_shared_term(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let Some(rhs) = r.binary_node(n.b, Add) else {
        let lhs = r.binary_node(n.a, Sub).filter(|lhs| lhs.a == n.b)?;
        return Some(r.negate(lhs.b));
    };
    if let Some(y) = rhs.other(n.a) {
        return Some(r.negate(y));
    }
    let (_, y, z) = r.binary_node(n.a, Add)?.shared_with(&rhs)?;
    Some(r.binary(Sub, y, z))
}

/// `x * C` or `x << log C`, as `x` and `C`.
fn multiple(r: &Rewriter, n: &Node) -> Option<(Value, u128)> {
    match n.operator()? {
        Mul => Some((n.a, r.imm(n.b)?)),
        Shl => Some((n.a, 1 << r.shift_amount(n.b)?)),
        _ => None,
    }
}

/// `x * C1 ± x * C2` => `x * (C1 ± C2)`, where a factor may be one
pub(super) fn collect_multiples(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let term = |value| r.single_use(value).and_then(|node| multiple(r, &node)).unwrap_or((value, 1));
    let ((x, left), (other, right)) = (term(n.a), term(n.b));
    require(x == other && r.width(x).is_some())?;
    let factor = if n.is(Add) { left.wrapping_add(right) } else { left.wrapping_sub(right) };
    Some(r.binary_imm(Mul, NONE, x, factor))
}

/// `(x + C1) ± (y + C2)` => `(x ± y) + (C1 ± C2)`
pub(super) fn gather_constants(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let (lhs, rhs, op) = (r.binary_node(n.a, Add)?, r.binary_node(n.b, Add)?, n.operator()?);
    require(r.has_one_use(n.a) && r.has_one_use(n.b))?;
    let constant = r.folded(op, NONE, lhs.b, rhs.b)?;
    let variable = r.binary(op, lhs.a, rhs.a);
    Some(r.binary(Add, variable, constant))
}

/// `x - (x & C)` => `x & ~C`; `x - x / y * y` => `x % y`
pub(super) fn sub_of_rounded(r: &mut Rewriter, n: &Node) -> Option<Value> {
    if let Some((x, mask)) = r.with_imm(n.b, And) {
        return (x == n.a).then(|| r.mask(x, !mask));
    }
    let product = r.binary_node(n.b, Mul).filter(|_| r.has_one_use(n.b))?;
    let (op, y) = product.orders().into_iter().find_map(|(quotient, y)| {
        let division = r.single_use(quotient).filter(|division| (division.a, division.b) == (n.a, y))?;
        Some((if division.is(UDiv) { URem } else { require(division.is(SDiv)).map(|()| SRem)? }, y))
    })?;
    Some(r.binary(op, n.a, y))
}

/// `(x << C1) * C2`, `(x * C1) << C2` => `x * C3`
pub(super) fn scale_of_scaled(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let (_, outer) = multiple(r, n)?;
    let inner = r.single_use(n.a).filter(|inner| inner.op != n.op)?;
    let (x, factor) = multiple(r, &inner)?;
    Some(r.binary_imm(Mul, n.flags & inner.flags & Flags::NUW, x, factor.wrapping_mul(outer)))
}

/// `x * -1`, `x /s -1` => `-x`
pub(super) fn by_minus_one(r: &mut Rewriter, n: &Node) -> Option<Value> {
    require((n.is(Mul) || n.is(SDiv)) && r.is_all_ones(n.b))?;
    Some(r.negate(n.a))
}

/// `x * 2^k` => `x << k`
pub(super) fn mul_by_power_of_two(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let exponent = r.imm(n.b).filter(|factor| factor.is_power_of_two())?.ilog2();
    // The highest power of two is negative as a factor, but not as a shift.
    let flags = if exponent + 1 == r.width(n.a)? { n.flags - Flags::NSW } else { n.flags };
    Some(r.binary_imm(Shl, flags, n.a, exponent.into()))
}

/// `(x * C1) / C2` => `x * (C1 / C2)` and `(x * C1) % C2` => `0`, when nothing wraps and `C2` divides `C1`
pub(super) fn divide_multiple(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let (divisor, inner) = (r.imm(n.b)?, r.node(n.a)?);
    let (x, factor) = multiple(r, &inner)?;
    let signed = n.is(SDiv) || n.is(SRem);
    let positive = (factor | divisor) >> (r.width(x)? - 1) == 0;
    require(inner.has(no_wrap(signed)) && (positive || !signed) && factor.checked_rem(divisor)? == 0)?;
    Some(if n.is(URem) || n.is(SRem) {
        r.cx.zero(n.ty)
    } else {
        r.binary_imm(Mul, no_wrap(signed), x, factor / divisor)
    })
}

/// `x /u 2^k` => `x >>u k`; `x %u 2^k` => `x & (2^k - 1)`; an exact `x /s 2^k` => `x >>s k`
pub(super) fn divide_by_power_of_two(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let exponent = match r.imm(n.b) {
        Some(divisor) => r.int(n.ty, Some(divisor).filter(|divisor| divisor.is_power_of_two())?.ilog2().into()),
        None => r.binary_node(n.b, Shl).filter(|power| r.imm(power.a) == Some(1))?.b,
    };
    match n.operator()? {
        UDiv => Some(r.binary_with(LShr, n.flags, n.a, exponent)),
        SDiv if n.has(Flags::EXACT) && is_non_negative(r.view(), n.b) => {
            Some(r.binary_with(AShr, n.flags, n.a, exponent))
        }
        URem => {
            let mask = r.binary_imm(Add, NONE, n.b, low_mask(r.width(n.b)?));
            Some(r.binary(And, n.a, mask))
        }
        _ => None,
    }
}

/// `sdiv`, `srem`, `ashr` and `sext` of what is not negative => `udiv`, `urem`, `lshr` and `zext nneg`
pub(super) fn drop_signedness(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let (op, flags) = match n.op {
        Op::Binary(SDiv) if is_non_negative(r.view(), n.b) => (Op::Binary(UDiv), n.flags),
        Op::Binary(SRem) if is_non_negative(r.view(), n.b) => (Op::Binary(URem), n.flags),
        Op::Binary(AShr) => (Op::Binary(LShr), n.flags),
        Op::Cast(CastOp::SExt) => (Op::Cast(CastOp::ZExt), Flags::NNEG),
        _ => return None,
    };
    require(is_non_negative(r.view(), n.a))?;
    r.set_op(n.inst, op);
    r.set_flags(n.inst, flags);
    Some(n.value())
}

/// `x + -y` => `x - y`; `x - -y` => `x + y`; `-0.0 - y` => `-y`
pub(super) fn float_negation(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let negated = |value| r.node(value).filter(|node| node.op == Op::FNeg).map(|node| node.a);
    match n.operator()? {
        FAdd => {
            let (x, y) = n.orders().into_iter().find_map(|(x, other)| Some((x, negated(other)?)))?;
            Some(r.binary_with(FSub, n.flags, x, y))
        }
        FSub if float_constant(r, n.a).is_some_and(|lhs| lhs.is_zero() && lhs.is_negative()) => {
            r.has_default_arithmetic(n.ty).then(|| r.emit(Op::FNeg, n.ty, n.flags, &[n.b]))
        }
        FSub => negated(n.b).map(|y| r.binary_with(FAdd, n.flags, n.a, y)),
        _ => None,
    }
}

/// `x / C` => `x * (1 / C)`, when the reciprocal is exact
pub(super) fn divide_by_reciprocal(r: &mut Rewriter, n: &Node) -> Option<Value> {
    require(n.is(FDiv))?;
    let reciprocal = r.cx.float(n.ty, float_constant(r, n.b)?.exact_reciprocal()?.bits);
    Some(r.binary_with(FMul, n.flags, n.a, reciprocal))
}

pub(super) fn float_constant(r: &Rewriter, value: Value) -> Option<Float> {
    let lane = r.cx.splat_value(value).unwrap_or(value);
    let bits = r.cx.as_float(lane)?;
    Some(Float::new(r.type_of(lane).float_kind()?, bits))
}
