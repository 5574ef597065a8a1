//! Folds one lane: hands numbers to the evaluator, and decides what `undef` stands for.

use super::address;
use crate::eval::{self, Fault, Float, Outcome, Scalar, ScalarType};
use crate::{BinOp, CastOp, Const, Context, Flags, Intrinsic, Op, Type, Value};

pub(super) fn operation(cx: &Context, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Option<Value> {
    if let (Op::Select, &[condition, if_true, if_false]) = (op, operands) {
        return select(cx, condition, if_true, if_false);
    }
    if operands.iter().any(|&operand| cx.is_undef_or_poison(operand)) {
        if operands.iter().any(|&operand| cx.is_poison(operand)) {
            return Some(cx.poison(ty));
        }
        // These reach every result as the undefined operand varies.
        if matches!(op, Op::Binary(BinOp::Add | BinOp::Sub | BinOp::Xor) | Op::Cast(CastOp::Trunc) | Op::FNeg) {
            return Some(cx.undef(ty));
        }
    }
    let numbers = || {
        let first = number(cx, operands[0])?;
        let outcome = match op {
            Op::Binary(op) => eval::binary(op, flags, &first, &number(cx, operands[1])?),
            Op::ICmp(predicate) => eval::icmp(predicate, flags, &first, &number(cx, operands[1])?),
            Op::FCmp(predicate) => eval::fcmp(predicate, flags, &first, &number(cx, operands[1])?),
            Op::Cast(op) => eval::cast(op, flags, &first, scalar_type(ty)?),
            Op::FNeg => eval::fneg(flags, &first),
            _ => return None,
        };
        constant(cx, ty, outcome)
    };
    if is_too_costly(op, ty) { None } else { numbers().or_else(|| address::operation(cx, op, ty, operands)) }
}

/// Multiplying and dividing take time quadratic in the width, and so does printing the result.
fn is_too_costly(op: Op, ty: Type) -> bool {
    matches!(op, Op::Binary(_)) && ty.int_width().is_some_and(|width| width > 1 << 14)
}

pub(super) fn intrinsic(cx: &Context, id: Intrinsic, flags: Flags, ty: Type, args: &[Value]) -> Option<Value> {
    let args = args.iter().map(|&arg| number(cx, arg)).collect::<Option<smallvec::SmallVec<[Scalar; 3]>>>()?;
    constant(cx, ty, eval::intrinsic(id, flags, &args, scalar_type(ty)?))
}

/// A `select` with a scalar condition, and arms of any type.
pub(super) fn select(cx: &Context, condition: Value, if_true: Value, if_false: Value) -> Option<Value> {
    match number(cx, condition)? {
        Scalar::Int(bit) => Some(if bit.is_zero() { if_false } else { if_true }),
        _ => Some(cx.poison(cx.const_type(if_true))),
    }
}

/// The number that a constant is, with zero for `undef`.
fn number(cx: &Context, value: Value) -> Option<Scalar> {
    match cx.constant(value)? {
        Const::Int(int) => Some(Scalar::Int(int)),
        Const::Float(bits) => Some(Scalar::Float(Float::new(cx.const_type(value).float_kind()?, bits))),
        Const::Poison => Some(Scalar::Poison),
        Const::Undef => number(cx, cx.zero(cx.const_type(value))),
        _ => None,
    }
}

fn scalar_type(ty: Type) -> Option<ScalarType> {
    ty.int_width().map(ScalarType::Int).or(ty.float_kind().map(ScalarType::Float))
}

fn constant(cx: &Context, ty: Type, outcome: Outcome) -> Option<Value> {
    match outcome {
        Ok(Scalar::Int(int)) => Some(cx.ap_int(int)),
        Ok(Scalar::Float(float)) => Some(cx.float(ty, float.bits)),
        Ok(Scalar::Poison) | Err(Fault::Undefined) => Some(cx.poison(ty)),
        Err(Fault::Unsupported) => None,
    }
}
