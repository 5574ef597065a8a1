//! The functions on `long double` whose results are exact or correctly rounded, and the arithmetic on `fp128` that a
//! compiled module imports under compiler-rt's names.

use llathe_ir::eval::{self, Float, Outcome, Scalar, ScalarType};
use llathe_ir::{ApInt, BinOp, Flags, FloatKind, Intrinsic};

use crate::digits::Format;
use crate::stop::Result;
use crate::{Call, Datum, Row, ok};

pub(super) const ROUTINES: &[Row] = &[
    ("fabsl", "LL", |c| intrinsic(c, Intrinsic::FAbs)),
    ("floorl", "LL", |c| intrinsic(c, Intrinsic::Floor)),
    ("ceill", "LL", |c| intrinsic(c, Intrinsic::Ceil)),
    ("truncl", "LL", |c| intrinsic(c, Intrinsic::Trunc)),
    ("roundl", "LL", |c| intrinsic(c, Intrinsic::Round)),
    ("rintl", "LL", |c| intrinsic(c, Intrinsic::Rint)),
    ("nearbyintl", "LL", |c| intrinsic(c, Intrinsic::Rint)),
    ("copysignl", "LLL", |c| intrinsic(c, Intrinsic::CopySign)),
    ("fminl", "LLL", |c| intrinsic(c, Intrinsic::MinimumNum)),
    ("fmaxl", "LLL", |c| intrinsic(c, Intrinsic::MaximumNum)),
    ("fmal", "LLLL", |c| intrinsic(c, Intrinsic::Fma)),
    ("ldexpl", "LLi", |c| intrinsic(c, Intrinsic::LdExp)),
    ("scalbnl", "LLi", |c| intrinsic(c, Intrinsic::LdExp)),
    ("fmodl", "LLL", |c| binary(c, BinOp::FRem)),
    ("frexpl", "LLp", frexp),
    ("sqrtl", "LL", sqrt),
    ("__addtf3", "LLL", |c| binary(c, BinOp::FAdd)),
    ("__subtf3", "LLL", |c| binary(c, BinOp::FSub)),
    ("__multf3", "LLL", |c| binary(c, BinOp::FMul)),
    ("__divtf3", "LLL", |c| binary(c, BinOp::FDiv)),
    ("__eqtf2", "iLL", |c| compare(c, 1)),
    ("__netf2", "iLL", |c| compare(c, 1)),
    ("__lttf2", "iLL", |c| compare(c, 1)),
    ("__letf2", "iLL", |c| compare(c, 1)),
    ("__gttf2", "iLL", |c| compare(c, -1)),
    ("__getf2", "iLL", |c| compare(c, -1)),
    ("__unordtf2", "iLL", |c| ok(quad(c, 0).is_nan() || quad(c, 1).is_nan())),
    ("__extendsftf2", "Lf", extend),
    ("__extenddftf2", "Ld", extend),
    ("__trunctfsf2", "fL", |c| ok(quad(c, 0).convert(FloatKind::Float)?.to_f64()?)),
    ("__trunctfdf2", "dL", |c| ok(quad(c, 0).to_f64()?)),
    ("__fixtfsi", "iL", |c| to_int(c, true)),
    ("__fixtfdi", "qL", |c| to_int(c, true)),
    ("__fixunstfsi", "iL", |c| to_int(c, false)),
    ("__fixunstfdi", "qL", |c| to_int(c, false)),
    ("__floatsitf", "Li", |c| from_int(c, 32, true)),
    ("__floatditf", "Lq", |c| from_int(c, 64, true)),
    ("__floatunsitf", "Li", |c| from_int(c, 32, false)),
    ("__floatunditf", "Lq", |c| from_int(c, 64, false)),
];

fn quad(c: &Call<'_>, index: usize) -> Float {
    match c.args[index] {
        Datum::Wide(number) => number,
        _ => Float::new(FloatKind::Fp128, 0),
    }
}

fn give(outcome: Outcome) -> Result<Datum> {
    match outcome? {
        Scalar::Float(result) => ok(result),
        _ => unreachable!("without flags, floats give a float"),
    }
}

fn intrinsic(c: &mut Call<'_>, id: Intrinsic) -> Result<Datum> {
    let scalar = |index| match c.args[index] {
        Datum::Int(number) => Scalar::Int(ApInt::from_i64(32, number)),
        _ => Scalar::Float(quad(c, index)),
    };
    let args: Vec<Scalar> = (0..c.args.len()).map(scalar).collect();
    give(eval::intrinsic(id, Flags::empty(), &args, ScalarType::Float(quad(c, 0).kind)))
}

fn binary(c: &mut Call<'_>, op: BinOp) -> Result<Datum> {
    give(eval::binary(op, Flags::empty(), &Scalar::Float(quad(c, 0)), &Scalar::Float(quad(c, 1))))
}

fn is_special(number: Float) -> bool {
    number.is_zero() || number.is_infinite() || number.is_nan()
}

fn frexp(c: &mut Call<'_>) -> Result<Datum> {
    let (number, format) = (quad(c, 0), Format::of(quad(c, 0).kind)?);
    if is_special(number) {
        return c.guest.write_int(c.pointer(1), 4, 0).and(ok(number));
    }
    let (integer, power) = format.split(number);
    let len = i64::from(integer.ilog2() + 1);
    let (fraction, _) = format.nearest(&ApInt::from_u128(128, integer), -len, false);
    c.guest.write_int(c.pointer(1), 4, (power + len) as u128)?;
    ok(if number.is_negative() { fraction.negated() } else { fraction })
}

/// Finds the root of a large integer bit by bit.
fn sqrt(c: &mut Call<'_>) -> Result<Datum> {
    /// The root has half as many, which is more than any significand.
    const BITS: u32 = 256;
    let (number, format) = (quad(c, 0), Format::of(quad(c, 0).kind)?);
    if number.is_negative() && !number.is_zero() {
        return ok(format.nan());
    } else if is_special(number) {
        return ok(number);
    }
    let (integer, power) = format.split(number);
    let shift = i64::from(BITS - 2 - integer.ilog2());
    let shift = shift + (power - shift).rem_euclid(2);
    let square = ApInt::from_u128(BITS, integer).shl(shift as u32);
    let root = (0..BITS / 2).rev().fold(ApInt::zero(BITS), |root, bit| {
        let larger = &root | &ApInt::single_bit(BITS, bit);
        if (&larger * &larger).ucmp(&square).is_le() { larger } else { root }
    });
    ok(format.nearest(&root, (power - shift) / 2, &root * &root != square).0)
}

fn compare(c: &mut Call<'_>, if_unordered: i32) -> Result<Datum> {
    ok(quad(c, 0).compare(quad(c, 1))?.map_or(if_unordered, |order| order as i32))
}

fn extend(c: &mut Call<'_>) -> Result<Datum> {
    ok(Float::from_f64(FloatKind::Fp128, c.double(0))?)
}

fn to_int(c: &mut Call<'_>, is_signed: bool) -> Result<Datum> {
    ok(quad(c, 0).to_int(64, is_signed)?.map_or(0, |int| int.low_u128() as i64))
}

fn from_int(c: &mut Call<'_>, width: u32, is_signed: bool) -> Result<Datum> {
    ok(Float::from_int(FloatKind::Fp128, &ApInt::from_i64(width, c.long(0)), is_signed)?)
}
