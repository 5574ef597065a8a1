//! Floating-point arithmetic and conversions.

use llathe_ir::{BinOp, Flags, Type, Value};

use super::{Extension, Selected, Selector, UpperBits, width};
use crate::ValType;
use crate::code::{Op, opcode};
use crate::ssa::{Kind, Val};

impl Selector<'_> {
    pub(super) fn select_float_binary(&mut self, op: BinOp, ty: Type, operands: &[Value]) -> Selected {
        let opcode = match op {
            BinOp::FAdd => opcode::F_ADD,
            BinOp::FSub => opcode::F_SUB,
            BinOp::FMul => opcode::F_MUL,
            BinOp::FDiv => opcode::F_DIV,
            _ => return self.fail(ty, "`frem` has no instruction in WebAssembly"),
        };
        let double = ty == Type::DOUBLE;
        let (a, b) = (self.get(operands[0]).value, self.get(operands[1]).value);
        let two = if double { Op::F64(2f64.to_bits()) } else { Op::F32(2f32.to_bits()) };
        if op == BinOp::FMul && self.out.inst(b).op == two {
            // An engine needs a register for the constant, and builds it anew in each iteration when it has none.
            return Selected::plain(self.pure(opcode::F_ADD.at(double), &[a, a]));
        } else if op == BinOp::FAdd {
            for (kept, term, operand) in [(a, b, operands[1]), (b, a, operands[0])] {
                if self.f.has_one_use(operand)
                    && let Some(positive) = self.without_negation(term, double)
                {
                    return Selected::plain(self.pure(opcode::F_SUB.at(double), &[kept, positive]));
                }
            }
        }
        Selected::plain(self.pure(opcode.at(double), &[a, b]))
    }

    /// The negation of `-x` or of `-x * y`, which is how `llvm.fmuladd` says to subtract. Rounding ignores signs.
    fn without_negation(&mut self, value: Val, double: bool) -> Option<Val> {
        let positive = |value| Some(self.operands_if(value, opcode::F_NEG.at(double))?[0]);
        let factors = match self.operands_if(value, opcode::F_MUL.at(double)) {
            Some(&[x, y]) => positive(x).map(|x| [x, y]).or_else(|| Some([x, positive(y)?]))?,
            _ => return positive(value),
        };
        Some(self.pure(opcode::F_MUL.at(double), &factors))
    }

    /// The same bits as another type. Where the sizes differ, the result is zero.
    pub(super) fn reinterpret(&mut self, value: Val, to: ValType) -> Val {
        let opcode = match (self.type_of(value), to) {
            (from, to) if from == to => return value,
            (ValType::F32, ValType::I32) => opcode::I32_REINTERPRET_F32,
            (ValType::F64, ValType::I64) => opcode::I64_REINTERPRET_F64,
            (ValType::I32, ValType::F32) => opcode::F32_REINTERPRET_I32,
            (ValType::I64, ValType::F64) => opcode::F64_REINTERPRET_I64,
            (ValType::I32 | ValType::I64, ValType::I32 | ValType::I64) => {
                return self.in_register(value, to == ValType::I64, Extension::Zero);
            }
            _ => return self.zero(to),
        };
        self.pure(opcode, &[value])
    }

    pub(super) fn select_int_to_float(&mut self, signed: bool, flags: Flags, source: Value, ty: Type) -> Selected {
        let source = self.extended(source, Extension::signed_if(signed));
        let wide = self.is_wide(source.value);
        // Machines convert signed numbers faster.
        let is_small = source.upper.unsigned() < if wide { 64 } else { 32 };
        let unsigned = !signed && !is_small && !flags.contains(Flags::NNEG);
        let forms = [[opcode::CONVERT_I32_S, opcode::CONVERT_I32_U], [opcode::CONVERT_I64_S, opcode::CONVERT_I64_U]];
        let opcode = forms[usize::from(wide)][usize::from(unsigned)].at(ty == Type::DOUBLE);
        Selected::plain(self.pure(opcode, &[source.value]))
    }

    /// A value out of range gives poison, so the conversion must not trap.
    pub(super) fn select_float_to_int(&mut self, signed: bool, source: Value, ty: Type) -> Selected {
        let width = width(ty);
        let value = self.get(source).value;
        let value = self.saturate(value, signed || !matches!(width, 32 | 64), width > 32);
        Selected::new(value, UpperBits::UNKNOWN.promised(Extension::signed_if(signed), width))
    }

    /// Converts to the nearest integer of the type in the direction of zero, and NaN to zero.
    pub(super) fn saturate(&mut self, value: Val, signed: bool, wide: bool) -> Val {
        let source = self.type_of(value);
        let double = source == ValType::F64;
        let forms =
            [[opcode::TRUNC_SAT_F32_S, opcode::TRUNC_SAT_F32_U], [opcode::TRUNC_SAT_F64_S, opcode::TRUNC_SAT_F64_U]];
        let saturating = forms[usize::from(double)][usize::from(!signed)].at(wide);
        if self.module.features.has(saturating) {
            return self.pure(saturating, &[value]);
        }
        let bits = if wide { 64 } else { 32 } - u32::from(signed);
        let limit = (1u128 << bits) as f64;
        let (low, high) = (self.float(if signed { -limit } else { 0.0 }, double), self.float(limit, double));
        let mut test = |opcode: opcode::Pair, bound| self.pure(opcode.at(double), &[value, bound]);
        let (not_low, not_high) = (test(opcode::F_GE, low), test(opcode::F_LT, high));
        let (too_low, too_high) = (test(opcode::F_LT, low), test(opcode::F_GE, high));
        let fits = self.pure(opcode::AND.0, &[not_low, not_high]);
        let zero = self.zero(source);
        let safe = self.choose(&[value, zero, fits]);
        let result = self.truncate(Kind::Pure, safe, signed, wide);
        let most = Extension::Zero.apply(-1, bits);
        let (least, most) = (self.number(if signed { !most } else { 0 }, wide), self.number(most, wide));
        let result = self.choose(&[most, result, too_high]);
        self.choose(&[least, result, too_low])
    }

    /// The conversion that traps on a value out of range.
    pub(super) fn truncate(&mut self, kind: Kind, value: Val, signed: bool, wide: bool) -> Val {
        let forms = [[opcode::TRUNC_F32_S, opcode::TRUNC_F32_U], [opcode::TRUNC_F64_S, opcode::TRUNC_F64_U]];
        let opcode = forms[usize::from(self.type_of(value) == ValType::F64)][usize::from(!signed)].at(wide);
        self.emit(kind, Op::Plain(opcode), opcode.result(), &[value])
    }
}
