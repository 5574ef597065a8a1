//! Rules for `getelementptr`, and for differences and comparisons of pointers. None changes a pointer's provenance.

use llathe_ir::{AttrKind, BinOp::*, CastOp, Flags, GepOffset, Op, Type, Value};

use super::Rewriter;
use crate::analysis::known_bits::is_non_negative;
use crate::pattern::{Match, Node, outcomes, predicate_with, require};

const INBOUNDS: Flags = Flags::INBOUNDS.union(Flags::NUSW);

/// The base, offset and flags of a scalar `getelementptr` instruction.
fn gep(r: &Rewriter, value: Value) -> Option<(Value, GepOffset, Flags)> {
    let inst = value.as_inst()?;
    r.match_gep(value).map(|(base, offset)| (base, offset, r.flags(inst)))
}

fn constant_gep(r: &Rewriter, value: Value) -> Option<(Value, i64, Flags)> {
    require(matches!(r.def(value)?, (Op::Gep(_), [_, indices @ ..]) if indices.iter().all(|index| index.is_const())))?;
    gep(r, value)
        .filter(|(_, offset, _)| offset.scaled.is_empty())
        .map(|(base, offset, flags)| (base, offset.constant, flags))
}

/// The flags that hold for the sum of two offsets. Without `inbounds`, the signed sum might overflow.
fn merged(first: Flags, second: Flags) -> Flags {
    let both = first & second;
    if both.contains(INBOUNDS) { both } else { both & Flags::NUW }
}

/// `gep(gep(p, C1), C2)` and any `gep` with constant indices => `gep i8, p, C`
pub(super) fn constant_offset(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let (mut base, mut offset, mut flags) = constant_gep(r, n.value())?;
    if let Some((root, inner, inner_flags)) = constant_gep(r, base) {
        (base, offset, flags) = (root, offset.wrapping_add(inner), merged(flags, inner_flags));
    }
    let index = r.cx.int(r.cx.index_type(n.ty), offset);
    // A step forward that does not wrap as a signed offset does not wrap as an unsigned one either.
    if flags.contains(Flags::NUSW) && r.cx.as_i64(index)? >= 0 {
        flags |= Flags::NUW;
    }
    let op = Op::Gep(Type::I8);
    ((op, flags, &[base, index][..]) != (n.op, n.flags, r.operands(n.inst)))
        .then(|| r.update(op, flags, &[base, index]))
}

/// `gep(gep(p, C), i)` => `gep(gep(p, i), C)`, when both step forward, so that an access can absorb the constant
pub(super) fn offset_last(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let (root, constant, inner_flags) = constant_gep(r, n.a).filter(|_| r.has_one_use(n.a))?;
    let (_, offset, _) = gep(r, n.value())?;
    let &[(index, _)] = &offset.scaled[..] else { return None };
    let is_only_step = r.operands(n.inst)[1..].iter().all(|&other| other == index || r.cx.is_zero(other));
    require(is_only_step && constant > 0 && (n.flags & inner_flags).contains(INBOUNDS))?;
    require(r.type_of(index) == r.cx.index_type(n.ty) && (n.has(Flags::NUW) || is_non_negative(r.view(), index)))?;
    let mut operands = r.operands(n.inst).to_vec();
    operands[0] = root;
    let indexed = r.emit(n.op, n.ty, n.flags, &operands);
    let constant = r.cx.int(r.cx.index_type(n.ty), constant);
    Some(r.emit(Op::Gep(Type::I8), n.ty, INBOUNDS | Flags::NUW, &[indexed, constant]))
}

/// `gep T, p, (x / sizeof T)` => `gep i8, p, x`, when the division is exact
pub(super) fn index_of_exact_quotient(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let quotient = r.node(n.b).filter(|quotient| quotient.has(Flags::EXACT) && quotient.ty == r.cx.index_type(n.ty))?;
    let divisor = if quotient.operator()?.is_shift() { 1 << r.shift_amount(quotient.b)? } else { r.imm(quotient.b)? };
    let (_, offset, _) = gep(r, n.value())?;
    require(offset.constant == 0 && offset.scaled[..] == [(n.b, divisor.try_into().ok()?)])?;
    let flags = if divisor >> (r.width(n.b)? - 1) == 0 { n.flags & INBOUNDS } else { Flags::empty() };
    Some(r.update(Op::Gep(Type::I8), flags, &[n.a, quotient.a]))
}

/// Whether `integer` holds all of `pointer`, to all of which offsets apply.
fn is_address_type(r: &Rewriter, pointer: Type, integer: Type) -> bool {
    pointer.address_space().is_some_and(|space| !r.cx.data_layout().is_non_integral(space))
        && integer == r.cx.index_type(pointer)
        && r.cx.size_in_bits(pointer) == r.cx.size_in_bits(integer)
}

/// The pointer whose whole address `value` is.
fn pointer_of(r: &Rewriter, value: Value) -> Option<Value> {
    r.match_cast(value, CastOp::PtrToInt).filter(|&pointer| is_address_type(r, r.type_of(pointer), r.type_of(value)))
}

/// The offsets of two pointers from a base that they share, with the flags of both.
fn offsets_from_shared_base(r: &Rewriter, lhs: Value, rhs: Value) -> Option<(GepOffset, GepOffset, Flags)> {
    let simple =
        |pointer| gep(r, pointer).filter(|(_, offset, _)| offset.scaled.len() + usize::from(offset.constant != 0) <= 1);
    match (simple(lhs), simple(rhs)) {
        (Some((base, offset, flags)), _) if base == rhs => Some((offset, GepOffset::default(), flags)),
        (_, Some((base, offset, flags))) if base == lhs => Some((GepOffset::default(), offset, flags)),
        (Some(left), Some(right)) if left.0 == right.0 => Some((left.1, right.1, left.2 & right.2)),
        _ => None,
    }
}

/// Computes an offset of at most one term, whose product has `flags`.
fn emit_offset(r: &mut Rewriter, offset: &GepOffset, ty: Type, flags: Flags) -> Value {
    let Some(&(index, scale)) = offset.scaled.first() else { return r.cx.int(ty, offset.constant) };
    let index = r.resize(index, ty, true);
    r.binary_imm(Mul, flags, index, scale.into())
}

/// `ptrtoint(p + x) - ptrtoint(p + y)` => `x - y`
pub(super) fn pointer_difference(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let (left, right, flags) = offsets_from_shared_base(r, pointer_of(r, n.a)?, pointer_of(r, n.b)?)?;
    let signed = flags.contains(Flags::NUSW);
    let is_forward = signed && n.has(Flags::NUW) && right == GepOffset::default() && has_positive_scale(&left, n.ty);
    let mut promises = Flags::empty();
    promises.set(Flags::NSW, signed);
    promises.set(Flags::NUW, flags.contains(Flags::NUW) || is_forward);
    let [lhs, rhs] = [left, right].map(|offset| emit_offset(r, &offset, n.ty, promises));
    Some(r.binary(Sub, lhs, rhs))
}

fn has_positive_scale(offset: &GepOffset, ty: Type) -> bool {
    let width = ty.int_width().unwrap_or(1);
    offset.scaled.iter().all(|&(_, scale)| scale != 0 && scale >> (width - 1) == 0)
}

/// `ptrtoint p < ptrtoint q` => `p < q`; `inttoptr x == null` => `x == 0`
pub(super) fn compare_of_pointer_casts(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let source = |value| {
        let address =
            || r.match_cast(value, CastOp::IntToPtr).filter(|&x| is_address_type(r, r.type_of(value), r.type_of(x)));
        pointer_of(r, value).or_else(address)
    };
    let lhs = source(n.a)?;
    let ty = r.type_of(lhs);
    let rhs = if r.cx.is_zero(n.b) { r.cx.zero(ty) } else { source(n.b).filter(|&rhs| r.type_of(rhs) == ty)? };
    Some(r.icmp(n.predicate()?, lhs, rhs))
}

/// `gep(p, i) < gep(p, j)` => `i <s j` and `gep(p, i) == p` => `i == 0`, when they stay in their object
pub(super) fn compare_of_offsets(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let predicate = n.predicate().filter(|predicate| !predicate.is_signed() && r.type_of(n.a).is_ptr())?;
    let (left, right, flags) = offsets_from_shared_base(r, n.a, n.b)?;
    let ty = r.cx.index_type(r.type_of(n.a));
    let scale = left.scaled.first().or(right.scaled.first())?.1;
    require(flags.contains(INBOUNDS) && has_positive_scale(&left, ty) && has_positive_scale(&right, ty))?;
    let count = |offset: &GepOffset| match offset.scaled.first() {
        Some(&(index, own_scale)) => (own_scale == scale && r.type_of(index) == ty).then_some(index),
        None => (offset.constant % scale as i64 == 0).then(|| r.cx.int(ty, offset.constant / scale as i64)),
    };
    let (lhs, rhs) = (count(&left)?, count(&right)?);
    Some(r.icmp(predicate_with(outcomes(predicate), true).ok()?, lhs, rhs))
}

/// `gep inbounds(p, i) == null` => `p == null`, as no object is at null
pub(super) fn offset_against_null(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let predicate = n.predicate().filter(|predicate| predicate.is_equality() && n.b == Value::NULL)?;
    let step = r.node(n.a).filter(|step| matches!(step.op, Op::Gep(_)) && step.has(Flags::INBOUNDS))?;
    (!r.has_attr(AttrKind::NullPointerIsValid)).then(|| r.icmp(predicate, step.a, n.b))
}
