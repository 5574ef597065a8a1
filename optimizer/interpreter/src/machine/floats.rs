//! The freedom that LangRef gives floating-point operations: the sign and payload of a NaN, the fast-math flags,
//! fused multiplication, and the accuracy of library functions. The evaluator gives one result; this makes unknown
//! what might have been otherwise, and `intervals` bounds it.

use llathe_ir::eval::{self, Float, Scalar, ScalarType};
use llathe_ir::{ApInt, BinOp, Flags, FloatKind, Intrinsic, Op};

use super::intervals::{Rounding, rounding};
use super::scalars::Operation;
use crate::bound::Bound;
use crate::value::{Class, Shape, Val, Word};

pub(super) const INEXACT: Flags = Flags::REASSOC.union(Flags::ARCP).union(Flags::CONTRACT).union(Flags::AFN);
pub(super) const PROMISES: Flags = Flags::NNAN.union(Flags::NINF);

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

pub(super) fn is_subnormal(word: &Word) -> bool {
    let Class::Float(kind) = word.class else { return false };
    let magnitude = word.bits.low_u128() & (u128::MAX >> (129 - kind.bits()));
    kind != FloatKind::PpcFp128 && magnitude != 0 && magnitude >> (quiet_bit(kind) + 1) == 0
}

/// Whether the result has the operand's bits, but for the sign.
pub(super) fn only_moves_bits(operation: Operation) -> bool {
    use Intrinsic::{ArithmeticFence, CopySign, FAbs};
    matches!(operation, Operation::Op(Op::FNeg) | Operation::Intrinsic(FAbs | CopySign | ArithmeticFence))
}

/// An operand that is a quiet NaN whatever its unknown bits are acts as any quiet NaN does.
pub(super) fn see_through_nans(operation: Operation, args: &mut [Val]) {
    if only_moves_bits(operation) {
        return;
    }
    for arg in args {
        if let Val::Word(word) = arg
            && !word.is_undef()
            && word.as_float().is_some_and(|float| float.is_nan() && !is_signaling(float))
        {
            word.unknown = None;
        }
    }
}

/// Whether an operation on settled operands may give another number than `result`, which is the evaluator's.
pub(super) fn is_inexact(operation: Operation, flags: Flags, args: &[Val], result: Float) -> bool {
    use Intrinsic::*;
    let floats = || args.iter().filter_map(|arg| arg.as_word()?.as_float());
    let is_special = |float: Float| float.is_zero() || float.is_infinite() || float.is_nan();
    match operation {
        Operation::Intrinsic(MinNum | MaxNum) => floats().any(is_signaling),
        _ if rounding(operation) == Some(Rounding::None) => false,
        _ if flags.intersects(INEXACT) => true,
        // C defines the special cases exactly.
        Operation::Intrinsic(Pow | PowI | Exp10) => {
            floats().any(is_signaling) || !result.is_nan() && !floats().any(is_special)
        }
        Operation::Intrinsic(Atan2) => flags.contains(Flags::NSZ) && floats().any(Float::is_zero),
        Operation::Intrinsic(FMulAdd) if result.is_nan() => !floats().any(Float::is_nan),
        Operation::Intrinsic(FMulAdd) => fused(args, result.kind) != Some(Scalar::Float(result)),
        Operation::Op(Op::Binary(BinOp::FRem)) => result.kind == FloatKind::X86Fp80,
        _ => false,
    }
}

/// A result of which nothing is known.
pub(super) fn anything(flags: Flags, shape: Shape) -> Val {
    if flags.intersects(PROMISES) { Val::Poison } else { Word::unknown(shape, true).into() }
}

/// Any NaN of a kind. A signaling operand may come through as it is.
pub(super) fn any_nan(kind: FloatKind, nan: &ApInt, may_signal: bool) -> Word {
    let (width, quiet) = (kind.bits(), quiet_bit(kind));
    let open = &ApInt::low_bits(width, quiet + u32::from(may_signal)) | &ApInt::signed_min(width);
    Word::new(Class::Float(kind), nan | &ApInt::single_bit(width, quiet)).with_unknown(&open, true)
}

/// The evaluator's result of an exact operation on settled operands. A sign or payload that is open is unknown.
pub(super) fn widen(operation: Operation, flags: Flags, args: &[Val], word: Word) -> Word {
    let floats = || args.iter().filter_map(|arg| arg.as_word()?.as_float());
    let Some(float) = word.as_float() else { return word };
    if float.is_nan() && !only_moves_bits(operation) {
        return any_nan(float.kind, &word.bits, floats().any(is_signaling));
    }
    let picks = matches!(operation, Operation::Intrinsic(Intrinsic::MinNum | Intrinsic::MaxNum));
    let is_sign_open = flags.contains(Flags::NSZ) && (floats().any(Float::is_zero) || float.is_zero())
        || picks && floats().all(Float::is_zero);
    if is_sign_open { word.with_unknown(&ApInt::signed_min(float.kind.bits()), true) } else { word }
}

fn fused(args: &[Val], kind: FloatKind) -> Option<Scalar> {
    let args: Vec<_> = args.iter().map(Val::to_scalar).collect();
    eval::intrinsic(Intrinsic::Fma, Flags::empty(), &args, ScalarType::Float(kind)).ok()
}

/// A value that a `select`, phi or call with fast-math flags passes on.
pub(super) fn passed(flags: Flags, word: &Word, assume_worst: bool) -> Val {
    let (Class::Float(_), Some(float)) = (word.class, word.as_float()) else { return word.clone().into() };
    let is_open = word.unknown.as_ref().is_some_and(|unknown| !unknown.mask.is_signed_min());
    let breaks = flags.contains(Flags::NNAN) && float.is_nan() || flags.contains(Flags::NINF) && float.is_infinite();
    if matches!(word.bound(), Some(Bound::Near(estimate)) if estimate.kind == float.kind) {
        word.clone().into()
    } else if breaks && (word.unknown.is_none() || assume_worst)
        || is_open && assume_worst && flags.intersects(PROMISES)
    {
        Val::Poison
    } else if assume_worst && flags.contains(Flags::NSZ) && float.is_zero() {
        word.clone().with_unknown(&ApInt::signed_min(word.bits.width()), true).into()
    } else {
        word.clone().into()
    }
}
