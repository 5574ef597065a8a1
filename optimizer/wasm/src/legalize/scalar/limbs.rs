//! Integers of more than 64 bits: everything but multiplication and division.

use llathe_ir::{BinOp, IntPredicate, Intrinsic, Type, Value};

use crate::legalize::lowering::{Lowering, Values};
use crate::legalize::shape::limb_types;

impl Lowering<'_, '_> {
    /// The limbs of an integer of any width, with the last extended to an `i64` too.
    pub fn words(&self, value: Value, signed: bool) -> Values {
        self.parts(value).into_iter().map(|limb| self.resize(limb, Type::I64, signed)).collect()
    }

    /// The integer of type `ty` whose limbs are the low bits of these.
    pub fn with_words(&self, ty: Type, words: impl IntoIterator<Item = Value>) -> Value {
        let limbs = limb_types(self.width(ty)).zip(words).map(|(ty, word)| self.resize(word, ty, false));
        match &limbs.collect::<Values>()[..] {
            &[only] => only,
            limbs => self.join(ty, limbs.iter().copied()),
        }
    }

    pub fn word(&self, number: i64) -> Value {
        self.cx.int(Type::I64, number)
    }

    /// `width` bits of an integer, from bit `start` on. All of them exist.
    pub fn slice(&self, value: Value, start: u32, width: u32) -> Value {
        let ty = Type::int(width);
        if width > 64 {
            let limbs = limb_types(width).zip((start..).step_by(64));
            return self.join(ty, limbs.map(|(ty, start)| self.slice(value, start, self.width(ty))));
        }
        let (index, shift) = ((start / 64) as usize, start % 64);
        let low = self.resize(self.shift_right(self.part(value, index), shift, false), ty, false);
        if shift + width <= 64 {
            return low;
        }
        self.or(low, self.shift_left(self.resize(self.part(value, index + 1), ty, false), 64 - shift))
    }

    /// The integer that is made of these, from the lowest bits up.
    pub fn concatenate(&self, pieces: &[Value]) -> Value {
        let width: u32 = pieces.iter().map(|&piece| self.width_of(piece)).sum();
        let unit = Type::int(width.min(64));
        let mut words = vec![self.cx.zero(unit); width.div_ceil(64) as usize];
        let mut position = 0;
        for limb in pieces.iter().flat_map(|&piece| self.parts(piece)) {
            let (index, shift, width) = ((position / 64) as usize, position % 64, self.width_of(limb));
            position += width;
            if self.cx.is_undef_or_poison(limb) {
                continue;
            }
            let word = self.resize(limb, unit, false);
            words[index] = self.or(words[index], self.shift_left(word, shift));
            if shift + width > 64 {
                words[index + 1] = self.shift_right(word, 64 - shift, false);
            }
        }
        self.with_words(Type::int(width), words)
    }

    pub fn wide_resize(&self, value: Value, to: Type, signed: bool) -> Value {
        if self.width(to) < self.width_of(value) {
            return self.slice(value, 0, self.width(to));
        }
        let words = self.words(value, signed);
        let fill = self.fill_word(&words, signed);
        self.with_words(to, words.into_iter().chain(std::iter::repeat(fill)))
    }

    /// What lies above the last word.
    fn fill_word(&self, words: &[Value], signed: bool) -> Value {
        if signed { self.sign_fill(words[words.len() - 1]) } else { self.word(0) }
    }

    pub fn wide_binary(&self, op: BinOp, a: Value, b: Value) -> Value {
        match op {
            BinOp::Add | BinOp::Sub => self.wide_sum(op, a, b),
            BinOp::Mul => self.wide_multiply(a, b),
            _ if op.is_division() => self.wide_divide(op, a, b),
            _ if op.is_shift() => self.wide_shift(op, a, self.part(b, 0)),
            _ => self.map_leaves(self.type_of(a), &[a, b], |_, limbs| self.binary(op, limbs[0], limbs[1])),
        }
    }

    fn wide_sum(&self, op: BinOp, a: Value, b: Value) -> Value {
        // Gives the sum or difference, and whether it wrapped.
        let step = |a, b| {
            let result = self.binary(op, a, b);
            let (low, high) = if op == BinOp::Add { (result, b) } else { (a, b) };
            (result, self.icmp(IntPredicate::Ult, low, high))
        };
        let mut carry = Value::FALSE;
        let limbs = self.parts(a).into_iter().zip(self.parts(b)).map(|(a, b)| {
            let (partial, first) = step(a, b);
            let (limb, second) = step(partial, self.resize(carry, self.type_of(a), false));
            carry = self.or(first, second);
            limb
        });
        self.join(self.type_of(a), limbs)
    }

    fn wide_shift(&self, op: BinOp, value: Value, amount: Value) -> Value {
        let (ty, left, signed) = (self.type_of(value), op == BinOp::Shl, op == BinOp::AShr);
        let mut words = self.words(value, signed);
        let fill = self.fill_word(&words, signed);
        // In this order bits move towards the front, whichever way they are shifted.
        if left {
            words.reverse();
        }
        let at = |words: &[Value], index: usize| words.get(index).copied().unwrap_or(fill);
        let len = words.len();
        let mut skipped = 0;
        if let Some(amount) = self.cx.as_u64(amount) {
            skipped = (amount / 64).min(len as u64) as usize;
            words = (0..len).map(|index| at(&words, index + skipped)).collect();
        } else {
            for distance in (0..usize::BITS).map(|log| 1 << log).take_while(|&distance| distance < len) {
                let moves = self.test(IntPredicate::Ne, self.and(amount, self.word(64 * distance as i64)), 0);
                words = (0..len).map(|index| self.select(moves, at(&words, index + distance), words[index])).collect();
            }
        }
        let bits = self.and(amount, self.word(63));
        let mut shifted: Values = (0..len)
            .map(|index| match words[..len - skipped].get(index + 1) {
                Some(&next) if left => self.funnel(true, words[index], next, bits),
                Some(&next) => self.funnel(false, next, words[index], bits),
                None => self.binary(op, words[index], bits),
            })
            .collect();
        if left {
            shifted.reverse();
        }
        self.with_words(ty, shifted)
    }

    pub fn wide_compare(&self, predicate: IntPredicate, a: Value, b: Value) -> Value {
        use IntPredicate::*;
        if predicate.is_equality() {
            let differences = self.words(a, false).into_iter().zip(self.words(b, false)).map(|(a, b)| self.xor(a, b));
            return self.test(predicate, differences.fold(self.word(0), |any, word| self.or(any, word)), 0);
        }
        let pairs: Vec<(Value, Value)> = self.parts(a).into_iter().zip(self.parts(b)).collect();
        // Low limbs cannot tip the balance if those of `b` are the least, or the greatest, that there are.
        let neutral = if matches!(predicate, Ult | Uge | Slt | Sge) { 0 } else { -1 };
        let last = pairs.len() - 1;
        let first = pairs[..last].iter().take_while(|&&(_, b)| self.cx.as_i64(b) == Some(neutral)).count();
        let unsigned = if predicate.is_signed() { IntPredicate::ALL[predicate as usize - 4] } else { predicate };
        let compare =
            |index: usize| self.icmp(if index == last { predicate } else { unsigned }, pairs[index].0, pairs[index].1);
        (first + 1..=last).fold(compare(first), |lower, index| {
            self.select(self.icmp(Eq, pairs[index].0, pairs[index].1), lower, compare(index))
        })
    }

    /// `ctpop`, `ctlz` or `cttz`.
    pub fn wide_count(&self, id: Intrinsic, value: Value) -> Value {
        let mut limbs = self.parts(value);
        // The limb where counting starts comes last.
        if id == Intrinsic::Cttz {
            limbs.reverse();
        }
        let count = |limb| self.resize(self.count_bits(id, limb), Type::I64, false);
        let total = limbs[1..].iter().fold(count(limbs[0]), |rest, &limb| match id {
            Intrinsic::CtPop => self.add(rest, count(limb)),
            _ => {
                let beyond = self.binary_with(BinOp::Add, rest, self.width_of(limb));
                self.select(self.test(IntPredicate::Eq, limb, 0), beyond, count(limb))
            }
        });
        self.resize(total, self.type_of(value), false)
    }
}
