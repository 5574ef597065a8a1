//! Folds offsets, casts and comparisons of constant addresses.

use crate::eval::int_compare;
use crate::{
    ApInt, BinOp, CastOp, ConstExpr, Context, Flags, GlobalKind, IntPredicate, Linkage, Op, Type, UnnamedAddr, Value,
};

/// How many nested offsets are looked through. Folding leaves at most one.
const MAX_NESTING: usize = 8;

/// A constant pointer as a base and the bytes added to it, which wrap at the index width.
pub fn split_address(cx: &Context, pointer: Value) -> (Value, i64) {
    let (base, offset, _) = split(cx, pointer, 0, Flags::empty());
    (base, offset)
}

/// Moves the offsets inside `base` to `offset`, and keeps the flags that hold for their sum.
fn split(cx: &Context, mut base: Value, mut offset: i64, mut flags: Flags) -> (Value, i64, Flags) {
    for _ in 0..MAX_NESTING {
        let Some(ConstExpr { op: Op::Gep(source), operands, flags: inner, .. }) = cx.as_expr(base) else { break };
        let ty = cx.const_type(base);
        let step = cx.gep_offset(ty, *source, &operands[1..]).filter(|step| ty.is_ptr() && step.scaled.is_empty());
        let Some(step) = step else { break };
        let sum = cx.int(cx.index_type(ty), offset.wrapping_add(step.constant));
        (base, offset) = (operands[0], cx.as_i64(sum).expect("an index has at most 64 bits"));
        flags &= *inner;
        if !flags.contains(Flags::INBOUNDS) {
            flags -= Flags::NUSW;
        }
    }
    (base, offset, flags)
}

pub(super) fn gep(cx: &Context, flags: Flags, source: Type, ty: Type, base: Value, indices: &[Value]) -> Option<Value> {
    if cx.is_poison(base) || indices.iter().any(|&index| cx.is_poison(index)) {
        return Some(cx.poison(ty));
    }
    let step = cx.gep_offset(ty, source, indices).filter(|step| ty.is_ptr() && step.scaled.is_empty())?;
    let (base, offset, flags) = split(cx, base, step.constant, flags);
    if offset == 0 || cx.is_undef_or_poison(base) {
        return Some(base);
    }
    Some(expression(cx, Op::Gep(Type::I8), flags, ty, &[base, cx.int(cx.index_type(ty), offset)]))
}

fn expression(cx: &Context, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Value {
    cx.const_expr(ty, ConstExpr { op, flags, operands: operands.into(), in_range: None })
}

fn cast_source(cx: &Context, value: Value, op: CastOp) -> Option<Value> {
    cx.as_expr(value).filter(|expr| expr.op == Op::Cast(op)).map(|expr| expr.operands[0])
}

/// The integer type that holds all of a pointer, if offsets apply to all of its bits and it has an integer form.
fn address_type(cx: &Context, pointer: Type) -> Option<Type> {
    let (layout, space) = (cx.data_layout(), pointer.address_space()?);
    let plain = !layout.is_non_integral(space) && layout.pointer_bits(space) == layout.index_bits(space);
    plain.then(|| cx.index_type(pointer))
}

/// The pointer whose whole address `value` is.
fn pointer_of(cx: &Context, value: Value) -> Option<Value> {
    let pointer = cast_source(cx, value, CastOp::PtrToInt)?;
    (address_type(cx, cx.const_type(pointer))? == cx.const_type(value)).then_some(pointer)
}

/// The address of a pointer that is made from a number.
fn absolute(cx: &Context, pointer: Value) -> Option<ApInt> {
    let width = address_type(cx, cx.const_type(pointer))?.int_width()?;
    let (base, offset) = split_address(cx, pointer);
    if cx.is_zero(base) {
        return Some(ApInt::from_i64(width, offset));
    }
    Some(cx.as_int(cast_source(cx, base, CastOp::IntToPtr)?)?.resize(width, false).offset(offset))
}

/// Folds a scalar operation that involves an address.
pub(super) fn operation(cx: &Context, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
    match (op, operands) {
        (Op::Cast(CastOp::PtrToInt | CastOp::IntToPtr), &[source]) if cx.is_undef_or_poison(source) => {
            Some(cx.zero(ty))
        }
        (Op::Cast(CastOp::PtrToInt), &[pointer]) => to_integer(cx, pointer, ty),
        (Op::Cast(CastOp::IntToPtr), &[address]) => to_pointer(cx, address, ty),
        (Op::ICmp(predicate), &[lhs, rhs]) => {
            let as_pointer = |value| match value {
                _ if cx.const_type(value).is_ptr() => Some(value),
                _ => pointer_of(cx, value),
            };
            let left = as_pointer(lhs)?;
            let right = if cx.is_zero(rhs) { cx.zero(cx.const_type(left)) } else { as_pointer(rhs)? };
            compare(cx, predicate, left, right).map(Value::from)
        }
        (Op::Binary(BinOp::Sub), &[lhs, rhs]) => {
            let (base, end) = split_address(cx, pointer_of(cx, lhs)?);
            let (other, start) = split_address(cx, pointer_of(cx, rhs)?);
            (base == other).then(|| cx.int(ty, end.wrapping_sub(start)))
        }
        _ => None,
    }
}

pub(super) fn to_integer(cx: &Context, pointer: Value, ty: Type) -> Option<Value> {
    if let Some(address) = absolute(cx, pointer) {
        return Some(cx.ap_int(address.resize(ty.int_width()?, false)));
    }
    let whole = address_type(cx, cx.const_type(pointer))? == ty;
    whole.then(|| expression(cx, Op::Cast(CastOp::PtrToInt), Flags::empty(), ty, &[pointer]))
}

pub(super) fn to_pointer(cx: &Context, address: Value, ty: Type) -> Option<Value> {
    let width = address_type(cx, ty)?.int_width()?;
    let address = cx.as_int(address)?.resize(width, false);
    if address.is_zero() {
        return Some(cx.zero(ty));
    }
    Some(expression(cx, Op::Cast(CastOp::IntToPtr), Flags::empty(), ty, &[cx.ap_int(address)]))
}

/// The number of addresses that belong to the function or variable `base` alone. `None` if it may be null.
fn extent(cx: &Context, base: Value) -> Option<u64> {
    let data = cx.global(base.as_global()?);
    let is_absolute = cx.attachment_list(data.attachments).iter().any(|entry| cx.bytes(entry.0) == b"absolute_symbol");
    match data.kind {
        _ if is_absolute || data.linkage == Linkage::ExternWeak || data.address_space != 0 => None,
        GlobalKind::Function(_) => Some(1),
        GlobalKind::Variable(_) => Some(cx.alloc_size(data.value_type).unwrap_or(0)),
        _ => None,
    }
}

/// Whether `pointer` is in a global or just past its end.
pub(super) fn is_inside_object(cx: &Context, pointer: Value) -> bool {
    let (base, offset) = split_address(cx, pointer);
    extent(cx, base).is_some_and(|size| offset as u64 <= size)
}

fn compare(cx: &Context, predicate: IntPredicate, lhs: Value, rhs: Value) -> Option<bool> {
    if cx.const_type(lhs) != cx.const_type(rhs) {
        return None;
    }
    if let (Some(left), Some(right)) = (absolute(cx, lhs), absolute(cx, rhs)) {
        return Some(int_compare(predicate, &left, &right));
    }
    let holds = |left: i64, right: i64| int_compare(predicate, &ApInt::from_i64(64, left), &ApInt::from_i64(64, right));
    let [(base, offset), (other, other_offset)] = [lhs, rhs].map(|pointer| split_address(cx, pointer));
    let [inside, other_inside] = [lhs, rhs].map(|pointer| is_inside_object(cx, pointer) && !predicate.is_signed());
    // The linker may merge or replace some globals, and the end of one may be the start of the next.
    let is_distinct = |base: Value, offset: i64| {
        let data = base.as_global().filter(|&id| !cx.is_section_bound(id)).map(|id| cx.global(id));
        data.is_some_and(|data| !data.is_interposable() && data.unnamed_addr != Some(UnnamedAddr::Global))
            && extent(cx, base).is_some_and(|size| (offset as u64) < size)
    };
    if base == other && (predicate.is_equality() || inside && other_inside) {
        Some(holds(offset, other_offset))
    } else if inside && cx.is_zero(rhs) {
        Some(holds(1, 0))
    } else if other_inside && cx.is_zero(lhs) {
        Some(holds(0, 1))
    } else {
        (predicate.is_equality() && is_distinct(base, offset) && is_distinct(other, other_offset)).then(|| holds(0, 1))
    }
}
