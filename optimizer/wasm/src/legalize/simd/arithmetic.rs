//! Binary operators on packed vectors.

use llathe_ir::{ApInt, BinOp, CastOp, Op, Sort, Type, Value};

use crate::code::opcode::{Family, simd};
use crate::legalize::lowering::{Lowering, Values};

/// Each extension, with the multiplication that applies it to both factors.
const EXTENDING_PRODUCTS: [(Family, Family); 4] = [
    (simd::EXTEND_LOW_S, simd::EXTMUL_LOW_S),
    (simd::EXTEND_HIGH_S, simd::EXTMUL_HIGH_S),
    (simd::EXTEND_LOW_U, simd::EXTMUL_LOW_U),
    (simd::EXTEND_HIGH_U, simd::EXTMUL_HIGH_U),
];

impl Lowering<'_, '_> {
    pub(super) fn simd_binary(&self, op: BinOp, ty: Type, a: Value, b: Value) -> Option<Value> {
        let bits = self.width(ty);
        let is_all_ones = |vector| self.cx.splat_value(vector).and_then(|lane| self.cx.as_i64(lane)) == Some(-1);
        let each = |combine: &dyn Fn(Value, Value) -> Value| {
            Some(self.join(ty, self.zip_registers(&[a, b], |registers| combine(registers[0], registers[1]))))
        };
        let opcode = match op {
            BinOp::Add | BinOp::Sub | BinOp::Or | BinOp::Xor if self.cx.is_zero(b) => return Some(a),
            BinOp::Sub if self.cx.is_zero(a) => return Some(self.each_register(simd::NEG.of(bits), ty, &[b])),
            BinOp::Xor if is_all_ones(b) => return Some(self.each_register(simd::NOT, ty, &[a])),
            BinOp::And => return each(&|a, b| self.and_registers(a, b)),
            BinOp::Mul => return each(&|a, b| self.multiply_registers(bits, a, b)),
            BinOp::Shl | BinOp::LShr | BinOp::AShr => return self.simd_shift(op, a, b),
            BinOp::UDiv | BinOp::SDiv | BinOp::URem | BinOp::SRem => return self.divide_by_power_of_two(op, a, b),
            BinOp::Or => simd::OR,
            BinOp::Xor => simd::XOR,
            BinOp::Add => simd::ADD.of(bits),
            BinOp::Sub => simd::SUB.of(bits),
            BinOp::FAdd => simd::F_ADD.of(bits),
            BinOp::FSub => simd::F_SUB.of(bits),
            BinOp::FMul => simd::F_MUL.of(bits),
            BinOp::FDiv => simd::F_DIV.of(bits),
            BinOp::FRem => return None,
        };
        Some(self.each_register(opcode, ty, &[a, b]))
    }

    fn and_registers(&self, a: Value, b: Value) -> Value {
        match (self.producer(a), self.producer(b)) {
            (_, Some((simd::NOT, _, inverted))) => self.simd(simd::AND_NOT, &[a, inverted[0]]),
            (Some((simd::NOT, _, inverted)), _) => self.simd(simd::AND_NOT, &[b, inverted[0]]),
            _ => self.simd(simd::AND, &[a, b]),
        }
    }

    fn multiply_registers(&self, bits: u32, a: Value, b: Value) -> Value {
        let Some(multiply) = simd::MUL.at(bits) else {
            // The low bytes of the 16-bit products of each half.
            let halves = [simd::EXTMUL_LOW_U, simd::EXTMUL_HIGH_U].map(|family| self.simd(family.of(16), &[a, b]));
            return self.shuffle_lanes(halves[0], halves[1], 8, &(0..32).step_by(2).collect::<Vec<_>>());
        };
        if let (Some((first, _, a)), Some((second, _, b))) = (self.producer(a), self.producer(b))
            && first == second
            && let Some((_, fused)) = EXTENDING_PRODUCTS.iter().find(|(extension, _)| extension.of(bits) == first)
        {
            return self.simd(fused.of(bits), &[a[0], b[0]]);
        }
        self.simd(multiply, &[a, b])
    }

    fn simd_shift(&self, op: BinOp, value: Value, amounts: Value) -> Option<Value> {
        let (ty, bits) = (self.type_of(value), self.width_of(value));
        let Some(amount) = self.splat_source(amounts) else {
            return self.shift_by_constants(op, value, amounts);
        };
        if self.cx.is_zero(amount) {
            return Some(value);
        }
        let family = match op {
            BinOp::Shl => simd::SHL,
            BinOp::LShr => simd::SHR_U,
            _ => simd::SHR_S,
        };
        let amount = self.with_width(self.modulo_lane_width(amount, bits), bits.min(32), false);
        Some(
            self.join(
                ty,
                self.parts(value).into_iter().map(|register| self.simd(family.of(bits), &[register, amount])),
            ),
        )
    }

    /// A number that equals `amount` modulo `bits`, which is all that a shift instruction reads of it.
    fn modulo_lane_width(&self, amount: Value, bits: u32) -> Value {
        let inner = |&value: &Value| match self.f().def(value)? {
            (Op::Cast(CastOp::Trunc | CastOp::ZExt), &[source]) => {
                self.type_of(source).int_width().filter(|width| (8..=64).contains(width)).map(|_| source)
            }
            (Op::Binary(BinOp::And), &[source, mask]) => {
                (!self.cx.as_u64(mask)? & u64::from(bits - 1) == 0).then_some(source)
            }
            _ => None,
        };
        std::iter::successors(Some(amount), inner).take(4).last().unwrap_or(amount)
    }

    /// A shift by a different constant for each lane.
    fn shift_by_constants(&self, op: BinOp, value: Value, amounts: Value) -> Option<Value> {
        let (ty, bits) = (self.type_of(value), self.width_of(value));
        let amount = |index: u32| {
            let lane = self.cx.element(amounts, index.into())?;
            self.cx.as_u64(lane).or(self.cx.is_undef_or_poison(lane).then_some(0)).map(|amount| amount as u32 % bits)
        };
        let amounts: Vec<u32> = (0..self.len(ty)).map(amount).collect::<Option<_>>()?;
        if op == BinOp::Shl {
            let factors: Values =
                amounts.iter().map(|&amount| self.cx.ap_int(ApInt::single_bit(bits, amount))).collect();
            return Some(self.mul(value, self.cx.aggregate(ty, &factors)));
        }
        // With few different amounts, shift all lanes by each and blend.
        let mut distinct = amounts.clone();
        distinct.sort_values();
        distinct.dedup();
        (distinct.len() <= amounts.len().min(128 / bits as usize) / 2 + 1).then_some(())?;
        let shifted = |amount| self.binary_with(op, value, amount);
        Some(distinct[1..].iter().fold(shifted(distinct[0]), |rest, &amount| {
            let lanes: Values = amounts.iter().map(|&other| (other == amount).into()).collect();
            self.select(self.cx.aggregate(self.int_type(ty, 1), &lanes), shifted(amount), rest)
        }))
    }

    fn divide_by_power_of_two(&self, op: BinOp, a: Value, b: Value) -> Option<Value> {
        let bits = self.width_of(a);
        let log = self.cx.as_int(self.cx.splat_value(b)?)?.exact_log2().filter(|&log| 0 < log && log < bits - 1)?;
        // A negative dividend is rounded up, towards zero.
        let biased = || self.add(a, self.shift_right(self.sign_fill(a), bits - log, false));
        Some(match op {
            BinOp::UDiv => self.shift_right(a, log, false),
            BinOp::URem => self.binary_with(BinOp::And, a, (1i64 << log) - 1),
            BinOp::SDiv => self.shift_right(biased(), log, true),
            _ => self.sub(a, self.binary_with(BinOp::And, biased(), -1i64 << log)),
        })
    }
}
