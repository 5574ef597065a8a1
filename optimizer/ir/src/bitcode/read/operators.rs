//! Operators, predicates and flags, which instructions and constant expressions share.

use super::error::{meaning, unknown};
use crate::bitcode::format::operators::{CASTS, FIRST_INT_PREDICATE, FLOAT_OPERATORS, INT_OPERATORS, flag_meanings};
use crate::instruction::allowed_flags;
use crate::read::Parsed;
use crate::{Context, Flags, FloatPredicate, IntPredicate, Op, Type};

/// The operator of this number for operands of type `ty`.
#[inline]
pub(super) fn binary(cx: &Context, number: u64, ty: Type) -> Parsed<Op> {
    let operators = if cx.scalar_type(ty).is_float() { &FLOAT_OPERATORS } else { &INT_OPERATORS };
    meaning(operators, "binary operator", number).map(Op::Binary)
}

pub(super) fn unary(number: u64) -> Parsed<Op> {
    meaning(&[Op::FNeg], "unary operator", number)
}

#[inline]
pub(super) fn cast(number: u64) -> Parsed<Op> {
    meaning(CASTS, "cast", number).map(Op::Cast)
}

#[inline]
pub(super) fn comparison(number: u64) -> Parsed<Op> {
    match number {
        ..16 => Ok(Op::FCmp(FloatPredicate::ALL[number as usize])),
        FIRST_INT_PREDICATE..42 => Ok(Op::ICmp(IntPredicate::ALL[(number - FIRST_INT_PREDICATE) as usize])),
        _ => unknown("predicate", number),
    }
}

/// The flags that the bits of `field` are on `op`.
#[inline]
pub(super) fn flags(op: Op, field: u64) -> Parsed<Flags> {
    if field == 0 {
        return Ok(Flags::empty());
    }
    let allowed = allowed_flags(op);
    let meanings = flag_meanings(op, &allowed);
    if field >> meanings.len() != 0 {
        return unknown(&format!("flags of `{}`:", op.keyword()), field);
    }
    let set = meanings.iter().enumerate().filter(|(bit, _)| field >> bit & 1 != 0);
    Ok(set.fold(Flags::empty(), |all, (_, &flag)| all | flag))
}
