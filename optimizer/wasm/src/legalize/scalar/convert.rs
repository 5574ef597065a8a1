//! Casts of scalars to or from a type that WebAssembly lacks.

use llathe_ir::IntPredicate::{Ne, Sgt, Slt, Ugt};
use llathe_ir::{ApInt, BinOp, CastOp, FloatKind, FloatPredicate, Intrinsic, Type, Value};

use crate::legalize::lowering::Lowering;
use crate::runtime::Libcall;

const BFLOAT: Type = Type::float(FloatKind::BFloat);

impl Lowering<'_, '_> {
    pub fn lower_cast(&self, op: CastOp, value: Value, to: Type) -> Value {
        match op {
            CastOp::Trunc | CastOp::ZExt | CastOp::SExt => self.wide_resize(value, to, op == CastOp::SExt),
            CastOp::PtrToInt | CastOp::PtrToAddr => self.resize(self.bits_of(value), to, false),
            CastOp::IntToPtr => self.with_bits(to, self.with_width(value, 32, false)),
            CastOp::FpExt => self.extend_float(value, to),
            CastOp::FpTrunc => self.truncate_float(value, to),
            CastOp::FpToSi | CastOp::FpToUi => self.float_to_int(self.promote(value), to, op),
            CastOp::SiToFp | CastOp::UiToFp => self.int_to_float(value, to, op),
            CastOp::BitCast | CastOp::AddrSpaceCast => self.lower_bitcast(value, to),
        }
    }

    fn call_conversion(&self, op: CastOp, value: Value, to: Type) -> Value {
        self.call_runtime(Libcall::Cast(op, self.type_of(value), to), to, &[value])
    }

    fn extend_float(&self, value: Value, to: Type) -> Value {
        let word = || self.with_width(self.bits_of(value), 32, false);
        let single = match self.type_of(value) {
            Type::HALF => {
                self.call_runtime(Libcall::Cast(CastOp::FpExt, Type::HALF, Type::FLOAT), Type::FLOAT, &[word()])
            }
            BFLOAT => self.with_bits(Type::FLOAT, self.shift_left(word(), 16)),
            _ => return self.call_conversion(CastOp::FpExt, value, to),
        };
        self.cast(CastOp::FpExt, single, to)
    }

    fn truncate_float(&self, value: Value, to: Type) -> Value {
        let via = |middle| self.cast(CastOp::FpTrunc, self.cast(CastOp::FpTrunc, self.round_to_odd(value), middle), to);
        match (self.type_of(value), to) {
            (Type::FLOAT, BFLOAT) => {
                let bits = self.bits_of(value);
                let kept = self.shift_right(bits, 16, false);
                let bias = self.binary_with(BinOp::Add, self.binary_with(BinOp::And, kept, 1), 0x7fff);
                let rounded = self.shift_right(self.add(bits, bias), 16, false);
                let is_nan = self.fcmp(FloatPredicate::Uno, value, value);
                let result = self.select(is_nan, self.binary_with(BinOp::Or, kept, 0x40), rounded);
                self.with_bits(to, self.with_width(result, 16, false))
            }
            (_, BFLOAT) => via(Type::FLOAT),
            (Type::FP128, Type::HALF) => via(Type::DOUBLE),
            _ => self.call_conversion(CastOp::FpTrunc, value, to),
        }
    }

    /// Cuts a number down to a few more fraction bits than a 16-bit one has, and sets the last if any were lost.
    /// It then fits a wider type in between exactly, and still rounds the way it would have.
    fn round_to_odd(&self, value: Value) -> Value {
        let (ty, bits) = (self.type_of(value), self.bits_of(value));
        let lost = self.bit_pattern(bits, (1 << (self.format(ty).fraction - 12)) - 1);
        let carried = self.add(self.and(bits, lost), lost);
        self.with_bits(ty, self.and(self.or(bits, carried), self.not(lost)))
    }

    fn float_to_int(&self, value: Value, to: Type, op: CastOp) -> Value {
        match self.width(to) {
            ..=64 if self.width_of(value) <= 64 => self.cast(op, value, to),
            width @ ..=128 => {
                self.resize(self.call_conversion(op, value, Type::int(width.next_power_of_two().max(32))), to, false)
            }
            _ => self.shift_significand(value, to),
        }
    }

    /// The whole part of a number, for an integer type that is wider than its significand.
    fn shift_significand(&self, value: Value, to: Type) -> Value {
        let (format, bits) = (self.format(self.type_of(value)), self.magnitude_bits(value));
        let implied = 1 << format.fraction;
        let significand = self.or(self.and(bits, self.bit_pattern(bits, implied - 1)), self.bit_pattern(bits, implied));
        let exponent = self.with_width(self.shift_right(bits, format.fraction, false), 32, false);
        let left = self.binary_with(BinOp::Sub, exponent, format.bias() + format.fraction);
        let right = self.compute(
            Intrinsic::SMin,
            &[self.sub(self.number(left, 0), left), self.number(left, (format.width - 1).into())],
        );
        let small = self.resize(self.lshr(significand, self.with_width(right, format.width, false)), to, false);
        let large = self.shl(self.resize(significand, to, false), self.resize(left, to, false));
        let sign = self.resize(self.sign_fill(self.bits_of(value)), to, true);
        self.negate_if(sign, self.select(self.test(Sgt, left, 0), large, small))
    }

    fn int_to_float(&self, value: Value, to: Type, op: CastOp) -> Value {
        let (width, signed) = (self.width_of(value), op == CastOp::SiToFp);
        match to {
            // Whatever a `float` has to round is too large for a `half` anyway.
            Type::HALF => self.cast(CastOp::FpTrunc, self.cast(op, value, Type::FLOAT), to),
            BFLOAT if width <= 53 => self.cast(CastOp::FpTrunc, self.cast(op, value, Type::DOUBLE), to),
            BFLOAT => self.cast(CastOp::FpTrunc, self.scale_leading_bits(value, 32, Type::DOUBLE, signed), to),
            _ if width <= 128 => {
                let value = self.with_width(value, width.next_power_of_two().max(32), signed);
                self.call_conversion(op, value, to)
            }
            _ => self.scale_leading_bits(value, self.width(to).max(64), to, signed),
        }
    }

    /// Converts the first `kept` significant bits of an integer, the last of them set if any after it is, and scales the
    /// result by a power of two.
    fn scale_leading_bits(&self, value: Value, kept: u32, to: Type, signed: bool) -> Value {
        let (format, width) = (self.format(to), self.width_of(value));
        let magnitude = if signed { self.negate_if(self.sign_fill(value), value) } else { value };
        let zeros = self.compute(Intrinsic::Ctlz, &[magnitude, Value::FALSE]);
        let zeros = self.with_width(zeros, 32, false);
        let zeros = self.compute(Intrinsic::UMin, &[zeros, self.number(zeros, (width - kept).into())]);
        let aligned = self.shl(magnitude, self.with_width(zeros, width, false));
        let is_inexact = self.test(Ne, self.slice(aligned, 0, width - kept), 0);
        let leading = self.or(self.slice(aligned, width - kept, kept), self.with_width(is_inexact, kept, false));

        let exponent = self.sub(self.number(zeros, (width - kept + format.bias()).into()), zeros);
        let exponent = self.compute(Intrinsic::UMin, &[exponent, self.number(zeros, (2 * format.bias()).into())]);
        let mut scale = self.shift_left(self.with_width(exponent, format.width, false), format.fraction);
        if signed {
            let is_negative = self.with_width(self.test(Slt, value, 0), format.width, false);
            scale = self.or(scale, self.shift_left(is_negative, format.width - 1));
        }
        self.binary(BinOp::FMul, self.cast(CastOp::UiToFp, leading, to), self.with_bits(to, scale))
    }

    /// `fptosi.sat` or `fptoui.sat`.
    pub(super) fn saturating_conversion(&self, value: Value, to: Type, signed: bool) -> Value {
        let (value, width) = (self.promote(value), self.width(to));
        let (from, id) = (self.type_of(value), if signed { Intrinsic::FpToSiSat } else { Intrinsic::FpToUiSat });
        if width <= 64 && from != Type::FP128 {
            let word = self.intrinsic(id, Type::int(width.next_multiple_of(32)), &[value]);
            return if width % 32 == 0 { word } else { self.resize(self.clamp(word, width, signed), to, false) };
        }
        let format = self.format(from);
        let limit = format.power_of_two(width - u32::from(signed));
        let bits = self.magnitude_bits(value);
        let is_negative = self.test(Slt, self.bits_of(value), 0);
        let [least, most] =
            [ApInt::min_value(width, signed), ApInt::max_value(width, signed)].map(|n| self.cx.ap_int(n));
        let plain = self.cast(if signed { CastOp::FpToSi } else { CastOp::FpToUi }, value, to);
        let is_beyond = self.icmp(Ugt, bits, self.bit_pattern(bits, limit - 1));
        let result = self.select(is_beyond, self.select(is_negative, least, most), plain);
        let is_nan = self.icmp(Ugt, bits, self.bit_pattern(bits, format.infinity()));
        self.select(if signed { is_nan } else { self.or(is_nan, is_negative) }, self.cx.zero(to), result)
    }
}
