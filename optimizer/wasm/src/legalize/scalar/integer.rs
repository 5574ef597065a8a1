//! Integer intrinsics in terms of plain operations. The rules hold at any width, and most of them for vectors.

use llathe_ir::IntPredicate::{self, Ne, Sgt, Slt, Ugt, Ult};
use llathe_ir::{ApInt, BinOp, Intrinsic, Type, Value};

use crate::legalize::lowering::Lowering;

impl Lowering<'_, '_> {
    pub fn integer_intrinsic(&self, id: Intrinsic, ty: Type, args: &[Value]) -> Option<Value> {
        use Intrinsic::*;
        if let (Some((op, signed)), &[a, b], true) = (id.checked_operator(), args, ty.is_struct()) {
            return Some(self.join(ty, self.overflowing(op, signed, a, b)));
        }
        Some(match (id, args) {
            (SMax, &[a, b]) => self.pick(Sgt, a, b),
            (SMin, &[a, b]) => self.pick(Slt, a, b),
            (UMax, &[a, b]) => self.pick(Ugt, a, b),
            (UMin, &[a, b]) => self.pick(Ult, a, b),
            (Abs, &[a, _]) => self.negate_if(self.sign_fill(a), a),
            (SCmp | UCmp, &[a, b]) => {
                let holds = |predicate| self.resize(self.icmp(predicate, a, b), ty, false);
                if id == SCmp { self.sub(holds(Sgt), holds(Slt)) } else { self.sub(holds(Ugt), holds(Ult)) }
            }
            (SAddSat | UAddSat, &[a, b]) => self.saturating(BinOp::Add, id == SAddSat, a, b),
            (SSubSat | USubSat, &[a, b]) => self.saturating(BinOp::Sub, id == SSubSat, a, b),
            (SShlSat | UShlSat, &[a, b]) => self.saturating(BinOp::Shl, id == SShlSat, a, b),
            (FShl | FShr, &[high, low, amount]) => {
                let width = self.width(ty);
                let amount = match width.is_power_of_two() {
                    true => self.binary_with(BinOp::And, amount, width - 1),
                    false => self.binary_with(BinOp::URem, amount, width),
                };
                self.funnel(id == FShl, high, low, amount)
            }
            (CtPop | Ctlz | Cttz, &[a, ..]) if !ty.is_vector() => self.count_bits(id, a),
            (BSwap, &[a]) if !ty.is_vector() => self.reverse(a, 8),
            (BitReverse, &[a]) => self.reverse(a, 1),
            _ => return None,
        })
    }

    fn pick(&self, predicate: IntPredicate, a: Value, b: Value) -> Value {
        self.select(self.icmp(predicate, a, b), a, b)
    }

    /// Limits a number to the range of a narrower type.
    pub fn clamp(&self, value: Value, width: u32, signed: bool) -> Value {
        let bound = |bound: ApInt| self.pattern(self.type_of(value), |wide| bound.resize(wide, signed));
        let most = bound(ApInt::max_value(width, signed));
        if !signed {
            return self.compute(Intrinsic::UMin, &[value, most]);
        }
        self.compute(Intrinsic::SMax, &[self.compute(Intrinsic::SMin, &[value, most]), bound(ApInt::signed_min(width))])
    }

    /// The wrapped result, and whether it differs from the exact one.
    fn overflowing(&self, op: BinOp, signed: bool, a: Value, b: Value) -> [Value; 2] {
        let result = self.binary(op, a, b);
        let overflow = match (op, signed) {
            (BinOp::Add, false) => self.icmp(Ult, result, a),
            (BinOp::Sub, false) => self.icmp(Ult, a, b),
            // Without overflow, the result is below `a` exactly when `b` pulls it down.
            (BinOp::Add, true) => self.xor(self.icmp(Slt, result, a), self.test(Slt, b, 0)),
            (BinOp::Sub, true) => self.xor(self.icmp(Slt, result, a), self.test(Sgt, b, 0)),
            (BinOp::Shl, _) => self.icmp(Ne, self.binary(if signed { BinOp::AShr } else { BinOp::LShr }, result, b), a),
            (_, false) if self.cx.as_int(b).is_some_and(|factor| !factor.is_zero()) => {
                self.icmp(Ugt, a, self.binary(BinOp::UDiv, self.number(a, -1), b))
            }
            _ => {
                let width = self.width_of(a);
                let wide = 2 * self.width_of(a);
                let wide = if wide <= 64 { wide.next_power_of_two().max(8) } else { wide };
                let product = self.mul(self.with_width(a, wide, signed), self.with_width(b, wide, signed));
                let result = self.with_width(product, width, false);
                let high = self.with_width(self.shift_right(product, width, signed), width, false);
                return [result, self.icmp(Ne, high, if signed { self.sign_fill(result) } else { self.number(a, 0) })];
            }
        };
        [result, overflow]
    }

    fn saturating(&self, op: BinOp, signed: bool, a: Value, b: Value) -> Value {
        let [result, overflow] = self.overflowing(op, signed, a, b);
        let limit = match signed {
            // An overflow is always away from zero, on the side of `a`.
            true => self.xor(self.sign_fill(a), self.pattern(self.type_of(a), ApInt::signed_max)),
            false => self.number(a, if op == BinOp::Sub { 0 } else { -1 }),
        };
        self.select(overflow, limit, result)
    }

    /// A funnel shift by less than the width.
    pub fn funnel(&self, left: bool, high: Value, low: Value, amount: Value) -> Value {
        let width = self.width_of(high);
        if width == 1 || self.as_number(amount) == Some(0) {
            return if left { high } else { low };
        }
        let (kept, incoming) = if left { (high, low) } else { (low, high) };
        let (along, against) = if left { (BinOp::Shl, BinOp::LShr) } else { (BinOp::LShr, BinOp::Shl) };
        let incoming = match self.as_number(amount) {
            Some(amount) => self.binary_with(against, incoming, width - amount as u32),
            // Two steps, as one by the whole width would be poison.
            None => {
                let top = self.number(amount, (width - 1).into());
                let rest = if width.is_power_of_two() { self.xor(amount, top) } else { self.sub(top, amount) };
                self.binary(against, self.binary_with(against, incoming, 1), rest)
            }
        };
        self.or(self.binary(along, kept, amount), incoming)
    }

    /// `ctpop`, `ctlz` or `cttz` of a scalar, defined for zero too.
    pub fn count_bits(&self, id: Intrinsic, value: Value) -> Value {
        let width = self.width_of(value);
        if width > 64 {
            return self.wide_count(id, value);
        }
        let padded = width.next_multiple_of(32);
        let word = self.with_width(value, padded, false);
        let count = match id {
            Intrinsic::CtPop => self.compute(id, &[word]),
            Intrinsic::Ctlz => self.binary_with(BinOp::Sub, self.compute(id, &[word, Value::FALSE]), padded - width),
            _ => {
                let stop = if width < padded { 1i64 << width } else { 0 };
                self.compute(id, &[self.binary_with(BinOp::Or, word, stop), Value::FALSE])
            }
        };
        self.with_width(count, width, false)
    }

    /// Reverses the order of the bytes or bits of a value, for a `unit` of 8 or 1.
    fn reverse(&self, value: Value, unit: u32) -> Value {
        let (ty, width) = (self.type_of(value), self.width_of(value));
        let padded = if width > 64 { width.next_multiple_of(64) } else { width.next_power_of_two() };
        if padded != width {
            let reversed = self.reverse(self.with_width(value, padded, false), unit);
            return self.resize(self.shift_right(reversed, padded - width, false), ty, false);
        }
        let rotate = |value, amount| self.compute(Intrinsic::FShl, &[value, value, self.number(value, amount)]);
        match (width, unit) {
            (65.., _) if !ty.is_vector() => {
                self.join(ty, self.parts(value).iter().rev().map(|&limb| self.reverse(limb, unit)))
            }
            (..=8, 8) => value,
            (16, 8) => rotate(value, 8),
            (32, 8) => {
                let odd_bytes = |value| self.binary_with(BinOp::And, value, 0x00ff_00ff);
                self.or(odd_bytes(rotate(value, 8)), rotate(odd_bytes(value), 24))
            }
            (_, 8) => rotate(self.swap_fields(self.swap_fields(value, 8), 16), 32),
            _ => {
                let bytes = if width > 8 { self.compute(Intrinsic::BSwap, &[value]) } else { value };
                [4, 2, 1]
                    .into_iter()
                    .filter(|&size| size < width)
                    .fold(bytes, |value, size| self.swap_fields(value, size))
            }
        }
    }

    /// Swaps each field of `size` bits with its neighbour.
    fn swap_fields(&self, value: Value, size: u32) -> Value {
        let word = u64::MAX / ((1 << size) + 1);
        let even = self
            .pattern(self.type_of(value), |width| ApInt::from_words(width, &vec![word; width.div_ceil(64) as usize]));
        self.or(self.and(self.shift_right(value, size, false), even), self.shift_left(self.and(value, even), size))
    }
}
