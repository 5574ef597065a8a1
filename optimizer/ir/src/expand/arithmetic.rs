//! Fixed-point and carry-less arithmetic, and the parts of floating-point numbers. Each rule serves vectors too.

use super::{Action, Emitter};
use crate::BinOp::{self, And, FMul, FSub, LShr, Mul, Or, Shl, Sub, Xor};
use crate::IntPredicate::{Eq, Ne, Slt};
use crate::{ApInt, CastOp, FloatKind, FloatPredicate, Intrinsic, Op, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scaling {
    Product,
    Quotient,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overflow {
    Undefined,
    Saturates,
}

/// The product or quotient of numbers with `scale` fraction bits, rounded down.
pub(crate) fn fixed_point(
    e: &Emitter<'_>,
    ty: Type,
    args: &[Value],
    scaling: Scaling,
    signed: bool,
    overflow: Overflow,
) -> Option<Value> {
    let &[a, b, scale] = args else { return None };
    let (divides, width) = (scaling == Scaling::Quotient, e.width(ty));
    let scale = e.count(scale).filter(|&scale| scale <= width && e.type_of(a) == ty && e.type_of(b) == ty)?;
    // This holds the exact result.
    let wide = 2 * width + u32::from(divides);
    let wide = if wide <= 64 { wide.next_power_of_two().max(8) } else { wide };
    let [a, b] = [a, b].map(|value| e.resize(value, wide, signed));
    let mut result = if !divides {
        e.binary_with(if signed { BinOp::AShr } else { LShr }, e.binary(Mul, a, b), scale)
    } else if signed {
        let a = e.binary_with(Shl, a, scale);
        let is_inexact = e.test(Ne, e.binary(BinOp::SRem, a, b), 0);
        let went_up = e.binary(And, is_inexact, e.test(Slt, e.binary(Xor, a, b), 0));
        e.binary(Sub, e.binary(BinOp::SDiv, a, b), e.resize(went_up, wide, false))
    } else {
        e.binary(BinOp::UDiv, e.binary_with(Shl, a, scale), b)
    };
    if overflow == Overflow::Saturates {
        let limit = |id, value, bound: ApInt| e.compute(id, &[value, e.bits(value, |_| bound.resize(wide, signed))]);
        result = limit(if signed { Intrinsic::SMin } else { Intrinsic::UMin }, result, ApInt::max_value(width, signed));
        if signed {
            result = limit(Intrinsic::SMax, result, ApInt::signed_min(width));
        }
    }
    Some(e.resize(result, width, false))
}

/// A product by one bit has no carries.
pub(crate) fn carryless_product(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
    let &[a, b] = args else { return None };
    let term = |bit| e.binary(Mul, a, e.binary(And, b, e.bits(b, |width| ApInt::single_bit(width, bit))));
    (0..e.width(ty)).map(term).reduce(|sum, term| e.binary(Xor, sum, term))
}

/// Converts from a `half` that is held in an `i16`.
pub(crate) fn from_half(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
    let &[value] = args else { return None };
    Some(e.cast(CastOp::FpExt, e.cast(CastOp::BitCast, value, Type::HALF), ty))
}

pub(crate) fn to_half(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
    let &[value] = args else { return None };
    Some(e.cast(CastOp::BitCast, e.cast(CastOp::FpTrunc, value, Type::HALF), ty))
}

pub(crate) fn sine_and_cosine(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
    let &[value] = args else { return None };
    let part = |id| e.emit_with_flags(Action::Intrinsic(id), e.type_of(value), &[value]);
    Some(e.emit(Action::Build, ty, &[Intrinsic::Sin, Intrinsic::Cos].map(part)))
}

/// `modf`: the fraction and the whole part. An infinity has no fraction.
pub(crate) fn split_fraction(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
    let &[value] = args else { return None };
    e.cx.scalar_type(e.type_of(value)).float_kind()?;
    let whole = e.compute(Intrinsic::Trunc, &[value]);
    let is_whole = e.compare(Op::FCmp(FloatPredicate::Oeq), value, whole);
    let fraction = e.select(is_whole, e.cx.zero(e.type_of(value)), e.binary(FSub, value, whole));
    Some(e.emit(Action::Build, ty, &[e.compute(Intrinsic::CopySign, &[fraction, value]), whole]))
}

/// `frexp`: a fraction from a half up to one, and a power of two. Zero, an infinity and NaN stay, with a power of 0.
pub(crate) fn split_exponent(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
    let (&[value], &[float, power_type]) = (args, e.cx.as_struct(ty)?.fields()) else { return None };
    let kind = e.cx.scalar_type(float).float_kind()?;
    // Where the exponent starts.
    let start = match kind {
        FloatKind::BFloat => 7,
        FloatKind::Half => 10,
        FloatKind::Float => 23,
        FloatKind::Double => 52,
        FloatKind::X86Fp80 => 64,
        FloatKind::Fp128 => 112,
        FloatKind::PpcFp128 => return None,
    };
    let all_ones: u32 = (1 << (kind.bits() - 1 - start)) - 1;
    let of_a_half = all_ones / 2 - 1;
    let bits_of = |value| e.cast(CastOp::BitCast, value, e.int_type(float, kind.bits()));
    let exponent = |bits| e.binary_with(And, e.resize(e.binary_with(LShr, bits, start), 32, false), all_ones);
    let placed = |like, exponent: u32| e.bits(like, |width| ApInt::from_u128(width, u128::from(exponent) << start));

    let original = bits_of(value);
    let is_subnormal = e.test(Eq, exponent(original), 0);
    let scale = e.cast(CastOp::UiToFp, placed(original, 1), float);
    let bits = e.select(is_subnormal, bits_of(e.binary(FMul, value, scale)), original);
    let field = exponent(bits);
    let stays = e.binary(Or, e.test(Eq, field, 0), e.test(Eq, field, all_ones.into()));
    let fraction = e.binary(Xor, e.binary(Or, bits, placed(bits, all_ones)), placed(bits, all_ones ^ of_a_half));
    let number = |number: u32| e.int(e.type_of(field), number.into());
    let power = e.binary(Sub, field, e.select(is_subnormal, number(of_a_half + start), number(of_a_half)));
    let fraction = e.select(stays, value, e.cast(CastOp::BitCast, fraction, float));
    let power = e.resize(e.select(stays, number(0), power), e.width(power_type), true);
    Some(e.emit(Action::Build, ty, &[fraction, power]))
}
