//! How a value of each type is taken apart.

use llathe_ir::{Context, FloatKind, Type, TypeKind};

use crate::types::is_reference;

/// The most scalars that one value may be split into.
pub(crate) const MAX_SCALARS: u64 = 1 << 15;
/// The deepest nesting of aggregates, which bounds the recursion over types.
const MAX_NESTING: u32 = 64;

/// The parts that stand for a value. A part may have parts of its own, unless it is a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// It stands for itself.
    Legal,
    /// An integer of this width, as `i64` limbs from the lowest up. The last limb has only the bits that remain.
    Wide(u32),
    /// A floating-point number of this width, as the one integer that holds its bits.
    Soft(u32),
    /// A struct or array with this many members.
    Members(u32),
    /// A vector as this many scalars.
    Lanes(u32),
    /// A vector in `v128` registers, laid out as in memory. What lies past the last lane is unspecified.
    Packed { lane_bits: u32, len: u32 },
    /// A vector of this many `i1` in registers, each lane all ones or zero. The lane width goes with the value.
    Mask(u32),
}

impl Shape {
    /// The shape of a type that passes [`check`].
    pub fn of(cx: &Context, ty: Type, simd: bool) -> Self {
        match cx.type_kind(ty) {
            TypeKind::Int(width @ 65..) => Self::Wide(width),
            TypeKind::Float(FloatKind::Float | FloatKind::Double) => Self::Legal,
            TypeKind::Float(kind) => Self::Soft(kind.bits()),
            TypeKind::Array { len, .. } => Self::Members(len as u32),
            TypeKind::Struct(data) => Self::Members(data.fields().len() as u32),
            TypeKind::Vector(vector) => match native_bits(vector.element) {
                Some(lane_bits) if simd => Self::Packed { lane_bits, len: vector.len },
                None if simd && vector.element == Type::I1 => Self::Mask(vector.len),
                _ => Self::Lanes(vector.len),
            },
            _ => Self::Legal,
        }
    }
}

/// The width of a type that SIMD instructions have lanes of.
pub(super) fn native_bits(ty: Type) -> Option<u32> {
    match ty {
        Type::I8 | Type::I16 | Type::I32 | Type::I64 => ty.int_width(),
        Type::FLOAT => Some(32),
        Type::DOUBLE => Some(64),
        _ => ty.is_ptr().then_some(32),
    }
}

/// The type of each limb of an integer.
pub(super) fn limb_types(width: u32) -> impl Iterator<Item = Type> {
    (0..width).step_by(64).map(move |start| Type::int((width - start).min(64)))
}

/// The number of registers that hold `len` lanes.
pub(super) fn register_count(lane_bits: u32, len: u32) -> usize {
    (lane_bits * len).div_ceil(128) as usize
}

/// The lane width at which a mask fills one register, or comes closest to that.
pub(super) fn natural_mask_bits(len: u32) -> u32 {
    (128 / len.next_power_of_two()).clamp(8, 64)
}

/// Whether `ty` is `void` or a scalar that fits one WebAssembly value.
#[inline]
pub(super) fn is_legal(ty: Type) -> bool {
    match ty.int_width() {
        Some(width) => width <= 64,
        None => matches!(ty, Type::PTR | Type::VOID | Type::DOUBLE | Type::FLOAT) || ty.is_ptr(),
    }
}

/// Says why there can be no values of a type, if there cannot.
pub(super) fn check(cx: &Context, ty: Type) -> Result<(), String> {
    let mut room = MAX_SCALARS;
    count_scalars(cx, ty, 1, 0, &mut room)
}

fn count_scalars(cx: &Context, ty: Type, copies: u64, depth: u32, room: &mut u64) -> Result<(), String> {
    let too_large = || "a value is too large to keep in locals; keep it in memory".to_string();
    *room = room.checked_sub(copies).filter(|_| depth <= MAX_NESTING).ok_or_else(too_large)?;
    let mut inner = |ty, len: u64| count_scalars(cx, ty, copies.saturating_mul(len.max(1)), depth + 1, room);
    let what = match cx.type_kind(ty) {
        _ if is_legal(ty) => return Ok(()),
        TypeKind::Int(width) => return inner(Type::I64, width.div_ceil(64).into()),
        TypeKind::Float(kind @ (FloatKind::X86Fp80 | FloatKind::PpcFp128)) => format!("the type {kind}"),
        TypeKind::Float(_) => return Ok(()),
        TypeKind::Vector(vector) if vector.scalable => "a scalable vector".into(),
        TypeKind::Vector(vector) if is_reference(vector.element) => "a vector of references".into(),
        TypeKind::Vector(vector) => return inner(vector.element, vector.len.into()),
        TypeKind::Array { element, len } => return inner(element, len),
        TypeKind::Struct(data) if data.body().is_none() => "a value of an opaque struct".into(),
        TypeKind::Struct(data) => return data.fields().iter().try_for_each(|&field| inner(field, 1)),

        TypeKind::Target(target) => format!("the target type \"{}\"", cx.text(target.name)),
        _ => format!("a value of type {ty:?}"),
    };
    Err(format!("{what} cannot be compiled to WebAssembly"))
}
