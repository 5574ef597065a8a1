//! Intrinsics that move, count and mask the lanes of vectors.

use super::{Action, Emitter};
use crate::IntPredicate::{Eq, Ne, Sle, Ult};
use crate::{BinOp, CastOp, Intrinsic, Op, Type, Value};

pub(crate) fn step(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
    Some(e.numbers(e.width(ty), &mut (0..e.len(ty).filter(|_| args.is_empty())?)))
}

pub(crate) fn reverse(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
    let (&[vector], len) = (args, e.len(ty)?) else { return None };
    Some(e.pick(vector, len, &|lane| len - 1 - lane))
}

pub(crate) fn extract(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
    let (&[vector, start], len) = (args, e.len(ty)?) else { return None };
    let start = e.count(start).filter(|start| Some(start + len) <= e.len_of(vector))?;
    Some(e.pick(vector, len, &|lane| start + lane))
}

pub(crate) fn insert(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
    let (&[vector, inner, start], len) = (args, e.len(ty)?) else { return None };
    let count = e.len_of(inner)?;
    let start = e.count(start).filter(|start| start + count <= len)?;
    let position = |lane| if (start..start + count).contains(&lane) { len + lane - start } else { lane };
    Some(e.shuffle(vector, e.pick(inner, len, &|lane| lane % count), len, &position))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
}

/// A window on two vectors side by side. Before LLVM 22, a negative offset stood for `right`.
pub(crate) fn splice(e: &Emitter<'_>, ty: Type, args: &[Value], side: Side) -> Option<Value> {
    let (&[first, second, offset], len) = (args, e.len(ty)?) else { return None };
    let offset = e.cx.as_i64(offset).filter(|offset| offset.unsigned_abs() <= len.into())?;
    let distance = offset.unsigned_abs() as u32;
    let start = if offset < 0 || side == Side::Right { len - distance } else { distance };
    Some(e.shuffle(first, second, len, &|lane| start + lane))
}

pub(crate) fn interleave(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
    let (len, count, part) = (e.len(ty)?, args.len() as u32, e.len_of(*args.first()?)?);
    (part.checked_mul(count) == Some(len) && args.iter().all(|&arg| e.len_of(arg) == Some(part))).then_some(())?;
    if let &[first, second] = args {
        return Some(e.shuffle(first, second, len, &|lane| lane / 2 + lane % 2 * part));
    }
    let spread = |&vector| e.pick(vector, len, &|lane| lane / count);
    let merge = |whole, (index, next)| {
        e.shuffle(whole, next, len, &|lane| if lane % count == index { len + lane } else { lane })
    };
    Some((1..).zip(args[1..].iter().map(spread)).fold(spread(&args[0]), merge))
}

pub(crate) fn deinterleave(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
    let (&[vector], count) = (args, e.cx.as_struct(ty)?.fields().len() as u32) else { return None };
    let len = e.len_of(vector).filter(|len| len.is_multiple_of(count))? / count;
    let parts: Vec<Value> = (0..count).map(|first| e.pick(vector, len, &|lane| first + lane * count)).collect();
    Some(e.emit(Action::Build, ty, &parts))
}

/// Adds a long vector to a short one, piece by piece.
pub(crate) fn partial_sum(e: &Emitter<'_>, ty: Type, args: &[Value], add: BinOp) -> Option<Value> {
    let (&[sum, vector], len) = (args, e.len(ty)?) else { return None };
    let add = Action::Op(Op::Binary(add));
    let starts = (0..e.len_of(vector).filter(|all| all.is_multiple_of(len))?).step_by(len as usize);
    Some(starts.fold(sum, |sum, start| e.emit_with_flags(add, ty, &[sum, e.pick(vector, len, &|lane| start + lane)])))
}

/// A width for the numbers up to `len` at which they fill one SIMD register, where they can.
fn position_width(len: u32) -> u32 {
    if len < 256 { (128 / len.next_power_of_two()).clamp(8, 32) } else { 32 }
}

/// The least of an unsigned number and `most`, in `width` bits.
fn at_most(e: &Emitter<'_>, number: Value, most: u32, width: u32) -> Value {
    let number = e.resize(number, e.width(e.type_of(number)).max(32), false);
    e.resize(e.compute(Intrinsic::UMin, &[number, e.int(e.type_of(number), most.into())]), width, false)
}

/// The mask of `len` lanes whose first `count` are on.
pub(super) fn first_lanes(e: &Emitter<'_>, len: u32, count: Value) -> Value {
    let width = position_width(len);
    e.compare(Op::ICmp(Ult), e.numbers(width, &mut (0..len)), e.splat(len, at_most(e, count, len, width)))
}

pub(crate) fn active_mask(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
    let &[base, end] = args else { return None };
    Some(first_lanes(e, e.len(ty)?, e.compute(Intrinsic::USubSat, &[end, base])))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dependence {
    ReadAfterWrite,
    WriteAfterRead,
}

/// The lanes that a loop may do at once when it accesses elements at two addresses.
pub(crate) fn dependence_mask(e: &Emitter<'_>, ty: Type, args: &[Value], dependence: Dependence) -> Option<Value> {
    let (&[first, second, size], len) = (args, e.len(ty)?) else { return None };
    let size = e.cx.as_i64(size).filter(|size| (1..=i32::MAX.into()).contains(size))?;
    let mut bytes = e.binary(BinOp::Sub, e.address(second), e.address(first));
    if dependence == Dependence::ReadAfterWrite {
        bytes = e.compute(Intrinsic::Abs, &[bytes, Value::FALSE]);
    }
    let distance = e.binary_with(BinOp::SDiv, bytes, size);
    Some(first_lanes(e, len, e.select(e.test(Sle, distance, 0), e.int(e.type_of(distance), -1), distance)))
}

/// How many of the remaining elements the next iteration of a vector loop takes.
pub(crate) fn vector_length(e: &Emitter<'_>, _: Type, args: &[Value]) -> Option<Value> {
    let &[remaining, lanes, Value::FALSE] = args else { return None };
    Some(at_most(e, remaining, e.count(lanes)?, 32))
}

/// The number of lanes of a mask that are off before the first or after the last that is on.
pub(super) fn count_off(e: &Emitter<'_>, mask: Value, from_first: bool, none_is_poison: Value) -> Option<Value> {
    let bits = e.cast(CastOp::BitCast, mask, Type::int(e.len_of(mask)?));
    let id = if from_first != e.cx.data_layout().big_endian { Intrinsic::Cttz } else { Intrinsic::Ctlz };
    Some(e.compute(id, &[bits, none_is_poison]))
}

pub(super) fn nonzero(e: &Emitter<'_>, vector: Value) -> Value {
    if e.cx.scalar_type(e.type_of(vector)) == Type::I1 { vector } else { e.test(Ne, vector, 0) }
}

pub(crate) fn first_active(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
    let &[vector, none_is_poison] = args else { return None };
    Some(e.resize(count_off(e, nonzero(e, vector), true, none_is_poison)?, e.width(ty), false))
}

pub(crate) fn last_active(e: &Emitter<'_>, _: Type, args: &[Value]) -> Option<Value> {
    let &[vector, mask, otherwise] = args else { return None };
    let len = e.len_of(vector).filter(|&len| e.len_of(mask) == Some(len))?;
    let after = e.resize(count_off(e, mask, false, Value::FALSE)?, 32, false);
    let last = e.binary(BinOp::Sub, e.int(Type::I32, (len - 1).into()), after);
    Some(e.select(e.test(Ult, after, len.into()), e.lane_at(vector, last), otherwise))
}

/// The lanes that are on, moved to the front of another vector.
pub(crate) fn compress(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
    let (&[vector, mask, mut result], len) = (args, e.len(ty)?) else { return None };
    let width = position_width(len);
    let (positions, nowhere) = (e.numbers(width, &mut (0..len)), e.int(Type::int(width), -1));
    let mut next = e.int(Type::int(width), 0);
    for lane in 0..len {
        let is_on = e.lane(mask, lane);
        let place = e.compare(Op::ICmp(Eq), positions, e.splat(len, e.select(is_on, next, nowhere)));
        result = e.select(place, e.splat(len, e.lane(vector, lane)), result);
        next = e.binary(BinOp::Add, next, e.resize(is_on, width, false));
    }
    Some(result)
}

/// The lanes that are on and equal any lane of another vector.
pub(crate) fn matches(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
    let (&[vector, needles, mask], len) = (args, e.len(ty)?) else { return None };
    let equals = |lane| e.compare(Op::ICmp(Eq), vector, e.splat(len, e.lane(needles, lane)));
    let found = (0..e.len_of(needles)?).map(equals).reduce(|any, next| e.binary(BinOp::Or, any, next))?;
    Some(e.select(mask, found, e.int(ty, 0)))
}
