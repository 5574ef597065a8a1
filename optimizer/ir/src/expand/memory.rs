//! Masked accesses, one lane at a time, and the other intrinsics on memory.

use super::{Action, Emitter};
use crate::{BinOp, CastOp, Intrinsic, Type, Value};

/// The condition and the address of each lane of a masked access to a `ty`.
fn places(e: &Emitter<'_>, stem: &str, ty: Type, pointer: Value, mask: Value) -> Option<Vec<[Value; 2]>> {
    let (len, element) = (e.len(ty).filter(|&len| e.len_of(mask) == Some(len))?, e.cx.scalar_type(ty));
    let is_scattered = stem.ends_with("gather") || stem.ends_with("scatter") || stem.contains("histogram");
    let is_packed = stem.ends_with("expandload") || stem.ends_with("compressstore");
    // The lanes of a vector in memory have no padding.
    let bytes = e.width(ty) / 8;
    (is_scattered || is_packed || 8 * bytes == e.width(ty)).then_some(())?;
    let mut taken = e.int(Type::I32, 0);
    let place = |lane| {
        let is_on = e.lane(mask, lane);
        let address = if is_scattered {
            e.lane(pointer, lane)
        } else if is_packed {
            let next = e.binary(BinOp::Add, taken, e.resize(is_on, 32, false));
            e.element_address(element, pointer, std::mem::replace(&mut taken, next))
        } else {
            e.element_address(Type::I8, pointer, e.int(Type::I32, (lane * bytes).into()))
        };
        [is_on, address]
    };
    Some((0..len).map(place).collect())
}

pub(super) fn masked_load(e: &Emitter<'_>, stem: &str, ty: Type, args: &[Value]) -> Option<Value> {
    let &[pointer, mask, otherwise] = args else { return None };
    let load = |place: &[Value; 2]| e.emit(Action::LoadIf, e.cx.scalar_type(ty), place);
    let lanes: Vec<Value> = places(e, stem, ty, pointer, mask)?.iter().map(load).collect();
    Some(e.select(mask, e.emit(Action::Build, ty, &lanes), otherwise))
}

pub(super) fn masked_store(e: &Emitter<'_>, stem: &str, _: Type, args: &[Value]) -> Option<Value> {
    let &[vector, pointer, mask] = args else { return None };
    for (lane, [is_on, address]) in (0..).zip(places(e, stem, e.type_of(vector), pointer, mask)?) {
        e.emit(Action::StoreIf, Type::VOID, &[is_on, address, e.lane(vector, lane)]);
    }
    Some(e.nothing())
}

/// Updates the bucket of each lane in turn, as several may be the same.
pub(super) fn histogram(e: &Emitter<'_>, stem: &str, _: Type, args: &[Value]) -> Option<Value> {
    let &[buckets, amount, mask] = args else { return None };
    for [is_on, address] in places(e, stem, e.type_of(buckets), buckets, mask)? {
        let old = e.emit(Action::LoadIf, e.type_of(amount), &[is_on, address]);
        let new = match stem.strip_prefix("vector.histogram.")? {
            "add" => e.binary(BinOp::Add, old, amount),
            "uadd.sat" => e.compute(Intrinsic::UAddSat, &[old, amount]),
            "umax" => e.compute(Intrinsic::UMax, &[old, amount]),
            "umin" => e.compute(Intrinsic::UMin, &[old, amount]),
            _ => return None,
        };
        e.emit(Action::StoreIf, Type::VOID, &[is_on, address, new]);
    }
    Some(e.nothing())
}

pub(super) fn fill(e: &Emitter<'_>, _: &str, _: Type, args: &[Value]) -> Option<Value> {
    matches!(args, [_, _, _, Value::FALSE | Value::TRUE]).then(|| e.emit(Action::Fill, Type::VOID, args))
}

/// Reads a table of distances from its own start. The result points into another object, so it goes through an integer.
pub(super) fn load_relative(e: &Emitter<'_>, _: &str, ty: Type, args: &[Value]) -> Option<Value> {
    let &[table, offset] = args else { return None };
    let distance = e.emit(Action::LoadIf, Type::I32, &[Value::TRUE, e.element_address(Type::I8, table, offset)]);
    let address = e.binary(BinOp::Add, e.address(table), e.resize(distance, e.width(ty), true));
    Some(e.cast(CastOp::IntToPtr, address, ty))
}
