//! The arithmetic on `fp128` that a compiled module imports under compiler-rt's names. Such a number is passed as two
//! halves, and returned through a pointer that comes first.

use llathe_ir::eval::{self, Float, Scalar};
use llathe_ir::{ApInt, BinOp, Flags, FloatKind};

use super::{Call, Datum, Row, ok};
use crate::stop::Result;

pub(super) const ROUTINES: &[Row] = &[
    ("__addtf3", "vpqqqq", |c| binary(c, BinOp::FAdd)),
    ("__subtf3", "vpqqqq", |c| binary(c, BinOp::FSub)),
    ("__multf3", "vpqqqq", |c| binary(c, BinOp::FMul)),
    ("__divtf3", "vpqqqq", |c| binary(c, BinOp::FDiv)),
    ("fmodl", "vpqqqq", |c| binary(c, BinOp::FRem)),
    ("__eqtf2", "iqqqq", |c| compare(c, 1)),
    ("__netf2", "iqqqq", |c| compare(c, 1)),
    ("__lttf2", "iqqqq", |c| compare(c, 1)),
    ("__letf2", "iqqqq", |c| compare(c, 1)),
    ("__gttf2", "iqqqq", |c| compare(c, -1)),
    ("__getf2", "iqqqq", |c| compare(c, -1)),
    ("__unordtf2", "iqqqq", |c| ok(quad(c, 0).is_nan() || quad(c, 2).is_nan())),
    ("__extendsftf2", "vpf", extend),
    ("__extenddftf2", "vpd", extend),
    ("__trunctfsf2", "fqq", |c| ok(quad(c, 0).convert(FloatKind::Float)?.to_f64()?)),
    ("__trunctfdf2", "dqq", |c| ok(quad(c, 0).convert(FloatKind::Double)?.to_f64()?)),
    ("__fixtfsi", "iqq", |c| to_int(c, true)),
    ("__fixtfdi", "qqq", |c| to_int(c, true)),
    ("__fixunstfsi", "iqq", |c| to_int(c, false)),
    ("__fixunstfdi", "qqq", |c| to_int(c, false)),
    ("__floatsitf", "vpi", |c| from_int(c, 32, true)),
    ("__floatditf", "vpq", |c| from_int(c, 64, true)),
    ("__floatunsitf", "vpi", |c| from_int(c, 32, false)),
    ("__floatunditf", "vpq", |c| from_int(c, 64, false)),
];

fn quad(c: &Call<'_>, index: usize) -> Float {
    Float::new(FloatKind::Fp128, u128::from(c.long(index + 1) as u64) << 64 | u128::from(c.long(index) as u64))
}

fn give(c: &mut Call<'_>, result: Float) -> Result<Datum> {
    ok(c.guest.write_int(c.pointer(0), 16, result.bits)?)
}

fn binary(c: &mut Call<'_>, op: BinOp) -> Result<Datum> {
    match eval::binary(op, Flags::empty(), &Scalar::Float(quad(c, 1)), &Scalar::Float(quad(c, 3)))? {
        Scalar::Float(result) => give(c, result),
        _ => unreachable!("without flags, floats give a float"),
    }
}

fn compare(c: &mut Call<'_>, if_unordered: i32) -> Result<Datum> {
    ok(quad(c, 0).compare(quad(c, 2))?.map_or(if_unordered, |order| order as i32))
}

fn extend(c: &mut Call<'_>) -> Result<Datum> {
    give(c, Float::from_f64(FloatKind::Fp128, c.double(1))?)
}

fn to_int(c: &mut Call<'_>, is_signed: bool) -> Result<Datum> {
    ok(quad(c, 0).to_int(64, is_signed)?.map_or(0, |int| int.low_u128() as i64))
}

fn from_int(c: &mut Call<'_>, width: u32, is_signed: bool) -> Result<Datum> {
    give(c, Float::from_int(FloatKind::Fp128, &ApInt::from_i64(width, c.long(1)), is_signed)?)
}
