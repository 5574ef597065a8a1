//! Where a type may stand, and how deeply it may nest.

use rustc_hash::FxHashMap;

use super::MAX_NESTING;
use crate::{Context, Type, TypeKind};

#[inline(always)]
pub(crate) fn is_first_class(ty: Type) -> bool {
    ty != Type::VOID && !ty.is_function()
}

#[inline(always)]
pub(crate) fn is_element(ty: Type) -> bool {
    is_first_class(ty) && !matches!(ty, Type::LABEL | Type::METADATA)
}

pub(crate) fn is_result(ty: Type) -> bool {
    ty == Type::VOID || is_element(ty)
}

/// How many levels `ty` has, if that is at most `room`. A type that is being measured has `None` in `depths`.
pub(crate) fn type_depth(
    cx: &Context,
    ty: Type,
    room: usize,
    depths: &mut FxHashMap<Type, Option<usize>>,
) -> Result<usize, String> {
    if ty.is_scalar() {
        return Ok(0);
    }
    match depths.get(&ty) {
        Some(None) => return Err("contains itself, or a type that does".to_owned()),
        Some(&Some(depth)) if depth <= room => return Ok(depth),
        None if room > 0 => {}
        _ => return Err(format!("is nested more than {MAX_NESTING} levels deep")),
    }
    depths.insert(ty, None);
    let mut depth = 0;
    for part in parts(cx, ty) {
        depth = depth.max(1 + type_depth(cx, part, room - 1, depths)?);
    }
    depths.insert(ty, Some(depth));
    Ok(depth)
}

pub(crate) fn parts(cx: &Context, ty: Type) -> impl Iterator<Item = Type> {
    let (first, others): (_, &[Type]) = match cx.type_kind(ty) {
        TypeKind::Array { element, .. } => (Some(element), &[]),
        TypeKind::Vector(shape) => (Some(shape.element), &[]),
        TypeKind::Struct(data) => (None, data.fields()),
        TypeKind::Function(signature) => (Some(signature.result), &signature.params),
        TypeKind::Target(data) => (None, &data.types),
        _ => (None, &[]),
    };
    first.into_iter().chain(others.iter().copied())
}
