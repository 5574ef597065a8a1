//! Operations on values of which some bits are unknown.
//!
//! The result stands for every choice of those bits, and may stand for more. Bitwise operations, shifts, casts and
//! comparisons keep what is known, so that a bit-field can be set in a word that was never initialized.

use llathe_ir::eval::{Fault, int_compare};
use llathe_ir::{ApInt, BinOp, CastOp, Flags, IntPredicate, Intrinsic, Op};
use llathe_libc::Result;

use super::scalars::{Operation, is_pointer_cast};
use crate::value::{Class, Shape, Val, Word};

/// With `assume_worst`, the result is poison if it is for some choice.
pub(super) fn operate(
    operation: Operation,
    flags: Flags,
    shape: Shape,
    args: &[Val],
    assume_worst: bool,
) -> Result<Val> {
    if let Operation::Op(Op::Binary(op)) = operation
        && op.is_division()
        && may_fail(op, &args[0], &args[1])
    {
        return Err(Fault::Undefined.into());
    }
    let Some(words) = args.iter().map(Val::as_word).collect::<Option<Vec<_>>>() else { return Ok(Val::Poison) };
    if assume_worst && may_be_poison(operation, flags, &words) {
        return Ok(Val::Poison);
    }
    let known = match (operation, &words[..]) {
        (Operation::Op(Op::Binary(op)), [a, b]) => binary(op, a, b),
        (Operation::Op(Op::Cast(op)), [a]) if is_resize(op) => {
            let resize = |bits: &ApInt| bits.resize(shape.width, op == CastOp::SExt);
            Some((resize(&a.bits), resize(&a.mask())))
        }
        (Operation::Op(Op::ICmp(predicate)), [a, b]) => {
            compare(predicate, a, b).map(|truth| (ApInt::from_bool(truth), ApInt::zero(1)))
        }
        _ => None,
    };
    let frozen = !words.iter().any(|word| word.is_undef());
    Ok(match known {
        Some((bits, mask)) => Word::new(shape.class, bits).with_unknown(&mask, frozen),
        None => Word::unknown(shape, frozen),
    }
    .into())
}

/// The value that the result cannot have, as the operation is one-to-one and an operand has any value but one.
pub(super) fn excluded(operation: Operation, shape: Shape, args: &[Val]) -> Option<ApInt> {
    match (operation, args) {
        (Operation::Op(Op::Cast(op @ (CastOp::ZExt | CastOp::SExt))), [Val::Word(a)]) => {
            Some(a.excluded()?.resize(shape.width, op == CastOp::SExt))
        }
        (Operation::Op(Op::Binary(op)), [Val::Word(a), Val::Word(b)]) => {
            let (open, settled) = if a.unknown.is_some() { (a, b) } else { (b, a) };
            // If more is known of the operand, so weak a bound would let a wrong result count as compared.
            let excluded = open.excluded().filter(|_| settled.unknown.is_none() && open.mask().is_all_ones())?;
            match op {
                BinOp::Add => Some(excluded + &settled.bits),
                BinOp::Sub if a.unknown.is_some() => Some(excluded - &settled.bits),
                BinOp::Sub => Some(&settled.bits - excluded),
                BinOp::Xor => Some(excluded ^ &settled.bits),
                BinOp::Mul if settled.bits.bit(0) => Some(excluded * &settled.bits),
                _ => None,
            }
        }
        _ => None,
    }
}

fn is_resize(op: CastOp) -> bool {
    matches!(op, CastOp::Trunc | CastOp::ZExt | CastOp::SExt) || is_pointer_cast(op)
}

fn may_fail(op: BinOp, dividend: &Val, divisor: &Val) -> bool {
    let Val::Word(divisor) = divisor else { return true };
    let may_be_lowest = dividend.as_word().is_none_or(|word| {
        word.possible().is_negative() && word.bits.is_subset_of(&ApInt::signed_min(word.bits.width()))
    });
    divisor.bits.is_zero()
        || matches!(op, BinOp::SDiv | BinOp::SRem) && divisor.possible().is_all_ones() && may_be_lowest
}

fn may_be_poison(operation: Operation, flags: Flags, words: &[&Word]) -> bool {
    let may_overshift = || words[1].possible().to_shift_amount().is_none();
    match operation {
        Operation::Op(Op::Binary(BinOp::Or)) if !flags.is_empty() => {
            words[0].possible().intersects(&words[1].possible())
        }
        _ if !(flags - (Flags::FAST - Flags::NNAN - Flags::NINF)).is_empty() => true,
        Operation::Op(Op::Binary(op)) => op.is_shift() && may_overshift(),
        Operation::Op(op) => matches!(op, Op::Cast(CastOp::FpToSi | CastOp::FpToUi)),
        Operation::Intrinsic(Intrinsic::SShlSat | Intrinsic::UShlSat) => may_overshift(),
        Operation::Intrinsic(Intrinsic::Abs | Intrinsic::Ctlz | Intrinsic::Cttz) => !words[1].bits.is_zero(),
        Operation::Intrinsic(_) => false,
    }
}

/// The known bits of the result, and the mask of the others.
fn binary(op: BinOp, a: &Word, b: &Word) -> Option<(ApInt, ApInt)> {
    let either = &a.mask() | &b.mask();
    // A carry reaches every bit above the lowest unknown one.
    let from = |lowest: u32| !&ApInt::low_bits(either.width(), lowest.min(either.width()));
    let upward = || from(either.trailing_zeros());
    let scaled = |a: &Word, b: &Word| a.mask().trailing_zeros() + b.possible().trailing_zeros();
    let amount = || b.bits.to_shift_amount().filter(|_| b.unknown.is_none());
    let shift = |shift: fn(&ApInt, u32) -> ApInt| amount().map(|by| (shift(&a.bits, by), shift(&a.mask(), by)));
    match op {
        BinOp::And => Some((&a.bits & &b.bits, &(&a.possible() & &b.possible()) & &either)),
        BinOp::Or => Some((&a.bits | &b.bits, &either & &!&(&a.bits | &b.bits))),
        BinOp::Xor => Some((&a.bits ^ &b.bits, either.clone())),
        BinOp::Add => Some((&a.bits + &b.bits, upward())),
        BinOp::Sub => Some((&a.bits - &b.bits, upward())),
        BinOp::Mul => Some((&a.bits * &b.bits, from(scaled(a, b).min(scaled(b, a))))),
        BinOp::Shl => shift(ApInt::shl),
        BinOp::LShr => shift(ApInt::lshr),
        BinOp::AShr => shift(ApInt::ashr),
        _ => None,
    }
}

/// The answer, if it is the same for every choice.
fn compare(predicate: IntPredicate, a: &Word, b: &Word) -> Option<bool> {
    if predicate.is_equality() {
        let exceeds = |a: &Word, b: &Word| {
            a.bits.intersects(&!&b.possible()) || b.unknown.is_none() && a.excluded() == Some(&b.bits)
        };
        let differ = exceeds(a, b) || exceeds(b, a);
        return differ.then_some(predicate == IntPredicate::Ne);
    }
    let ([a_low, a_high], [b_low, b_high]) = (bounds(a, predicate.is_signed()), bounds(b, predicate.is_signed()));
    let answer = int_compare(predicate, &a_low, &b_high);
    (answer == int_compare(predicate, &a_high, &b_low)).then_some(answer)
}

/// The least and the greatest value of an integer or pointer.
pub(super) fn bounds(word: &Word, signed: bool) -> [ApInt; 2] {
    debug_assert!(!matches!(word.class, Class::Float(_)));
    let open_sign = &word.mask() & &ApInt::min_value(word.bits.width(), signed);
    let least = &word.bits | &open_sign;
    let is_excluded = word.excluded() == Some(&least);
    [least.offset(is_excluded.into()), &word.possible() & &!&open_sign]
}
