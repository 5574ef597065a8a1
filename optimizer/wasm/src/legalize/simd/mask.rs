//! Vectors of `i1`: comparisons, selects and logic on lane masks.

use llathe_ir::{ApInt, BinOp, Flags, FloatPredicate, IntPredicate, Intrinsic, Op, Type, Value};

use crate::code::opcode::{Family, Opcode, simd};
use crate::legalize::lowering::{Lowering, Values};
use crate::legalize::parts::Split;
use crate::legalize::shape::natural_mask_bits;

impl Lowering<'_, '_> {
    pub fn join_mask(&self, len: u32, mask_bits: u32, registers: impl IntoIterator<Item = Value>) -> Value {
        let split = Split { parts: registers.into_iter().collect(), mask_bits, ..Split::default() };
        self.join_split(self.cx.vector_type(Type::I1, len), split)
    }

    /// The registers of a mask, with lanes of `bits`.
    pub fn mask_registers(&self, mask: Value, bits: u32) -> Values {
        self.parts(self.widen_mask(mask, bits))
    }

    /// A mask as a vector of integers that are all ones or zero.
    pub(super) fn widen_mask(&self, mask: Value, bits: u32) -> Value {
        let ty = self.type_of(mask);
        if mask.is_const() && self.cx.as_expr(mask).is_none() {
            return self.with_elements(
                self.int_type(ty, bits),
                &self.elements(mask).iter().map(|&lane| self.with_width(lane, bits, true)).collect::<Values>(),
            );
        }
        let split = self.split(mask);
        let lanes = self.join(self.int_type(ty, split.mask_bits), split.parts);
        let packed = (bits < split.mask_bits).then(|| self.pack(lanes, bits, true));
        packed.flatten().unwrap_or_else(|| self.with_width(lanes, bits, true))
    }

    /// The reverse of [`widen_mask`](Self::widen_mask).
    pub(super) fn as_mask(&self, lanes: Value) -> Value {
        self.join_mask(self.len(self.type_of(lanes)), self.width_of(lanes), self.parts(lanes))
    }

    /// The lane width at which masks meet: the narrowest among those that have one.
    fn common_bits(&self, masks: &[Value]) -> u32 {
        let widths = masks.iter().filter(|mask| !mask.is_const()).map(|&mask| self.register_bits(mask));
        widths.min().unwrap_or_else(|| self.register_bits(masks[0]))
    }

    pub(super) fn mask_binary(&self, op: BinOp, a: Value, b: Value) -> Option<Value> {
        let op = match op {
            BinOp::And | BinOp::Mul => BinOp::And,
            BinOp::Or => BinOp::Or,
            BinOp::Xor | BinOp::Add | BinOp::Sub => BinOp::Xor,
            _ => return None,
        };
        let bits = self.common_bits(&[a, b]);
        Some(self.as_mask(self.binary(op, self.widen_mask(a, bits), self.widen_mask(b, bits))))
    }

    fn compare_registers(&self, opcode: Opcode, a: Value, b: Value) -> Value {
        let registers = self.zip_registers(&[a, b], |registers| self.simd(opcode, registers));
        self.join_mask(self.len(self.type_of(a)), self.width_of(a), registers)
    }

    pub(super) fn simd_icmp(&self, predicate: IntPredicate, a: Value, b: Value) -> Option<Value> {
        use simd::*;
        if self.width_of(a) == 1 {
            // Sign extension keeps both orders.
            let bits = self.common_bits(&[a, b]);
            return Some(self.icmp(predicate, self.widen_mask(a, bits), self.widen_mask(b, bits)));
        }
        let family = [EQ, NE, GT_U, GE_U, LT_U, LE_U, GT_S, GE_S, LT_S, LE_S][predicate as usize];
        let Some(opcode) = family.at(self.width_of(a)) else {
            let flip = |value| self.xor(value, self.pattern(self.type_of(value), ApInt::signed_min));
            return Some(self.icmp(IntPredicate::ALL[predicate as usize + 4], flip(a), flip(b)));
        };
        Some(self.compare_registers(opcode, a, b))
    }

    pub(super) fn simd_fcmp(&self, predicate: FloatPredicate, a: Value, b: Value) -> Option<Value> {
        use FloatPredicate::*;
        let family = match predicate {
            Oeq => simd::F_EQ,
            Une => simd::F_NE,
            Olt => simd::F_LT,
            Ogt => simd::F_GT,
            Ole => simd::F_LE,
            Oge => simd::F_GE,
            False => return Some(self.cx.zero(self.int_type(self.type_of(a), 1))),
            One => return Some(self.or(self.fcmp(Olt, a, b), self.fcmp(Ogt, a, b))),
            Ord | Uno => {
                let (test, join) = if predicate == Ord { (Oeq, BinOp::And) } else { (Une, BinOp::Or) };
                let first = self.fcmp(test, a, a);
                let is_enough = a == b || self.cx.is_zero(b);
                return Some(if is_enough { first } else { self.binary(join, first, self.fcmp(test, b, b)) });
            }
            Ueq | Ugt | Uge | Ult | Ule if self.flags.get().contains(Flags::NNAN) => {
                return Some(self.fcmp(FloatPredicate::ALL[predicate as usize - 8], a, b));
            }
            _ => return Some(self.not(self.fcmp(predicate.inverse(), a, b))),
        };
        Some(self.compare_registers(family.at(self.width_of(a))?, a, b))
    }

    pub(super) fn simd_select(&self, mask: Value, yes: Value, no: Value) -> Value {
        let ty = self.type_of(yes);
        let Some(bits) = self.packed_bits(ty) else {
            let bits = self.common_bits(&[mask, yes, no]);
            return self.as_mask(self.select(mask, self.widen_mask(yes, bits), self.widen_mask(no, bits)));
        };
        if let Some((family, operands)) = self.pseudo_extremum(mask, yes, no) {
            return self.each_register(family.of(bits), ty, &operands);
        }
        let blend = |registers: &[Value]| {
            let &[mask, yes, no] = registers else { unreachable!("a select has three operands") };
            match () {
                () if self.cx.is_zero(no) => self.simd(simd::AND, &[yes, mask]),
                () if self.cx.is_zero(yes) => self.simd(simd::AND_NOT, &[no, mask]),
                () if yes == self.constant_register(u128::MAX) => self.simd(simd::OR, &[no, mask]),
                () => self.simd(simd::BITSELECT, &[yes, no, mask]),
            }
        };
        self.join(ty, self.zip_registers(&[self.widen_mask(mask, bits), yes, no], blend))
    }

    /// Matches `b < a ? b : a` and `a < b ? b : a`, which are what `pmin` and `pmax` of `a` and `b` mean.
    fn pseudo_extremum(&self, mask: Value, yes: Value, no: Value) -> Option<(Family, [Value; 2])> {
        let f = self.f();
        let (low, high, yes, no) = match f.def(mask)? {
            (Op::FCmp(FloatPredicate::Olt), &[a, b]) => (a, b, yes, no),
            (Op::FCmp(FloatPredicate::Ogt), &[a, b]) => (b, a, yes, no),
            (Op::FCmp(FloatPredicate::Uge), &[a, b]) => (a, b, no, yes),
            (Op::FCmp(FloatPredicate::Ule), &[a, b]) => (b, a, no, yes),
            _ => return None,
        };
        let family = if (yes, no) == (low, high) { simd::F_PMIN } else { simd::F_PMAX };
        ((yes, no) == (low, high) || (yes, no) == (high, low)).then_some((family, [no, yes]))
    }

    /// The bits of a mask as one integer.
    pub fn mask_to_int(&self, mask: Value) -> Value {
        let (len, mut split) = (self.len(self.type_of(mask)), self.split(mask));
        if split.parts.len() > 1 && matches!(split.mask_bits, 16 | 32) {
            // Narrowing two registers takes less than joining their bits.
            split = self.split(self.as_mask(self.widen_mask(mask, natural_mask_bits(len))));
        }
        let (bits, count) = (split.mask_bits, 128 / split.mask_bits);
        let piece = |(register, start): (Value, u32)| {
            // The instruction reads sign bits, so a test for them is not needed.
            let tested = self
                .producer(register)
                .filter(|(found, _, operands)| *found == simd::LT_S.of(bits) && self.cx.is_zero(operands[1]));
            let register = tested.map_or(register, |(_, _, operands)| operands[0]);
            let word = self.simd_with(simd::BITMASK.of(bits), 0, Type::I32, &[register]);
            if len - start < count {
                self.with_width(word, len - start, false)
            } else {
                self.exact_low_bits(word, count)
            }
        };
        self.concatenate(&split.parts.into_iter().zip((0..).step_by(count as usize)).map(piece).collect::<Values>())
    }

    pub fn reduce_mask(&self, id: Intrinsic, mask: Value) -> Value {
        use Intrinsic::*;
        if matches!(id, ReduceAdd | ReduceXor) {
            return self.with_width(self.compute(CtPop, &[self.mask_to_int(mask)]), 1, false);
        }
        let (wants_all, split) = (matches!(id, ReduceAnd | ReduceMul | ReduceUMin | ReduceSMax), self.split(mask));
        if !(self.len(self.type_of(mask)) * split.mask_bits).is_multiple_of(128) {
            let (predicate, number) = if wants_all { (IntPredicate::Eq, -1) } else { (IntPredicate::Ne, 0) };
            return self.test(predicate, self.mask_to_int(mask), number);
        }
        let (join, test) =
            if wants_all { (simd::AND, simd::ALL_TRUE.of(split.mask_bits)) } else { (simd::OR, simd::ANY_TRUE) };
        let joined = split.parts[1..].iter().fold(split.parts[0], |a, &b| self.simd(join, &[a, b]));
        self.test(IntPredicate::Ne, self.simd_with(test, 0, Type::I32, &[joined]), 0)
    }
}
