//! The numbers of operators, predicates and flags, which instructions and constant expressions share.

use super::number_of;
use crate::instruction::allowed_flags;
use crate::{BinOp, CastOp, Flags, Op, RmwOp};

pub const INT_OPERATORS: [BinOp; 13] = {
    use BinOp::*;
    [Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor]
};

/// What the same numbers mean for floating-point operands. Those that stay as they are fail the check of types.
pub const FLOAT_OPERATORS: [BinOp; 13] = {
    use BinOp::*;
    [FAdd, FSub, FMul, UDiv, FDiv, URem, FRem, Shl, LShr, AShr, And, Or, Xor]
};

#[rustfmt::skip]
pub const CASTS: &[CastOp] = {
    use CastOp::*;
    &[
        Trunc, ZExt, SExt, FpToUi, FpToSi, UiToFp, SiToFp, FpTrunc, FpExt, PtrToInt, IntToPtr, BitCast, AddrSpaceCast,
        PtrToAddr,
    ]
};

#[rustfmt::skip]
pub const RMW_OPERATIONS: &[RmwOp] = {
    use RmwOp::*;
    &[
        Xchg, Add, Sub, And, Nand, Or, Xor, Max, Min, UMax, UMin, FAdd, FSub, FMax, FMin, UIncWrap, UDecWrap,
        USubCond, USubSat, FMaximum, FMinimum,
    ]
};

/// The predicates of `fcmp` count from zero.
pub const FIRST_INT_PREDICATE: u64 = 32;

/// What each bit of a field of flags means on `op`, which can have the flags `allowed`.
#[inline(always)]
pub fn flag_meanings(op: Op, allowed: &Flags) -> &[Flags] {
    match op {
        Op::Gep(_) => const { &[Flags::INBOUNDS.union(Flags::NUSW), Flags::NUSW, Flags::NUW] },
        _ if *allowed == Flags::FAST => &[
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
        _ => std::slice::from_ref(allowed),
    }
}

/// The field that has the `flags` of `op`.
pub fn flags_field(op: Op, mut flags: Flags) -> u64 {
    if flags.is_empty() {
        return 0;
    } else if flags.contains(Flags::INBOUNDS) {
        flags |= Flags::NUSW;
    }
    // The bit for all fast-math flags at once is only read.
    let is_set = |meaning: Flags| meaning != Flags::FAST && flags.contains(meaning);
    flag_meanings(op, &allowed_flags(op)).iter().rfold(0, |field, &meaning| field << 1 | u64::from(is_set(meaning)))
}

/// The field that tells `op` from the others that have the same code.
pub fn operator_field(op: Op) -> Option<u64> {
    Some(match op {
        Op::FNeg => 0,
        Op::Binary(op) => number_of(if op.is_float() { &FLOAT_OPERATORS } else { &INT_OPERATORS }, op),
        Op::Cast(op) => number_of(CASTS, op),
        Op::FCmp(predicate) => predicate as u64,
        Op::ICmp(predicate) => FIRST_INT_PREDICATE + predicate as u64,
        Op::AtomicRmw(op, _) => number_of(RMW_OPERATIONS, op),
        _ => return None,
    })
}
