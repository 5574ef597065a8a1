//! Integer operators and comparisons, with the promises that their flags make.

use super::{Fault, Outcome, Scalar};
use crate::{ApInt, BinOp, Flags, IntPredicate};

pub(super) fn binary(op: BinOp, flags: Flags, a: &ApInt, b: &ApInt) -> Outcome {
    let exact = flags.contains(Flags::EXACT);
    let (value, broken) = match op {
        BinOp::Add => (a + b, wraps(flags, |signed| a.overflowing_add(b, signed).1)),
        BinOp::Sub => (a - b, wraps(flags, |signed| a.overflowing_sub(b, signed).1)),
        BinOp::Mul => (a * b, wraps(flags, |signed| a.overflowing_mul(b, signed).1)),
        BinOp::UDiv | BinOp::SDiv => {
            let (quotient, remainder) = divide(a, b, op == BinOp::SDiv)?;
            (quotient, exact && !remainder.is_zero())
        }
        BinOp::URem | BinOp::SRem => (divide(a, b, op == BinOp::SRem)?.1, false),
        BinOp::Shl | BinOp::LShr | BinOp::AShr => {
            let Some(amount) = b.to_shift_amount() else { return Ok(Scalar::Poison) };
            match op {
                BinOp::Shl => (a.shl(amount), wraps(flags, |signed| a.overflowing_shl(amount, signed).1)),
                BinOp::LShr => (a.lshr(amount), exact && a.trailing_zeros() < amount),
                _ => (a.ashr(amount), exact && a.trailing_zeros() < amount),
            }
        }
        BinOp::And => (a & b, false),
        BinOp::Or => (a | b, flags.contains(Flags::DISJOINT) && a.intersects(b)),
        BinOp::Xor => (a ^ b, false),
        BinOp::FAdd | BinOp::FSub | BinOp::FMul | BinOp::FDiv | BinOp::FRem => return Err(Fault::Unsupported),
    };
    Ok(Scalar::Int(value).poison_if(broken))
}

/// Whether `nuw` or `nsw` is broken, given whether the operation overflows as a signed or as an unsigned one.
pub(super) fn wraps(flags: Flags, overflows: impl Fn(bool) -> bool) -> bool {
    flags.contains(Flags::NUW) && overflows(false) || flags.contains(Flags::NSW) && overflows(true)
}

fn divide(a: &ApInt, b: &ApInt, signed: bool) -> Result<(ApInt, ApInt), Fault> {
    if signed { a.sdiv_rem(b) } else { a.udiv_rem(b) }.ok_or(Fault::Undefined)
}

/// Whether `predicate` holds for two integers of one width.
pub fn int_compare(predicate: IntPredicate, a: &ApInt, b: &ApInt) -> bool {
    use IntPredicate::*;
    let order = a.compare(b, predicate.is_signed());
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    }
}
