//! Folds operations on vectors and aggregates, and calls of intrinsics.

use smallvec::SmallVec;

use super::{MAX_ELEMENTS, is_well_defined, scalar};
use crate::{Const, Context, Flags, Intrinsic, Op, ReductionOp, Type, Value};

/// The aggregate or fixed vector of type `ty` whose elements `element` gives, unless it is too large.
pub(super) fn build(cx: &Context, ty: Type, element: impl FnMut(u64) -> Option<Value>) -> Option<Value> {
    let len = cx.element_count(ty).filter(|&len| len <= MAX_ELEMENTS)?;
    let elements = (0..len).map(element).collect::<Option<SmallVec<[Value; 16]>>>()?;
    Some(cx.aggregate(ty, &elements))
}

/// Applies `fold` to each lane of the operands, or to the operands themselves if `ty` is no vector.
pub(super) fn lanewise(
    cx: &Context,
    ty: Type,
    operands: &[Value],
    fold: impl Fn(Type, &[Value]) -> Option<Value>,
) -> Option<Value> {
    let Some(shape) = cx.as_vector(ty) else { return fold(ty, operands) };
    let fold_lane = |index| {
        let lane =
            |&operand| if cx.const_type(operand).is_vector() { cx.element(operand, index) } else { Some(operand) };
        fold(shape.element, &operands.iter().map(lane).collect::<Option<SmallVec<[Value; 3]>>>()?)
    };
    if operands.iter().any(|&operand| matches!(cx.constant(operand), Some(Const::Aggregate(_)))) {
        build(cx, ty, fold_lane)
    } else {
        Some(cx.splat(ty, fold_lane(0)?))
    }
}

pub(super) fn freeze(cx: &Context, value: Value) -> Option<Value> {
    let settle = |part| {
        let ty = cx.const_type(part);
        if cx.is_undef_or_poison(part) && cx.store_size(ty).is_some() {
            return Some(cx.zero(ty));
        }
        is_well_defined(cx, part).then_some(part)
    };
    settle(value).or_else(|| build(cx, cx.const_type(value), |index| settle(cx.element(value, index)?)))
}

fn with_element(cx: &Context, outer: Value, position: u64, value: Value) -> Option<Value> {
    build(cx, cx.const_type(outer), |index| if index == position { Some(value) } else { cx.element(outer, index) })
}

pub(super) fn insert_value(cx: &Context, aggregate: Value, value: Value, path: &[Value]) -> Option<Value> {
    let mut levels = SmallVec::<[(Value, u64); 4]>::new();
    let mut outer = aggregate;
    for &index in path {
        let index = cx.as_u64(index)?;
        levels.push((outer, index));
        outer = cx.element(outer, index)?;
    }
    levels.iter().rev().try_fold(value, |inner, &(outer, index)| with_element(cx, outer, index, inner))
}

/// Whether `index` may be past the end of a vector, which makes an access to that lane poison.
fn is_out_of_range(cx: &Context, vector: Value, index: Value) -> bool {
    let past = |len: u64| cx.as_int(index).is_some_and(|index| index.to_u64().is_none_or(|index| index >= len));
    cx.is_poison(index) || cx.element_count(cx.const_type(vector)).is_some_and(past)
}

pub(super) fn extract_element(cx: &Context, ty: Type, vector: Value, index: Value) -> Option<Value> {
    if is_out_of_range(cx, vector, index) { Some(cx.poison(ty)) } else { cx.element(vector, cx.as_u64(index)?) }
}

pub(super) fn insert_element(cx: &Context, vector: Value, value: Value, index: Value) -> Option<Value> {
    if is_out_of_range(cx, vector, index) {
        return Some(cx.poison(cx.const_type(vector)));
    }
    with_element(cx, vector, cx.as_u64(index)?, value)
}

pub(super) fn shuffle(cx: &Context, ty: Type, sources: [Value; 2], mask: Value) -> Option<Value> {
    let len = cx.element_count(cx.const_type(sources[0]))?;
    build(cx, ty, |index| match cx.as_u64(cx.element(mask, index)?) {
        Some(lane) => cx.element(*sources.get((lane / len) as usize)?, lane % len),
        None => Some(cx.poison(cx.scalar_type(ty))),
    })
}

pub(super) fn intrinsic(cx: &Context, id: Intrinsic, flags: Flags, ty: Type, args: &[Value]) -> Option<Value> {
    let call = |ty, args: &[Value]| lanewise(cx, ty, args, |ty, lanes| scalar::intrinsic(cx, id, flags, ty, lanes));
    if let (Some((op, _)), &[lhs, rhs]) = (id.checked_operator(), args) {
        // Both fields must see the same value for an `undef`.
        let args = [freeze(cx, lhs)?, freeze(cx, rhs)?];
        let value = super::operation(cx, Op::Binary(op), Flags::empty(), cx.element_type(ty, 0)?, &args)?;
        return Some(cx.aggregate(ty, &[value, call(cx.element_type(ty, 1)?, &args)?]));
    }
    if id.is_lanewise() { call(ty, args) } else { reduce(cx, id, ty, *args.first()?) }
}

fn reduce(cx: &Context, id: Intrinsic, ty: Type, vector: Value) -> Option<Value> {
    let combiner = id.reduction().filter(|_| ty.is_int())?;
    let step = |pair: &[Value]| match combiner {
        ReductionOp::Binary(op) => scalar::operation(cx, Op::Binary(op), Flags::empty(), ty, pair),
        ReductionOp::MinMax(id) => scalar::intrinsic(cx, id, Flags::empty(), ty, pair),
    };
    let len = cx.element_count(cx.const_type(vector)).filter(|len| (2..=MAX_ELEMENTS).contains(len))?;
    (1..len).try_fold(cx.element(vector, 0)?, |total, index| step(&[total, cx.element(vector, index)?]))
}
