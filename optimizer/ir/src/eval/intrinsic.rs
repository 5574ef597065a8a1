//! The intrinsics that compute one scalar from others.

use std::cmp::Ordering;

use rustc_apfloat::Round;

use super::{Fault, Float, Outcome, Scalar, ScalarType, elementary};
use crate::{ApInt, BinOp, Flags, FloatKind, Intrinsic};

/// Evaluates a call of an intrinsic that gives a scalar of type `result`.
///
/// For the `with.overflow` family this is the overflow bit; [`Intrinsic::checked_operator`] gives the other field.
pub fn intrinsic(id: Intrinsic, flags: Flags, args: &[Scalar], result: ScalarType) -> Outcome {
    use Scalar::{Float as F, Int};
    if args.contains(&Scalar::Poison) {
        // The target's own intrinsics and the reductions do not work lane by lane.
        return if id.is_lanewise() { Ok(Scalar::Poison) } else { Err(Fault::Unsupported) };
    }
    let value = match (args, result) {
        ([Int(a), ..], _) if matches!(id, Intrinsic::Expect | Intrinsic::ExpectWithProbability) => Int(a.clone()),
        ([Int(a)], _) => count_or_permute(id, a, false)?,
        ([Int(a), Int(flag)], _) if matches!(id, Intrinsic::Abs | Intrinsic::Ctlz | Intrinsic::Cttz) => {
            count_or_permute(id, a, !flag.is_zero())?
        }
        ([Int(a), Int(b)], ScalarType::Int(width)) if a.width() == b.width() => int_pair(id, a, b, width)?,
        ([Int(a), Int(b), Int(c)], _) if a.width() == b.width() && a.width() == c.width() => funnel(id, a, b, c)?,
        ([F(a)], ScalarType::Int(width)) => float_to_int(id, *a, width)?,
        ([F(a)], _) => F(float_single(id, *a)?),
        ([F(a), F(b)], _) => F(float_pair(id, *a, *b)?),
        ([F(a), Int(b)], _) => float_with_int(id, *a, b)?,
        ([F(a), F(b), F(c)], _) if id == Intrinsic::Fma => F(a.mul_add(*b, *c)?),
        // Either rounding is allowed. Two steps agree with what Wasm computes at run time.
        ([F(a), F(b), F(c)], _) if id == Intrinsic::FMulAdd => F(a.binary(BinOp::FMul, *b)?.binary(BinOp::FAdd, *c)?),
        _ => return Err(Fault::Unsupported),
    };
    Ok(value.checked(flags, args))
}

/// `edge_is_poison` is the flag argument of `abs`, `ctlz` and `cttz`.
fn count_or_permute(id: Intrinsic, a: &ApInt, edge_is_poison: bool) -> Outcome {
    let count = |count: u32| ApInt::from_u64(a.width(), count.into());
    let (value, at_edge) = match id {
        Intrinsic::Abs => (a.abs(), a.is_signed_min()),
        Intrinsic::Ctlz => (count(a.leading_zeros()), a.is_zero()),
        Intrinsic::Cttz => (count(a.trailing_zeros()), a.is_zero()),
        Intrinsic::CtPop => (count(a.count_ones()), false),
        Intrinsic::BSwap if a.width().is_multiple_of(16) => (a.swap_bytes(), false),
        Intrinsic::BitReverse => (a.reverse_bits(), false),
        _ => return Err(Fault::Unsupported),
    };
    Ok(Scalar::Int(value).poison_if(at_edge && edge_is_poison))
}

fn int_pair(id: Intrinsic, a: &ApInt, b: &ApInt, result_width: u32) -> Outcome {
    use Intrinsic::*;
    if let Some((op, signed)) = id.checked_operator() {
        let (_, overflow) = match op {
            BinOp::Add => a.overflowing_add(b, signed),
            BinOp::Sub => a.overflowing_sub(b, signed),
            _ => a.overflowing_mul(b, signed),
        };
        return Ok(overflow.into());
    }
    let signed = matches!(id, SMax | SMin | SCmp | SAddSat | SSubSat | SShlSat);
    let order = a.compare(b, signed);
    // A signed result overflows on the side of the first operand's sign.
    let downward = if signed { a.is_negative() } else { id == USubSat };
    let saturate = |(value, overflow)| if overflow { limit(a.width(), signed, downward) } else { value };
    Ok(Scalar::Int(match id {
        SMax | UMax => if order.is_ge() { a } else { b }.clone(),
        SMin | UMin => if order.is_le() { a } else { b }.clone(),
        SCmp | UCmp => ApInt::from_i64(result_width, order as i64),
        SAddSat | UAddSat => saturate(a.overflowing_add(b, signed)),
        SSubSat | USubSat => saturate(a.overflowing_sub(b, signed)),
        SShlSat | UShlSat => match b.to_shift_amount() {
            Some(amount) => saturate(a.overflowing_shl(amount, signed)),
            None => return Ok(Scalar::Poison),
        },
        _ => return Err(Fault::Unsupported),
    }))
}

fn limit(width: u32, signed: bool, lowest: bool) -> ApInt {
    if lowest { ApInt::min_value(width, signed) } else { ApInt::max_value(width, signed) }
}

fn funnel(id: Intrinsic, high: &ApInt, low: &ApInt, amount: &ApInt) -> Outcome {
    let width = high.width();
    let (_, amount) = amount.udiv_rem(&ApInt::from_u64(width, width.into())).ok_or(Fault::Unsupported)?;
    let left = match id {
        Intrinsic::FShl => amount.low_u128() as u32,
        Intrinsic::FShr => width - amount.low_u128() as u32,
        _ => return Err(Fault::Unsupported),
    };
    Ok(Scalar::Int(&high.shl(left) | &low.lshr(width - left)))
}

fn float_to_int(id: Intrinsic, a: Float, width: u32) -> Outcome {
    let signed = id != Intrinsic::FpToUiSat;
    let rounded = |direction| a.round_to_integral(direction)?.to_int(width, true)?.ok_or(Fault::Unsupported);
    Ok(Scalar::Int(match id {
        Intrinsic::FpToSiSat | Intrinsic::FpToUiSat if a.is_nan() => ApInt::zero(width),
        Intrinsic::FpToSiSat | Intrinsic::FpToUiSat => {
            a.to_int(width, signed)?.unwrap_or_else(|| limit(width, signed, a.is_negative()))
        }
        Intrinsic::LRound | Intrinsic::LLRound => rounded(Round::NearestTiesToAway)?,
        Intrinsic::LRint | Intrinsic::LLRint => rounded(Round::NearestTiesToEven)?,
        _ => return Err(Fault::Unsupported),
    }))
}

fn float_single(id: Intrinsic, a: Float) -> Result<Float, Fault> {
    let function: fn(f64) -> f64 = match id {
        Intrinsic::FAbs => return Ok(a.abs()),
        Intrinsic::ArithmeticFence => return Ok(a),
        Intrinsic::Floor => return a.round_to_integral(Round::TowardNegative),
        Intrinsic::Ceil => return a.round_to_integral(Round::TowardPositive),
        Intrinsic::Trunc => return a.round_to_integral(Round::TowardZero),
        Intrinsic::Round => return a.round_to_integral(Round::NearestTiesToAway),
        Intrinsic::Rint | Intrinsic::NearbyInt | Intrinsic::RoundEven => {
            return a.round_to_integral(Round::NearestTiesToEven);
        }
        Intrinsic::Sqrt => libm::sqrt,
        Intrinsic::Sin => libm::sin,
        Intrinsic::Cos => libm::cos,
        Intrinsic::Tan => libm::tan,
        Intrinsic::Asin => libm::asin,
        Intrinsic::Acos => libm::acos,
        Intrinsic::Atan => libm::atan,
        Intrinsic::Sinh => libm::sinh,
        Intrinsic::Cosh => libm::cosh,
        Intrinsic::Tanh => libm::tanh,
        Intrinsic::Exp => elementary::exp,
        Intrinsic::Exp2 => libm::exp2,
        Intrinsic::Exp10 => libm::exp10,
        Intrinsic::Log => elementary::log,
        Intrinsic::Log2 => libm::log2,
        Intrinsic::Log10 => libm::log10,
        _ => return Err(Fault::Unsupported),
    };
    library_result(a.kind, function(a.to_f64()?))
}

/// Rounds what a library function gave as a `double`. Wider kinds would lose precision, and have no result.
fn library_result(kind: FloatKind, value: f64) -> Result<Float, Fault> {
    /// The sign of a NaN that the hardware makes differs between hosts, so this one stands for all.
    const QUIET_NAN: f64 = f64::from_bits(0x7ff8 << 48);
    if kind.bits() > 64 {
        return Err(Fault::Unsupported);
    }
    Float::from_f64(kind, if value.is_nan() { QUIET_NAN } else { value })
}

fn float_pair(id: Intrinsic, a: Float, b: Float) -> Result<Float, Fault> {
    use Intrinsic::*;
    let wanted = match id {
        CopySign => return Ok(a.with_sign(b.is_negative())),
        Pow => return library_result(a.kind, elementary::pow(a.to_f64()?, b.to_f64()?)),
        Atan2 => return library_result(a.kind, libm::atan2(a.to_f64()?, b.to_f64()?)),
        MinNum | Minimum | MinimumNum => Ordering::Less,
        MaxNum | Maximum | MaximumNum => Ordering::Greater,
        _ => return Err(Fault::Unsupported),
    };
    match a.compare(b)? {
        Some(order) => Ok(if order.then(b.is_negative().cmp(&a.is_negative())) == wanted { a } else { b }),
        None if matches!(id, Minimum | Maximum) || a.is_nan() && b.is_nan() => a.binary(BinOp::FAdd, b),
        None => Ok(if a.is_nan() { b } else { a }),
    }
}

fn float_with_int(id: Intrinsic, a: Float, b: &ApInt) -> Outcome {
    let number = b.to_i64().ok_or(Fault::Unsupported)?;
    Ok(match id {
        Intrinsic::IsFpClass => (i64::from(a.class()?) & number != 0).into(),
        Intrinsic::LdExp => Scalar::Float(a.scaled(number.clamp(-1 << 20, 1 << 20) as i32)?),
        Intrinsic::PowI => Scalar::Float(library_result(a.kind, elementary::pow(a.to_f64()?, number as f64))?),
        _ => return Err(Fault::Unsupported),
    })
}
