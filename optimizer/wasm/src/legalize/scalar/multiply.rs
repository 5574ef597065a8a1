//! Multiplying and dividing integers of more than 64 bits.
//!
//! compiler-rt serves up to 128 bits. Beyond that the code is inline, with a loop wherever its size would otherwise
//! grow with the square of the width.

use llathe_ir::{AttrKind, BinOp, IntPredicate, Type, Value};

use crate::legalize::lowering::Lowering;
use crate::runtime::Libcall;

/// The widest product that is written out without a loop.
const MAX_UNROLLED_BITS: u32 = 256;

impl Lowering<'_, '_> {
    pub fn wide_multiply(&self, a: Value, b: Value) -> Value {
        let (ty, width) = (self.type_of(a), self.width_of(a));
        if let Some(log) = self.cx.as_int(b).and_then(|factor| factor.exact_log2()) {
            return self.shift_left(a, log);
        }
        if width <= 128 {
            // The product of two words is the core of many hashes, and a call would return it through memory.
            let is_widening = [a, b].iter().all(|&factor| self.cx.is_zero(self.part(factor, 1)));
            if !is_widening || self.f().has_attr(AttrKind::MinSize) {
                return self.call_at_128_bits(BinOp::Mul, a, b);
            }
        }
        if width <= MAX_UNROLLED_BITS {
            let (a, b) = (self.words(a, false), self.words(b, false));
            let mut sum = vec![self.word(0); a.len()];
            for (index, &factor) in b.iter().enumerate() {
                self.add_product(&mut sum[index..], &a, factor);
            }
            return self.with_words(ty, sum);
        }
        // Horner's rule, on the words of `b` from the top down.
        let padded = Type::int(width.next_multiple_of(64));
        let (a, count) = (self.words(a, false), width.div_ceil(64));
        let [product, _] = self.repeat(count, [self.cx.zero(padded), self.resize(b, padded, false)], |[sum, rest]| {
            let mut sum = self.parts(self.shift_left(sum, 64));
            self.add_product(&mut sum, &a, self.part(rest, a.len() - 1));
            [self.join(padded, sum), self.shift_left(rest, 64)]
        });
        self.resize(product, ty, false)
    }

    /// Adds `words × factor` to `sum`, dropping what does not fit.
    fn add_product(&self, sum: &mut [Value], words: &[Value], factor: Value) {
        let mut carry = self.word(0);
        for (total, &word) in sum.iter_mut().zip(words) {
            // The product of two words and two more words still fits in two.
            let (mut low, mut high) = (self.mul(word, factor), self.high_product(word, factor));
            for term in [*total, carry] {
                low = self.add(low, term);
                high = self.add(high, self.resize(self.icmp(IntPredicate::Ult, low, term), Type::I64, false));
            }
            (*total, carry) = (low, high);
        }
    }

    /// The upper word of the unsigned product of two words, from their halves.
    fn high_product(&self, a: Value, b: Value) -> Value {
        let low = |word| self.and(word, self.word(u32::MAX.into()));
        let high = |word| self.shift_right(word, 32, false);
        let ([a0, a1], [b0, b1]) = ([low(a), high(a)], [low(b), high(b)]);
        let first = self.add(self.mul(a1, b0), high(self.mul(a0, b0)));
        let second = self.add(self.mul(a0, b1), low(first));
        self.add(self.add(self.mul(a1, b1), high(first)), high(second))
    }

    fn call_at_128_bits(&self, op: BinOp, a: Value, b: Value) -> Value {
        let signed = matches!(op, BinOp::SDiv | BinOp::SRem);
        let args = [a, b].map(|value| self.resize(value, Type::I128, signed));
        self.resize(self.call_runtime(Libcall::Binary(op, Type::I128), Type::I128, &args), self.type_of(a), false)
    }

    pub fn wide_divide(&self, op: BinOp, a: Value, b: Value) -> Value {
        let log = self.cx.as_int(b).and_then(|divisor| divisor.exact_log2());
        match (op, log) {
            (BinOp::UDiv, Some(log)) => self.shift_right(a, log, false),
            (BinOp::URem, Some(_)) => self.and(a, self.binary_with(BinOp::Add, b, -1)),
            _ if self.width_of(a) <= 128 => self.call_at_128_bits(op, a, b),
            (BinOp::UDiv, _) => self.long_division(a, b)[0],
            (BinOp::URem, _) => self.long_division(a, b)[1],
            _ => {
                let (a_sign, b_sign) = (self.sign_fill(a), self.sign_fill(b));
                let [quotient, remainder] = self.long_division(self.negate_if(a_sign, a), self.negate_if(b_sign, b));
                match op {
                    BinOp::SDiv => self.negate_if(self.xor(a_sign, b_sign), quotient),
                    _ => self.negate_if(a_sign, remainder),
                }
            }
        }
    }

    /// The unsigned quotient and remainder, a bit at a time. The quotient moves in as the dividend moves out.
    fn long_division(&self, dividend: Value, divisor: Value) -> [Value; 2] {
        let (ty, width) = (self.type_of(dividend), self.width_of(dividend));
        self.repeat(width, [dividend, self.cx.zero(ty)], |[bits, remainder]| {
            // The remainder has no more bits than have been brought down, so the shift loses none.
            let partial = self.or(self.shift_left(remainder, 1), self.shift_right(bits, width - 1, false));
            let fits = self.icmp(IntPredicate::Uge, partial, divisor);
            let bits = self.or(self.shift_left(bits, 1), self.resize(fits, ty, false));
            [bits, self.select(fits, self.sub(partial, divisor), partial)]
        })
    }
}
