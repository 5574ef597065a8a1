//! Which WebAssembly values carry an argument or result.
//!
//! This is the C ABI of WebAssembly's tool conventions. For types that C does not have, it is what `llc` does, so that
//! code from both compilers can call each other.

use llathe_ir::{Context, FloatKind, Global, Type, Value};
use smallvec::SmallVec;

use super::shape::{self, Shape};
use crate::{Error, Features, Signature, ValType};

/// The legal types of the values that carry something.
pub(super) type Carriers = SmallVec<[Type; 8]>;

/// How a value crosses a call.
#[derive(Clone, Copy)]
pub(super) enum Passing {
    /// As it is.
    Direct,
    /// As its registers, of which there are this many.
    Registers(usize),
    /// Converted to this type. Bits that a wider integer gains are unspecified, unless an attribute says otherwise.
    As(Type),
    /// As this many `i64`.
    Limbs(u32),
    /// Member by member or lane by lane, of which there are this many.
    Elements(u32),
}

impl Passing {
    pub fn of(cx: &Context, ty: Type, simd: bool) -> Self {
        match Shape::of(cx, ty, simd) {
            Shape::Legal => Self::Direct,
            Shape::Wide(width) if width % 64 == 0 => Self::Limbs(width / 64),
            Shape::Wide(width) => Self::As(Type::int(width.next_multiple_of(64))),
            Shape::Soft(_) if ty.float_kind() == Some(FloatKind::BFloat) => Self::As(Type::FLOAT),
            Shape::Soft(width) => Self::As(Type::int(width)),
            // Lanes are added to an odd count only where the next power of two fills one register exactly.
            Shape::Packed { lane_bits, len } if len.is_power_of_two() || len.next_power_of_two() * lane_bits == 128 => {
                Self::Registers(shape::register_count(lane_bits, len))
            }
            Shape::Mask(len @ (2 | 4 | 8 | 16)) | Shape::Lanes(len @ (2 | 4 | 8 | 16))
                if simd && cx.scalar_type(ty).int_width().is_some_and(|width| width < 128 / len) =>
            {
                Self::As(cx.vector_type(Type::int(128 / len), len))
            }
            Shape::Members(len) | Shape::Lanes(len) | Shape::Mask(len) | Shape::Packed { len, .. } => {
                Self::Elements(len)
            }
        }
    }
}

/// The one vector type of legal IR.
pub(super) fn register_type(cx: &Context) -> Type {
    cx.vector_type(Type::I64, 2)
}

/// The type of member or lane `index`.
pub(super) fn element_type(cx: &Context, ty: Type, index: u32) -> Type {
    cx.element_type(ty, index.into()).expect("the element exists")
}

/// The legal types of the values that carry a `ty`, in order.
pub(super) fn carriers(cx: &Context, ty: Type, simd: bool) -> Carriers {
    let repeat = |ty, count| Carriers::from_elem(ty, count);
    match Passing::of(cx, ty, simd) {
        Passing::Direct => repeat(ty, usize::from(ty != Type::VOID)),
        Passing::Registers(count) => repeat(register_type(cx), count),
        Passing::As(other) => carriers(cx, other, simd),
        Passing::Limbs(count) => repeat(Type::I64, count as usize),
        Passing::Elements(len) => (0..len).flat_map(|index| carriers(cx, element_type(cx, ty, index), simd)).collect(),
    }
}

/// The attribute of a function that only its own module calls, and that so may return several values under any ABI.
pub(crate) const OWN_RESULTS: &str = "llathe: own results";

/// The features under which `callee` returns its result.
pub(crate) fn features_for(cx: &Context, callee: Value, features: Features) -> Features {
    let is_own = |id| cx.string_attr(cx.function_attrs(cx.global_attrs(id)), cx.symbol(OWN_RESULTS)).is_some();
    let returns_several = |&id: &Global| {
        cx.global(id).as_function().is_some() && !shape::is_legal(cx.signature(cx.global(id).value_type).result)
    };
    if callee.as_global().filter(returns_several).is_some_and(is_own) {
        features | Features::MULTIVALUE_ABI
    } else {
        features
    }
}

/// How many values a function may return.
pub(super) fn most_results(features: Features) -> usize {
    /// The most that engines accept.
    const MOST_RESULTS: usize = 1000;
    if features.contains(Features::MULTIVALUE_ABI) { MOST_RESULTS } else { 1 }
}

/// The WebAssembly type of a function. A result that needs too many values goes through a pointer that comes first,
/// and variadic arguments through a pointer that comes last. The type of a legal call gives the same signature as the
/// type that it had before.
pub(crate) fn signature(cx: &Context, function_type: Type, features: Features) -> Result<Signature, Error> {
    let function = cx.signature(function_type);
    let add = |ty: Type, list: &mut SmallVec<[ValType; 16]>| {
        if !shape::is_legal(ty) {
            shape::check(cx, ty).map_err(Error::new)?;
            list.extend(carriers(cx, ty, features.simd128()).into_iter().map(ValType::of));
        } else if ty != Type::VOID {
            list.push(ValType::of(ty));
        }
        Ok(())
    };
    let mut signature = Signature::default();
    add(function.result, &mut signature.results)?;
    if signature.results.len() > most_results(features) {
        signature.results.clear();
        signature.params.push(ValType::I32);
    }
    function.params.iter().try_for_each(|&ty| add(ty, &mut signature.params))?;
    signature.params.extend(function.variadic.then_some(ValType::I32));
    if !features.contains(Features::REFERENCE_TYPES)
        && signature.params.iter().chain(&signature.results).any(|ty| ty.is_reference())
    {
        return Err(Error::new("a reference needs the target feature +reference-types"));
    }
    Ok(signature)
}
