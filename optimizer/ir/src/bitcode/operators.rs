//! The numbers of operators, predicates and flags, which instructions and constant expressions share.

use super::error::{meaning, unknown};
use crate::instruction::allowed_flags;
use crate::read::Parsed;
use crate::{BinOp, CastOp, Context, Flags, FloatPredicate, IntPredicate, Op, Type};

/// The operator of this number for operands of type `ty`.
#[inline]
pub(super) fn binary(cx: &Context, number: u64, ty: Type) -> Parsed<Op> {
    use BinOp::*;
    let op =
        meaning(&[Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor], "binary operator", number)?;
    Ok(Op::Binary(match op {
        _ if !cx.scalar_type(ty).is_float() => op,
        Add => FAdd,
        Sub => FSub,
        Mul => FMul,
        SDiv => FDiv,
        SRem => FRem,
        _ => op,
    }))
}

pub(super) fn unary(number: u64) -> Parsed<Op> {
    meaning(&[Op::FNeg], "unary operator", number)
}

#[inline]
pub(super) fn cast(number: u64) -> Parsed<Op> {
    use CastOp::*;
    #[rustfmt::skip]
    let casts = &[
        Trunc, ZExt, SExt, FpToUi, FpToSi, UiToFp, SiToFp, FpTrunc, FpExt, PtrToInt, IntToPtr, BitCast, AddrSpaceCast,
        PtrToAddr,
    ];
    meaning(casts, "cast", number).map(Op::Cast)
}

#[inline]
pub(super) fn comparison(number: u64) -> Parsed<Op> {
    match number {
        ..16 => Ok(Op::FCmp(FloatPredicate::ALL[number as usize])),
        32..42 => Ok(Op::ICmp(IntPredicate::ALL[number as usize - 32])),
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
    let meanings: &[Flags] = match op {
        Op::Gep(_) => const { &[Flags::INBOUNDS.union(Flags::NUSW), Flags::NUSW, Flags::NUW] },
        _ if allowed == Flags::FAST => &[
            Flags::FAST,
            Flags::NNAN,
            Flags::NINF,
            Flags::NSZ,
            Flags::ARCP,
            Flags::CONTRACT,
            Flags::AFN,
            Flags::REASSOC,
        ],
        _ if allowed.contains(Flags::NUW) => &[Flags::NUW, Flags::NSW],
        _ if allowed.is_empty() => &[],
        _ => &[allowed],
    };
    if field >> meanings.len() != 0 {
        return unknown(&format!("flags of `{}`:", op.keyword()), field);
    }
    let set = meanings.iter().enumerate().filter(|(bit, _)| field >> bit & 1 != 0);
    Ok(set.fold(Flags::empty(), |all, (_, &flag)| all | flag))
}
