//! Floating-point operations that have no instruction.
//!
//! `half` and `bfloat` are computed in `float`, which has enough bits that rounding twice does no harm. `fp128` calls
//! compiler-rt and libm.

use llathe_ir::{ApInt, BinOp, CastOp, Flags, FloatKind, FloatPredicate, IntPredicate, Intrinsic, Type, Value};

use crate::legalize::lowering::{Lowering, Values};
use crate::runtime::Libcall;

/// The fields of an IEEE 754 number.
#[derive(Clone, Copy)]
pub(super) struct Format {
    pub width: u32,
    /// The bits of the fraction, without the implied one.
    pub fraction: u32,
}

impl Format {
    pub fn bias(self) -> u32 {
        (1 << (self.width - self.fraction - 2)) - 1
    }

    /// The bits of 2 to the power of `exponent`, or of infinity if that is too large.
    pub fn power_of_two(self, exponent: u32) -> u128 {
        u128::from(self.bias() + exponent.min(self.bias() + 1)) << self.fraction
    }

    pub fn infinity(self) -> u128 {
        self.power_of_two(u32::MAX)
    }

    pub fn sign(self) -> u128 {
        1 << (self.width - 1)
    }
}

impl Lowering<'_, '_> {
    /// The format of a floating-point type or of its lanes.
    pub(super) fn format(&self, ty: Type) -> Format {
        let fraction = match self.cx.scalar_type(ty).float_kind() {
            Some(FloatKind::BFloat) => 7,
            Some(FloatKind::Half) => 10,
            Some(FloatKind::Float) => 23,
            Some(FloatKind::Double) => 52,
            _ => 112,
        };
        Format { width: self.width(ty), fraction }
    }

    /// A constant of the integer type of `like`.
    pub(super) fn bit_pattern(&self, like: Value, bits: u128) -> Value {
        self.pattern(self.type_of(like), |width| ApInt::from_u128(width, bits))
    }

    /// The bits of a number without its sign.
    pub(super) fn magnitude_bits(&self, value: Value) -> Value {
        let bits = self.bits_of(value);
        self.and(bits, self.pattern(self.type_of(bits), ApInt::signed_max))
    }

    /// Extends a 16-bit number to `float`, and leaves anything else.
    pub(super) fn promote(&self, value: Value) -> Value {
        let ty = self.type_of(value);
        if ty.is_float() && self.width(ty) == 16 { self.cast(CastOp::FpExt, value, Type::FLOAT) } else { value }
    }

    pub fn float_binary(&self, op: BinOp, a: Value, b: Value) -> Value {
        let ty = self.type_of(a);
        if self.width(ty) == 16 {
            return self.cast(CastOp::FpTrunc, self.binary(op, self.promote(a), self.promote(b)), ty);
        }
        self.call_runtime(Libcall::Binary(op, ty), ty, &[a, b])
    }

    pub fn negate_float(&self, value: Value) -> Value {
        let bits = self.bits_of(value);
        self.with_bits(self.type_of(value), self.xor(bits, self.pattern(self.type_of(bits), ApInt::signed_min)))
    }

    pub fn soft_compare(&self, predicate: FloatPredicate, a: Value, b: Value) -> Value {
        use FloatPredicate::*;
        if self.width_of(a) == 16 {
            return self.fcmp(predicate, self.promote(a), self.promote(b));
        }
        let test = |asked, sign| self.test(sign, self.call_runtime(Libcall::Compare(asked), Type::I32, &[a, b]), 0);
        match predicate {
            False => Value::FALSE,
            Oeq => test(Oeq, IntPredicate::Eq),
            Ogt => test(Ogt, IntPredicate::Sgt),
            Oge => test(Oge, IntPredicate::Sge),
            Olt => test(Olt, IntPredicate::Slt),
            Ole => test(Ole, IntPredicate::Sle),
            Ord => test(Uno, IntPredicate::Eq),
            One => self.or(self.fcmp(Olt, a, b), self.fcmp(Ogt, a, b)),
            _ => self.not(self.fcmp(predicate.inverse(), a, b)),
        }
    }

    pub fn float_intrinsic(&self, id: Intrinsic, ty: Type, args: &[Value]) -> Option<Value> {
        let source = self.type_of(*args.first()?);
        if !self.cx.scalar_type(source).is_float() || id.keyword().starts_with("wasm.") {
            return None;
        }
        self.float_formula(id, ty, args).or_else(|| match self.width(source) {
            _ if source.is_vector() => None,
            16 => {
                // A fused result must not be rounded to `float` on its way.
                let wider = if id == Intrinsic::Fma { Type::DOUBLE } else { Type::FLOAT };
                let extend =
                    |&arg: &Value| if self.type_of(arg) == source { self.cast(CastOp::FpExt, arg, wider) } else { arg };
                Some(self.cast(CastOp::FpTrunc, self.compute(id, &args.iter().map(extend).collect::<Values>()), ty))
            }
            _ => self.float_library_call(id, args),
        })
    }

    /// The intrinsics that take a few other operations, for scalars and vectors alike.
    fn float_formula(&self, id: Intrinsic, ty: Type, args: &[Value]) -> Option<Value> {
        use Intrinsic::*;
        let is_native = matches!(self.cx.scalar_type(ty), Type::FLOAT | Type::DOUBLE);
        Some(match (id, args) {
            (FAbs, &[a]) => self.with_bits(ty, self.magnitude_bits(a)),
            (CopySign, &[a, b]) => {
                let sign =
                    self.and(self.bits_of(b), self.pattern(self.int_type(ty, self.width(ty)), ApInt::signed_min));
                self.with_bits(ty, self.or(self.magnitude_bits(a), sign))
            }
            (FMulAdd, &[a, b, c]) => self.binary(BinOp::FAdd, self.binary(BinOp::FMul, a, b), c),
            (Canonicalize, &[a]) => self.binary(BinOp::FMul, a, self.cx.float(ty, self.format(ty).power_of_two(0))),
            (MinNum | MinimumNum, &[a, b]) => self.ignoring_nan(Minimum, a, b),
            (MaxNum | MaximumNum, &[a, b]) => self.ignoring_nan(Maximum, a, b),
            (Minimum | Maximum, &[a, b]) if ty == Type::FP128 => self.extremum(id == Minimum, a, b),
            // Adding the number just below a half carries exactly the fractions from a half up.
            (Round, &[a]) if is_native => {
                let format = self.format(ty);
                let nearly_half = self.cx.float(ty, format.power_of_two(0) - (1 << format.fraction) - 1);
                self.compute(Trunc, &[self.binary(BinOp::FAdd, a, self.compute(CopySign, &[nearly_half, a]))])
            }
            (LRound | LLRound, &[a]) => self.cast(CastOp::FpToSi, self.compute(Round, &[a]), ty),
            (LRint | LLRint, &[a]) => self.cast(CastOp::FpToSi, self.compute(Rint, &[a]), ty),
            (FpToSiSat | FpToUiSat, &[a]) if !ty.is_vector() => self.saturating_conversion(a, ty, id == FpToSiSat),
            (IsFpClass, &[a, classes]) => self.is_of_class(a, self.cx.as_u64(classes)?),
            _ => return None,
        })
    }

    fn float_library_call(&self, id: Intrinsic, args: &[Value]) -> Option<Value> {
        use Intrinsic::*;
        let ty = self.type_of(args[0]);
        // There is only one rounding mode.
        let name = Libcall::Math(if matches!(id, RoundEven | NearbyInt) { Rint } else { id }, ty).find()?;
        Some(match (id, args) {
            (PowI | LdExp, &[a, exponent]) => {
                let exponent = if self.width_of(exponent) > 32 { self.clamp(exponent, 32, true) } else { exponent };
                self.call_library(name, ty, &[a, self.with_width(exponent, 32, true)])
            }
            _ => self.call_library(name, ty, args),
        })
    }

    /// `minimum` or `maximum`, with a NaN replaced by the other operand.
    fn ignoring_nan(&self, id: Intrinsic, a: Value, b: Value) -> Value {
        let or_else = |value: Value, other| match self.flags.get().contains(Flags::NNAN) {
            true => value,
            false => self.select(self.fcmp(FloatPredicate::Oeq, value, value), value, other),
        };
        self.compute(id, &[or_else(a, b), or_else(b, a)])
    }

    fn extremum(&self, is_minimum: bool, a: Value, b: Value) -> Value {
        use FloatPredicate::{Oeq, Ogt, Olt, Uno};
        // Equal numbers have equal bits, but for the sign of a zero.
        let tie = self.binary(if is_minimum { BinOp::Or } else { BinOp::And }, self.bits_of(a), self.bits_of(b));
        let winner = self.select(self.fcmp(if is_minimum { Olt } else { Ogt }, a, b), a, b);
        let ordered = self.select(self.fcmp(Oeq, a, b), self.with_bits(self.type_of(a), tie), winner);
        self.select(self.fcmp(Uno, a, b), self.binary(BinOp::FAdd, a, b), ordered)
    }

    /// `is.fpclass`. Each class is a range of bit patterns, so neighbouring classes share one test.
    fn is_of_class(&self, value: Value, classes: u64) -> Value {
        let format = self.format(self.type_of(value));
        let (infinity, quiet) = (format.infinity(), 1 << (format.fraction - 1));
        // Zero, subnormal, normal, infinite, signalling and quiet: where each starts, and its bit for each sign.
        let starts = [0, 1, 1 << format.fraction, infinity, infinity + 1, infinity + quiet, format.sign()];
        let [positive, negative] =
            [[6, 7, 8, 9, 0, 1], [5, 4, 3, 2, 0, 1]].map(|bits| bits.map(|bit| classes >> bit & 1 != 0));
        let (bits, sides) = match positive == negative {
            true => (self.magnitude_bits(value), &[(positive, 0)][..]),
            false => (self.bits_of(value), &[(positive, 0), (negative, format.sign())][..]),
        };
        let mut tests = Values::new();
        for (wanted, sign) in sides {
            let mut class = 0;
            for run in wanted.chunk_by(|a, b| a == b) {
                let (start, end) = (starts[class], starts[class + run.len()]);
                class += run.len();
                if run[0] {
                    let distance = self.sub(bits, self.bit_pattern(bits, sign + start));
                    tests.push(self.icmp(IntPredicate::Ult, distance, self.bit_pattern(bits, end - start)));
                }
            }
        }
        tests
            .into_iter()
            .reduce(|a, b| self.or(a, b))
            .unwrap_or_else(|| self.cx.zero(self.int_type(self.type_of(value), 1)))
    }
}
