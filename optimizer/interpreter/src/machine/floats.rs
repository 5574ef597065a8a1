//! The freedom that LangRef gives floating-point operations: the sign and payload of a NaN, the fast-math flags,
//! fused multiplication, and the accuracy of library functions. The evaluator gives one result; this puts in doubt
//! what might have been otherwise.

use llathe_ir::eval::{self, Float, Scalar, ScalarType};
use llathe_ir::{ApInt, BinOp, Flags, FloatKind, Intrinsic, Op};

use super::scalars::Operation;
use crate::value::{Class, Val, Word};

const INEXACT: Flags = Flags::REASSOC.union(Flags::ARCP).union(Flags::CONTRACT).union(Flags::AFN);
const PROMISES: Flags = Flags::NNAN.union(Flags::NINF);

/// The position of the bit that makes a NaN quiet.
fn quiet_bit(kind: FloatKind) -> u32 {
    match kind {
        FloatKind::Half => 9,
        FloatKind::BFloat => 6,
        FloatKind::Float => 22,
        FloatKind::Double | FloatKind::PpcFp128 => 51,
        FloatKind::X86Fp80 => 62,
        FloatKind::Fp128 => 111,
    }
}

fn is_signaling(float: Float) -> bool {
    float.class() == Ok(1)
}

/// Whether the result has the operand's bits, but for the sign.
fn only_moves_bits(operation: Operation) -> bool {
    use Intrinsic::{ArithmeticFence, CopySign, FAbs};
    matches!(operation, Operation::Op(Op::FNeg) | Operation::Intrinsic(FAbs | CopySign | ArithmeticFence))
}

/// An operand that is a quiet NaN whatever its bits in doubt are acts as any quiet NaN does.
pub(super) fn see_through_nans(operation: Operation, args: &mut [Val]) {
    if only_moves_bits(operation) {
        return;
    }
    for arg in args {
        if let Val::Word(word) = arg
            && !word.is_undef()
            && word.as_float().is_some_and(|float| float.is_nan() && !is_signaling(float))
        {
            word.doubt = None;
        }
    }
}

/// Every result that an operation on settled operands may have, given the evaluator's.
pub(super) fn widen(operation: Operation, flags: Flags, args: &[Val], result: Val) -> Val {
    use Intrinsic::*;
    let Val::Word(word) = &result else { return result };
    let floats = || args.iter().filter_map(|arg| arg.as_word()?.as_float());
    let Some(float) = word.as_float() else { return result };
    let anything = || if flags.intersects(PROMISES) { Val::Poison } else { Word::unknown(word.shape(), true).into() };
    let (any_zero, sign) = (floats().any(Float::is_zero), ApInt::signed_min(word.bits.width()));
    let ignores_sign = flags.contains(Flags::NSZ) && (any_zero || float.is_zero());
    let mut is_sign_open = ignores_sign;
    match operation {
        _ if only_moves_bits(operation) => {}
        _ if flags.intersects(INEXACT) => return anything(),
        Operation::Intrinsic(Pow | PowI | Exp10) => return anything(),
        Operation::Intrinsic(Atan2) if ignores_sign => return anything(),
        Operation::Intrinsic(FMulAdd) if fused(args, float.kind) != Some(Scalar::Float(float)) && !float.is_nan() => {
            return anything();
        }
        Operation::Intrinsic(FMulAdd) if float.is_nan() && !floats().any(Float::is_nan) => return anything(),
        Operation::Intrinsic(MinNum | MaxNum) if floats().any(is_signaling) => return anything(),
        Operation::Intrinsic(MinNum | MaxNum) => is_sign_open |= floats().all(Float::is_zero),
        Operation::Op(Op::Binary(BinOp::FRem)) if float.kind == FloatKind::X86Fp80 => return anything(),
        _ => {}
    }
    if float.is_nan() && !only_moves_bits(operation) {
        // A signaling operand may come through as it is.
        let payload = ApInt::low_bits(sign.width(), quiet_bit(float.kind) + u32::from(floats().any(is_signaling)));
        let quiet = Word::new(word.class, &word.bits | &ApInt::single_bit(sign.width(), quiet_bit(float.kind)));
        return quiet.doubting(&(&payload | &sign), true).into();
    }
    if is_sign_open { word.clone().doubting(&sign, true).into() } else { result }
}

fn fused(args: &[Val], kind: FloatKind) -> Option<Scalar> {
    let args: Vec<_> = args.iter().map(Val::to_scalar).collect();
    eval::intrinsic(Intrinsic::Fma, Flags::empty(), &args, ScalarType::Float(kind)).ok()
}

/// A value that a `select`, phi or call with fast-math flags passes on.
pub(super) fn passed(flags: Flags, word: &Word, assume_worst: bool) -> Val {
    let (Class::Float(_), Some(float)) = (word.class, word.as_float()) else { return word.clone().into() };
    let breaks = flags.contains(Flags::NNAN) && float.is_nan() || flags.contains(Flags::NINF) && float.is_infinite();
    if word.doubt.is_none() && breaks || word.doubt.is_some() && assume_worst && flags.intersects(PROMISES) {
        Val::Poison
    } else if assume_worst && flags.contains(Flags::NSZ) && float.is_zero() {
        word.clone().doubting(&ApInt::signed_min(word.bits.width()), true).into()
    } else {
        word.clone().into()
    }
}
