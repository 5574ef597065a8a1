//! Conversions between integers and floating-point numbers.

use super::integer::wraps;
use super::{Fault, Float, Outcome, Scalar, ScalarType};
use crate::{ApInt, CastOp, Flags};

/// Evaluates a cast to `to`. Casts of pointers are not defined here.
pub fn cast(op: CastOp, flags: Flags, operand: &Scalar, to: ScalarType) -> Outcome {
    let negative = matches!(operand, Scalar::Int(value) if value.is_negative());
    let result = match (op, operand, to) {
        (_, Scalar::Poison, _) => Scalar::Poison,
        (CastOp::Trunc, Scalar::Int(value), ScalarType::Int(width)) => {
            Scalar::Int(value.resize(width, false)).poison_if(wraps(flags, |signed| !value.fits(width, signed)))
        }
        (CastOp::ZExt | CastOp::SExt, Scalar::Int(value), ScalarType::Int(width)) => {
            Scalar::Int(value.resize(width, op == CastOp::SExt))
        }
        (CastOp::UiToFp | CastOp::SiToFp, Scalar::Int(value), ScalarType::Float(kind)) => {
            Scalar::Float(Float::from_int(kind, value, op == CastOp::SiToFp)?)
        }
        (CastOp::FpToUi | CastOp::FpToSi, Scalar::Float(value), ScalarType::Int(width)) => {
            value.to_int(width, op == CastOp::FpToSi)?.map_or(Scalar::Poison, Scalar::Int)
        }
        (CastOp::FpTrunc | CastOp::FpExt, Scalar::Float(value), ScalarType::Float(kind)) => {
            Scalar::Float(value.convert(kind)?).checked(flags, [operand])
        }
        (CastOp::BitCast, Scalar::Int(bits), _) => reinterpret(bits.clone(), to)?,
        (CastOp::BitCast, Scalar::Float(value), _) => reinterpret(ApInt::from_u128(value.kind.bits(), value.bits), to)?,
        _ => return Err(Fault::Unsupported),
    };
    Ok(result.poison_if(negative && flags.contains(Flags::NNEG)))
}

fn reinterpret(bits: ApInt, to: ScalarType) -> Outcome {
    match to {
        ScalarType::Int(width) if width == bits.width() => Ok(Scalar::Int(bits)),
        ScalarType::Float(kind) if kind.bits() == bits.width() => Ok(Scalar::Float(Float::new(kind, bits.low_u128()))),
        _ => Err(Fault::Unsupported),
    }
}
