//! Masked accesses, one lane at a time, and the other intrinsics on memory.

use super::{Action, Emitter};
use crate::{BinOp, CastOp, Intrinsic, Type, Value};

/// Where the lanes of a masked access lie.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    /// As in a vector.
    Contiguous,
    /// Each at a pointer of its own.
    Scattered,
    /// Those that are on follow each other.
    Packed,
}

/// The condition and the address of each lane of a masked access to a `ty`.
fn places(e: &Emitter<'_>, layout: Layout, ty: Type, pointer: Value, mask: Value) -> Option<Vec<[Value; 2]>> {
    let (len, element) = (e.len(ty).filter(|&len| e.len_of(mask) == Some(len))?, e.cx.scalar_type(ty));
    // The lanes of a vector in memory have no padding.
    let bytes = e.width(ty) / 8;
    (layout != Layout::Contiguous || 8 * bytes == e.width(ty)).then_some(())?;
    let mut taken = e.int(Type::I32, 0);
    let place = |lane| {
        let is_on = e.lane(mask, lane);
        let address = match layout {
            Layout::Contiguous => e.element_address(Type::I8, pointer, e.int(Type::I32, (lane * bytes).into())),
            Layout::Scattered => e.lane(pointer, lane),
            Layout::Packed => {
                let next = e.binary(BinOp::Add, taken, e.resize(is_on, 32, false));
                e.element_address(element, pointer, std::mem::replace(&mut taken, next))
            }
        };
        [is_on, address]
    };
    Some((0..len).map(place).collect())
}

pub(crate) fn masked_load(e: &Emitter<'_>, ty: Type, args: &[Value], layout: Layout) -> Option<Value> {
    let &[pointer, mask, otherwise] = args else { return None };
    let load = |place: &[Value; 2]| e.emit(Action::LoadIf, e.cx.scalar_type(ty), place);
    let lanes: Vec<Value> = places(e, layout, ty, pointer, mask)?.iter().map(load).collect();
    Some(e.select(mask, e.emit(Action::Build, ty, &lanes), otherwise))
}

pub(crate) fn masked_store(e: &Emitter<'_>, _: Type, args: &[Value], layout: Layout) -> Option<Value> {
    let &[vector, pointer, mask] = args else { return None };
    for (lane, [is_on, address]) in (0..).zip(places(e, layout, e.type_of(vector), pointer, mask)?) {
        e.emit(Action::StoreIf, Type::VOID, &[is_on, address, e.lane(vector, lane)]);
    }
    Some(e.nothing())
}

/// Updates the bucket of each lane in turn, as several may be the same. Without an `update`, it adds.
pub(crate) fn histogram(e: &Emitter<'_>, _: Type, args: &[Value], update: Option<Intrinsic>) -> Option<Value> {
    let &[buckets, amount, mask] = args else { return None };
    for [is_on, address] in places(e, Layout::Scattered, e.type_of(buckets), buckets, mask)? {
        let old = e.emit(Action::LoadIf, e.type_of(amount), &[is_on, address]);
        let new = update.map_or_else(|| e.binary(BinOp::Add, old, amount), |id| e.compute(id, &[old, amount]));
        e.emit(Action::StoreIf, Type::VOID, &[is_on, address, new]);
    }
    Some(e.nothing())
}

pub(crate) fn fill(e: &Emitter<'_>, _: Type, args: &[Value]) -> Option<Value> {
    matches!(args, [_, _, _, Value::FALSE | Value::TRUE]).then(|| e.emit(Action::Fill, Type::VOID, args))
}

/// Reads a table of distances from its own start. The result points into another object, so it goes through an integer.
pub(crate) fn load_relative(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
    let &[table, offset] = args else { return None };
    let distance = e.emit(Action::LoadIf, Type::I32, &[Value::TRUE, e.element_address(Type::I8, table, offset)]);
    let address = e.binary(BinOp::Add, e.address(table), e.resize(distance, e.width(ty), true));
    Some(e.cast(CastOp::IntToPtr, address, ty))
}
