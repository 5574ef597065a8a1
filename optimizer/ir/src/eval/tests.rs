//! Compares the evaluator with Rust's own arithmetic.

use super::*;
use crate::{CastOp, Intrinsic};

const NONE: Flags = Flags::empty();
const DOUBLES: [f64; 14] =
    [0.0, -0.0, 0.5, -0.9, 1.0, 2.5, -128.0, -128.9, 255.9, 256.0, 5e-324, 1e30, f64::INFINITY, f64::NAN];

fn byte(value: u8) -> Scalar {
    Scalar::Int(ApInt::from_u64(8, value.into()))
}

fn double(value: f64) -> Scalar {
    Scalar::Float(Float::new(FloatKind::Double, value.to_bits().into()))
}

fn assert_double(found: Outcome, expected: f64) {
    let is_nan = matches!(found, Ok(Scalar::Float(value)) if value.is_nan());
    assert!(found == Ok(double(expected)) || is_nan && expected.is_nan(), "{found:?} is not {expected}");
}

#[test]
fn every_pair_of_bytes_matches_native_arithmetic() {
    let or_poison = |value: Option<u8>| Ok(value.map_or(Scalar::Poison, byte));
    let unsigned = |value: Option<i8>| value.map(i8::cast_unsigned);
    for (a, b) in (0..=255u8).flat_map(|a| (0..=255u8).map(move |b| (a, b))) {
        let (x, y, args) = (a.cast_signed(), b.cast_signed(), [byte(a), byte(b)]);
        let run = |op, flags| binary(op, flags, &args[0], &args[1]);
        assert_eq!(run(BinOp::Add, Flags::NUW), or_poison(a.checked_add(b)));
        assert_eq!(run(BinOp::Sub, Flags::NSW), or_poison(unsigned(x.checked_sub(y))));
        assert_eq!(run(BinOp::Mul, Flags::NSW), or_poison(unsigned(x.checked_mul(y))));
        assert_eq!(run(BinOp::SRem, NONE), unsigned(x.checked_rem(y)).map(byte).ok_or(Fault::Undefined));
        assert_eq!(run(BinOp::AShr, NONE), or_poison(unsigned(x.checked_shr(b.into()))));
        assert_eq!(run(BinOp::Shl, Flags::NUW), or_poison(a.checked_shl(b.into()).filter(|wide| wide >> b == a)));
        assert_eq!(run(BinOp::LShr, Flags::EXACT), or_poison(a.checked_shr(b.into()).filter(|rest| rest << b == a)));
        assert_eq!(run(BinOp::Or, Flags::DISJOINT), or_poison((a & b == 0).then_some(a | b)));
        assert_eq!(icmp(IntPredicate::Slt, NONE, &args[0], &args[1]), Ok((x < y).into()));

        let call = |id, args: &[Scalar]| intrinsic(id, NONE, args, ScalarType::Int(8));
        assert_eq!(call(Intrinsic::SSubSat, &args), Ok(byte(x.saturating_sub(y).cast_unsigned())));
        assert_eq!(call(Intrinsic::USubSat, &args), Ok(byte(a.saturating_sub(b))));
        assert_eq!(call(Intrinsic::SMin, &args), Ok(byte(x.min(y).cast_unsigned())));
        assert_eq!(call(Intrinsic::UCmp, &args), Ok(byte(a.cmp(&b) as u8)));
        assert_eq!(call(Intrinsic::UMulWithOverflow, &args), Ok(a.overflowing_mul(b).1.into()));
        assert_eq!(call(Intrinsic::FShr, &[byte(a), byte(a), byte(b)]), Ok(byte(a.rotate_right(b.into()))));
    }
}

#[test]
fn poison_spreads_except_from_an_unchosen_arm_and_is_no_divisor() {
    assert_eq!(binary(BinOp::And, NONE, &Scalar::Poison, &byte(0)), Ok(Scalar::Poison));
    assert_eq!(binary(BinOp::UDiv, NONE, &byte(1), &Scalar::Poison), Err(Fault::Undefined));
    assert_eq!(select(NONE, &true.into(), &byte(1), &Scalar::Poison), Ok(byte(1)));
    assert_eq!(binary(BinOp::FDiv, Flags::NINF, &double(1.0), &double(0.0)), Ok(Scalar::Poison));
    assert_eq!(cast(CastOp::ZExt, Flags::NNEG, &byte(128), ScalarType::Int(9)), Ok(Scalar::Poison));
}

#[test]
fn doubles_match_native_arithmetic() {
    let call = |id, args: &[Scalar]| intrinsic(id, NONE, args, ScalarType::Float(FloatKind::Double));
    for a in DOUBLES {
        assert_double(call(Intrinsic::Round, &[double(a)]), a.round());
        assert_double(call(Intrinsic::Ceil, &[double(a)]), a.ceil());
        assert_double(call(Intrinsic::Sqrt, &[double(a)]), a.sqrt());
        let saturated = intrinsic(Intrinsic::FpToSiSat, NONE, &[double(a)], ScalarType::Int(8));
        assert_eq!(saturated, Ok(byte((a as i8).cast_unsigned())), "{a}");
        let expected = if a > -1.0 && a < 256.0 { byte(a as u8) } else { Scalar::Poison };
        assert_eq!(cast(CastOp::FpToUi, NONE, &double(a), ScalarType::Int(8)), Ok(expected), "{a}");
        for b in DOUBLES {
            assert_double(binary(BinOp::FDiv, NONE, &double(a), &double(b)), a / b);
            assert_double(binary(BinOp::FRem, NONE, &double(a), &double(b)), a % b);
            assert_double(call(Intrinsic::Fma, &[double(a), double(b), double(0.1)]), a.mul_add(b, 0.1));
            assert_eq!(
                fcmp(FloatPredicate::Ule, NONE, &double(a), &double(b)),
                Ok((a <= b || (a.is_nan() || b.is_nan())).into())
            );
        }
    }
    assert_double(call(Intrinsic::Minimum, &[double(0.0), double(-0.0)]), -0.0);
}

#[test]
fn wide_integers_round_once_and_come_back() {
    let power = |exponent| ApInt::single_bit(300, exponent);
    let nearest = |value: &ApInt| Float::from_int(FloatKind::Double, value, false).unwrap().to_int(300, true);
    let tie = &power(200) + &power(147);
    assert_eq!(nearest(&tie), Ok(Some(power(200))));
    assert_eq!(nearest(&tie.offset(1)), Ok(Some(&power(200) + &power(148))));
}
