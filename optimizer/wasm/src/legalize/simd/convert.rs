//! Casts of packed vectors and masks.

use llathe_ir::{BinOp, CastOp, Type, Value};

use super::shuffle::Source;
use crate::code::opcode::{Opcode, simd};
use crate::legalize::lowering::{Lowering, Values};
use crate::legalize::shape::register_count;

impl Lowering<'_, '_> {
    pub(super) fn simd_cast(&self, op: CastOp, value: Value, to: Type) -> Option<Value> {
        let (from_bits, to_bits) = (self.width_of(value), self.width(to));
        let words = self.int_type(to, 32);
        Some(match op {
            CastOp::SExt if from_bits == 1 => self.widen_mask(value, to_bits),
            CastOp::ZExt if from_bits == 1 => {
                let lanes = self.widen_mask(value, to_bits.min(self.register_bits(value)));
                self.resize(self.binary_with(BinOp::And, lanes, 1), to, false)
            }
            CastOp::Trunc if to_bits == 1 => self.as_mask(self.sign_fill(self.shift_left(value, from_bits - 1))),
            CastOp::ZExt | CastOp::SExt => {
                let signed = op == CastOp::SExt;
                self.note_extension(self.resize(self.extend(value, signed), to, signed), value, signed)
            }
            CastOp::Trunc => self.truncate(value, to),
            CastOp::PtrToInt | CastOp::PtrToAddr => self.resize(self.join(words, self.parts(value)), to, false),
            CastOp::IntToPtr => self.join(to, self.parts(self.resize(value, words, false))),
            CastOp::AddrSpaceCast | CastOp::BitCast => self.join(to, self.parts(value)),
            CastOp::FpExt => self.widen_low_halves(simd::PROMOTE_LOW, value, to),
            CastOp::FpTrunc => self.narrow_to_low_halves(simd::DEMOTE, value, to),
            CastOp::SiToFp | CastOp::UiToFp if from_bits <= 32 => {
                // The signed form is the cheaper one, and a narrow number is not negative once it is extended.
                let family = if op == CastOp::UiToFp && from_bits == 32 { simd::CONVERT_U } else { simd::CONVERT_S };
                let value = self.resize(value, words, op == CastOp::SiToFp);
                match to_bits {
                    32 => self.each_register(family.of(32), to, &[value]),
                    _ => self.widen_low_halves(family.of(64), value, to),
                }
            }
            CastOp::FpToSi | CastOp::FpToUi if to_bits <= 32 => {
                self.resize(self.truncate_to_words(value, op == CastOp::FpToSi || to_bits < 32), to, false)
            }
            _ => return None,
        })
    }

    /// The saturating conversion of floating-point lanes to `i32`.
    pub(super) fn truncate_to_words(&self, value: Value, signed: bool) -> Value {
        let family = if signed { simd::TRUNC_SAT_S } else { simd::TRUNC_SAT_U };
        let words = self.int_type(self.type_of(value), 32);
        match self.width_of(value) {
            32 => self.each_register(family.of(32), words, &[value]),
            _ => self.narrow_to_low_halves(family.of(64), value, words),
        }
    }

    /// Doubles the lane width.
    fn extend(&self, value: Value, signed: bool) -> Value {
        let (ty, bits, registers) = (self.type_of(value), 2 * self.width_of(value), self.parts(value));
        let families =
            if signed { [simd::EXTEND_LOW_S, simd::EXTEND_HIGH_S] } else { [simd::EXTEND_LOW_U, simd::EXTEND_HIGH_U] };
        let [low, high] = families.map(|family| family.of(bits));
        let half = |index: usize| match (registers[index / 2], index % 2) {
            (register, 1) => self.simd(high, &[register]),
            (register, _) => match self.upper_half_source(register) {
                Some(source) => self.simd(high, &[source]),
                None => self.simd(low, &[register]),
            },
        };
        self.join(self.int_type(ty, bits), (0..register_count(bits, self.len(ty))).map(half))
    }

    /// Keeps the low bits of each lane. Several registers are halved in pairs, which engines do in few instructions.
    fn truncate(&self, value: Value, to: Type) -> Value {
        let packed =
            || self.pack(Some(value).filter(|&it| self.fits_unsigned(it, self.width(to)))?, self.width(to), false);
        let unextended = self.extension_source(value).map(|(source, signed)| self.resize(source, to, signed));
        if let Some(narrow) = unextended.or_else(|| self.saturate(value, self.width(to))).or_else(packed) {
            return narrow;
        }
        let (from_bits, registers) = (self.width_of(value), self.parts(value));
        let bits = if registers.len() == 1 { self.width(to) } else { from_bits / 2 };
        let source = |index: u32| Some((registers[(index * from_bits / 128) as usize], index * from_bits % 128 / bits));
        let lanes: Vec<Source> = (0..self.len(to)).map(source).collect();
        self.resize(self.join(self.int_type(to, bits), self.gather(bits, &lanes)), to, false)
    }

    /// Applies an instruction that makes two 64-bit lanes of the first two 32-bit ones.
    fn widen_low_halves(&self, opcode: Opcode, value: Value, to: Type) -> Value {
        let registers = self.parts(value);
        let half = |index: usize| {
            let low = self.gather(64, &[Some((registers[index / 2], index as u32 % 2))]);
            self.simd(opcode, &low)
        };
        self.join(to, (0..register_count(64, self.len(to))).map(half))
    }

    /// Applies an instruction that makes the first two 32-bit lanes of two 64-bit ones.
    fn narrow_to_low_halves(&self, opcode: Opcode, value: Value, to: Type) -> Value {
        let convert = |it: &[Value]| if self.cx.is_zero(it[0]) { it[0] } else { self.simd(opcode, it) };
        let halves: Values = self.zip_registers(&[value], convert);
        self.join(to, self.gather(64, &halves.iter().map(|&half| Some((half, 0))).collect::<Vec<_>>()))
    }
}
