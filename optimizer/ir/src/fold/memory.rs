//! Reads constants as memory: loads at any offset and type, and bit casts.
//!
//! The cost depends on the size of the load, not on that of the initializer. Padding and `undef` read as zero.

use super::composite::build;
use super::{MAX_ELEMENTS, address, split_address};
use crate::{ApInt, Const, Context, Type, TypeKind, Value};

/// The largest value, in bytes, that is put together from parts.
const MAX_BYTES: u64 = 512;

/// The value that a load of `ty` from the constant `pointer` gives, if that is in a constant global whose
/// initializer is certain.
pub fn load(cx: &Context, ty: Type, pointer: Value) -> Option<Value> {
    let (base, offset) = split_address(cx, pointer);
    let global = cx.global(base.as_global()?);
    let initializer =
        global.definitive_initializer().filter(|_| global.as_variable().is_some_and(|v| v.is_constant))?;
    read_constant(cx, initializer, offset.try_into().ok()?, ty)
}

/// The value of type `ty` at byte `offset` of memory that holds `constant`. `None` if it is not all inside.
pub fn read_constant(cx: &Context, constant: Value, offset: u64, ty: Type) -> Option<Value> {
    read(cx, constant, offset, ty, &mut { MAX_ELEMENTS })
}

fn read(cx: &Context, mut constant: Value, mut offset: u64, ty: Type, budget: &mut u64) -> Option<Value> {
    *budget = budget.checked_sub(1)?;
    let size = cx.store_size(ty)?;
    let holds = |part: Value, offset: u64| Some(offset.checked_add(size)? <= cx.store_size(cx.const_type(part))?);
    holds(constant, offset).filter(|&inside| inside)?;
    while cx.const_type(constant) != ty {
        match part_at(cx, constant, offset) {
            Some((part, start)) if holds(part, offset - start)? => (constant, offset) = (part, offset - start),
            _ => break,
        }
    }
    let found = cx.const_type(constant);
    match cx.constant(constant)? {
        _ if found == ty => Some(constant),
        Const::Zero => Some(cx.zero(ty)),
        Const::Undef => Some(cx.undef(ty)),
        Const::Poison => Some(cx.poison(ty)),
        _ if found.is_ptr() && ty.is_int() && offset == 0 && cx.size_in_bits(found) == cx.size_in_bits(ty) => {
            address::to_integer(cx, constant, ty)
        }
        _ if ty.is_aggregate() || ty.is_vector() && cx.scalar_type(ty).is_ptr() => build(cx, ty, |index| {
            let (element, start) = cx.element_offset(ty, index)?;
            read(cx, constant, offset + start, element, budget)
        }),
        _ if size <= MAX_BYTES => {
            let mut bytes = read_bytes(cx, constant, offset, size)?;
            if cx.data_layout().big_endian {
                bytes.reverse();
            }
            from_bits(cx, &ApInt::from_le_bytes(memory_width(cx, ty)?, &bytes), ty)
        }
        _ => None,
    }
}

/// The last field or element of an aggregate constant that starts at or before `offset`, and where it starts.
fn part_at(cx: &Context, constant: Value, offset: u64) -> Option<(Value, u64)> {
    let ty = cx.const_type(constant);
    let index = match cx.type_kind(ty) {
        TypeKind::Struct(_) => cx.struct_layout(ty)?.field_at(offset)? as u64,
        TypeKind::Array { element, .. } => offset.checked_div(cx.alloc_size(element)?)?,
        _ => return None,
    };
    Some((cx.element(constant, index)?, cx.element_offset(ty, index)?.1))
}

/// The width of a scalar or vector whose place in memory is defined.
fn memory_width(cx: &Context, ty: Type) -> Option<u32> {
    let bits = cx.size_in_bits(ty).filter(|&bits| bits <= MAX_BYTES * 8 && (bits % 8 == 0 || !ty.is_vector()))?;
    Some(bits as u32)
}

fn read_bytes(cx: &Context, constant: Value, offset: u64, size: u64) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size as usize);
    while (bytes.len() as u64) < size {
        let (mut leaf, mut inner) = (constant, offset + bytes.len() as u64);
        while let Some((part, start)) = part_at(cx, leaf, inner) {
            (leaf, inner) = (part, inner - start);
        }
        let ty = cx.const_type(leaf);
        if ty.is_aggregate() || inner >= cx.store_size(ty)? {
            bytes.push(0);
            continue;
        }
        memory_width(cx, ty)?;
        let mut stored = to_bits(cx, leaf)?.to_le_bytes();
        if cx.data_layout().big_endian {
            stored.reverse();
        }
        bytes.extend(stored.iter().skip(inner as usize).take(size as usize - bytes.len()));
    }
    Some(bytes)
}

pub(super) fn bitcast(cx: &Context, source: Value, ty: Type) -> Option<Value> {
    match cx.constant(source)? {
        _ if cx.const_type(source) == ty => Some(source),
        _ if !cx.scalar_type(ty).is_scalar() => None,
        Const::Poison => Some(cx.poison(ty)),
        Const::Undef => Some(cx.undef(ty)),
        Const::Zero => Some(cx.zero(ty)),
        _ if cx.scalar_type(ty).is_ptr() => None,
        _ => from_bits(cx, &to_bits(cx, source)?, ty),
    }
}

/// The lowest bit of a lane, when a vector of `len` lanes of `width` bits is seen as one integer.
fn lane_start(cx: &Context, index: u64, len: u32, width: u32) -> u32 {
    width * if cx.data_layout().big_endian { len - 1 - index as u32 } else { index as u32 }
}

/// The width of a scalar or vector as one integer. The halves of a `ppc_fp128` are not in an integer's order.
fn integer_width(cx: &Context, ty: Type) -> Option<u32> {
    let plain = cx.scalar_type(ty).float_kind() != Some(crate::FloatKind::PpcFp128);
    cx.size_in_bits(ty).filter(|&bits| plain && bits <= MAX_BYTES * 8).map(|bits| bits as u32)
}

fn to_bits(cx: &Context, value: Value) -> Option<ApInt> {
    let ty = cx.const_type(value);
    let width = integer_width(cx, ty)?;
    match cx.constant(value)? {
        Const::Int(int) => Some(int),
        Const::Float(bits) => Some(ApInt::from_u128(width, bits)),
        Const::Zero | Const::Undef | Const::Poison => Some(ApInt::zero(width)),
        _ => {
            let len = cx.as_vector(ty)?.len;
            (0..len.into()).try_fold(ApInt::zero(width), |bits, index| {
                let lane = to_bits(cx, cx.element(value, index)?)?;
                Some(&bits | &lane.zext(width).shl(lane_start(cx, index, len, lane.width())))
            })
        }
    }
}

fn from_bits(cx: &Context, bits: &ApInt, ty: Type) -> Option<Value> {
    let width = integer_width(cx, ty)?;
    match cx.type_kind(ty) {
        TypeKind::Int(_) => Some(cx.ap_int(bits.clone())),
        TypeKind::Float(_) => Some(cx.float(ty, bits.low_u128())),
        TypeKind::Ptr(_) => address::to_pointer(cx, cx.ap_int(bits.clone()), ty),
        TypeKind::Vector(shape) => build(cx, ty, |index| {
            let lane_width = width / shape.len;
            from_bits(cx, &bits.extract(lane_start(cx, index, shape.len, lane_width), lane_width), shape.element)
        }),
        _ => None,
    }
}
