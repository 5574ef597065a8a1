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
    // A lane that shares two bytes with its neighbours would carry poison from one to the other.
    let straddles = ty.is_vector() && cx.size_in_bits(scalar).is_some_and(|bits| bits % 8 != 0 && 8 % bits != 0);
    plain && !straddles && cx.store_size(ty).is_some_and(|size| size <= MAX_BYTES)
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

/// The most bytes, up to eight, that divide all of `sizes`, which are joined with `|`.
pub(crate) fn common_unit(sizes: u64) -> u64 {
    1 << (sizes | 8).trailing_zeros()
}

/// The bytes of `ty` that are poison together: a lane's, or all. Lanes of less than whole bytes count as one byte.
pub(crate) fn poison_unit(cx: &Context, ty: Type) -> u64 {
    match cx.size_in_bits(cx.scalar_type(ty)) {
        Some(bits) if bits.is_multiple_of(8) => bits / 8,
        _ => 1,
    }
}

/// Whether `ty` is a vector whose lanes are not whole bytes. It is loaded and stored as one integer.
pub(crate) fn is_bit_packed(cx: &Context, ty: Type) -> bool {
    ty.is_vector() && cx.size_in_bits(cx.scalar_type(ty)).is_some_and(|bits| !bits.is_multiple_of(8))
}

/// Whether a load of `wide` makes bytes poison that a load of `narrow` from the same place keeps apart.
pub(crate) fn spreads_poison_further(cx: &Context, wide: Type, narrow: Type) -> bool {
    let lane_bits = |ty| cx.size_in_bits(cx.scalar_type(ty)).expect("a lane has a size");
    narrow.is_vector() && (is_bit_packed(cx, wide) || !lane_bits(narrow).is_multiple_of(lane_bits(wide)))
}

/// A type of `size` bytes in which each `unit` of them is poison on its own.
pub(crate) fn in_units(cx: &Context, size: u64, unit: u64) -> Type {
    if size == unit { int_of_bytes(size) } else { cx.vector_type(int_of_bytes(unit), (size / unit) as u32) }
}

/// Whether `ty` is a vector with no padding, which a `bitcast` can cut into other lanes.
pub(crate) fn is_dense_vector(cx: &Context, ty: Type) -> bool {
    ty.is_vector() && has_plain_bytes(cx, ty) && cx.size_in_bits(ty) == Some(8 * size_of(cx, ty))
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
    if size < total && is_dense_vector(cx, from) {
        let unit = common_unit(offset | size | poison_unit(cx, from));
        let units = b.cast(CastOp::BitCast, value, in_units(cx, total, unit));
        let lanes: Vec<_> = ((offset / unit) as u32..).take((size / unit) as usize).map(Some).collect();
        let part = b.shuffle(units, cx.poison(in_units(cx, total, unit)), &lanes);
        return extract(b, part, 0, ty);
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
    // Through an integer, poison in one part would reach every lane.
    if is_dense_vector(cx, ty) && total > poison_unit(cx, ty) {
        let unit = common_unit(parts.iter().fold(0, |sizes, &(_, part)| sizes | poison_unit(cx, b.ed.type_of(part))));
        let empty = cx.poison(in_units(cx, total, unit));
        let units = parts.iter().fold(empty, |units, &(offset, part)| insert_units(b, units, offset, part, unit));
        return b.cast(CastOp::BitCast, units, ty);
    }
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

/// `units`, a vector with lanes of `unit` bytes, with the bytes of `part` at `offset`.
fn insert_units(b: &mut Builder<'_, '_>, units: Value, offset: u64, part: Value, unit: u64) -> Value {
    let cx = b.ed.cx;
    let (size, total) = (size_of(cx, b.ed.type_of(part)), size_of(cx, b.ed.type_of(units)));
    let (first, end, count) = ((offset / unit) as u32, ((offset + size) / unit) as u32, (total / unit) as u32);
    let part_type = in_units(cx, size, unit);
    let part = extract(b, part, 0, part_type);
    if size == unit {
        return b.insert_element(units, part, first);
    }
    let in_part = |lane| (first..end).contains(&lane);
    let moved: Vec<_> = (0..count).map(|lane| in_part(lane).then(|| lane - first)).collect();
    let part = b.shuffle(part, cx.poison(part_type), &moved);
    let blend: Vec<_> = (0..count).map(|lane| Some(if in_part(lane) { count + lane } else { lane })).collect();
    b.shuffle(units, part, &blend)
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
