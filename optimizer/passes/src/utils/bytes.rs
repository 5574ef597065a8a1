//! Values seen as the bytes that storing them writes: reinterpreting, taking apart and putting together.

use llathe_ir::{ApInt, BinOp, Builder, CastOp, Context, Flags, Type, Value};

/// Wider values are not taken apart, as the integers for that would cost more than memory does.
const MAX_BYTES: u64 = 64;

/// Whether values of `ty` can be converted to and from an integer of their store size.
pub(crate) fn has_plain_bytes(cx: &Context, ty: Type) -> bool {
    let scalar = cx.scalar_type(ty);
    let plain = match ty.address_space() {
        Some(space) => !cx.data_layout().is_non_integral(space),
        None => scalar.is_int() || scalar.is_float(),
    };
    plain && cx.store_size(ty).is_some_and(|size| size <= MAX_BYTES)
}

/// The integer type of `size` bytes.
pub(crate) fn int_of_bytes(size: u64) -> Type {
    Type::int(8 * size as u32)
}

fn size_of(cx: &Context, ty: Type) -> u64 {
    cx.store_size(ty).expect("the type has plain bytes")
}

fn int_of_bits(cx: &Context, ty: Type) -> Type {
    Type::int(cx.size_in_bits(ty).expect("the type has plain bytes") as u32)
}

fn to_int(b: &mut Builder<'_, '_>, value: Value) -> Value {
    let (cx, ty) = (b.ed.cx, b.ed.type_of(value));
    let bits = b.cast(if ty.is_ptr() { CastOp::PtrToInt } else { CastOp::BitCast }, value, int_of_bits(cx, ty));
    b.cast(CastOp::ZExt, bits, int_of_bytes(size_of(cx, ty)))
}

fn from_int(b: &mut Builder<'_, '_>, value: Value, ty: Type) -> Value {
    let bits = b.cast(CastOp::Trunc, value, int_of_bits(b.ed.cx, ty));
    b.cast(if ty.is_ptr() { CastOp::IntToPtr } else { CastOp::BitCast }, bits, ty)
}

/// How far the `size` bytes at `offset` are from the low end of an integer of `total` bytes, in bits.
fn shift_of(cx: &Context, offset: u64, size: u64, total: u64) -> i64 {
    8 * if cx.data_layout().big_endian { total - size - offset } else { offset } as i64
}

/// The lane of `vector` that is exactly the `size` bytes at `offset`.
fn lane_at(cx: &Context, vector: Type, offset: u64, size: u64) -> Option<u32> {
    let fits = cx.size_in_bits(cx.as_vector(vector)?.element) == Some(8 * size) && offset.is_multiple_of(size);
    fits.then_some((offset / size) as u32)
}

/// What a load of `ty` gives `offset` bytes into a store of `value`, which covers it.
pub(crate) fn extract(b: &mut Builder<'_, '_>, value: Value, offset: u64, ty: Type) -> Value {
    let (cx, from) = (b.ed.cx, b.ed.type_of(value));
    if from == ty {
        return value;
    }
    let (size, total) = (size_of(cx, ty), size_of(cx, from));
    if let Some(lane) = lane_at(cx, from, offset, size) {
        let element = b.extract_element(value, lane);
        return extract(b, element, 0, ty);
    }
    if !from.is_ptr() && !ty.is_ptr() && cx.size_in_bits(from) == cx.size_in_bits(ty) {
        return b.cast(CastOp::BitCast, value, ty);
    }
    // Through an integer, poison in one lane would reach the others.
    if let Some(lane) = cx.as_vector(from).map(|vector| size_of(cx, vector.element))
        && let Some(first) = lane_at(cx, from, offset, lane).filter(|_| size.is_multiple_of(lane))
        && !ty.is_ptr()
        && cx.size_in_bits(ty) == Some(8 * size)
    {
        let lanes: Vec<_> = (first..).take((size / lane) as usize).map(Some).collect();
        let part = b.shuffle(value, cx.poison(from), &lanes);
        return b.cast(CastOp::BitCast, part, ty);
    }
    let mut bits = to_int(b, value);
    if let shift @ 1.. = shift_of(cx, offset, size, total) {
        bits = b.binary_imm(BinOp::LShr, bits, shift);
    }
    from_int(b, bits, ty)
}

/// What a load of `ty` gives after `parts` were stored, each at its offset, covering it without overlap.
pub(crate) fn concatenate(b: &mut Builder<'_, '_>, parts: &[(u64, Value)], ty: Type) -> Value {
    let cx = b.ed.cx;
    if let [(_, whole)] = *parts {
        return extract(b, whole, 0, ty);
    }
    let lane_of =
        |b: &Builder<'_, '_>, &(offset, part): &(u64, Value)| lane_at(cx, ty, offset, size_of(cx, b.ed.type_of(part)));
    if parts.iter().all(|part| lane_of(b, part).is_some()) {
        return (0..).zip(parts).fold(cx.poison(ty), |vector, (lane, &(_, part))| {
            let element = extract(b, part, 0, cx.scalar_type(ty));
            b.insert_element(vector, element, lane)
        });
    }
    let total = size_of(cx, ty);
    let mut whole = None;
    for &(offset, part) in parts {
        let size = size_of(cx, b.ed.type_of(part));
        let bits = to_int(b, part);
        let mut bits = b.cast(CastOp::ZExt, bits, int_of_bytes(total));
        if let shift @ 1.. = shift_of(cx, offset, size, total) {
            bits = b.binary_with(BinOp::Shl, Flags::NUW, bits, cx.int(int_of_bytes(total), shift));
        }
        whole = Some(whole.map_or(bits, |others| b.binary_with(BinOp::Or, Flags::DISJOINT, others, bits)));
    }
    from_int(b, whole.expect("a value has bytes"), ty)
}

/// What a load of `ty` gives from memory that is filled with `byte`.
pub(crate) fn repeat(b: &mut Builder<'_, '_>, byte: Value, ty: Type) -> Value {
    let cx = b.ed.cx;
    if cx.is_zero(byte) {
        return cx.zero(ty);
    }
    let size = size_of(cx, ty);
    let filled = |byte: u8| cx.ap_int(ApInt::from_le_bytes(8 * size as u32, &vec![byte; size as usize]));
    let bits = match cx.as_u64(byte) {
        Some(byte) => filled(byte as u8),
        None if size == 1 => byte,
        None => {
            let wide = b.cast(CastOp::ZExt, byte, int_of_bytes(size));
            b.mul(wide, filled(1))
        }
    };
    from_int(b, bits, ty)
}
