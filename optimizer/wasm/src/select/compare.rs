//! Comparisons, conditions and `select`.

use llathe_ir::{Flags, FloatPredicate, IntPredicate, Type, Value};

use super::{Extension, Selected, Selector, UpperBits, width};
use crate::code::{Op, opcode, signed_leb_len};
use crate::ssa::Val;

impl Selector<'_> {
    pub(super) fn select_icmp(&mut self, mut predicate: IntPredicate, mut lhs: Value, mut rhs: Value) -> Selected {
        if lhs.is_const() {
            (predicate, lhs, rhs) = (predicate.swapped(), rhs, lhs);
        }
        // Copying the sign keeps the unsigned order too.
        let extension = if predicate.is_signed() { Extension::Sign } else { self.cheaper_extension(&[lhs, rhs]) };
        let (left, mut b) = (self.extended(lhs, extension), self.extended(rhs, extension).value);
        let a = left.value;
        let wide = self.is_wide(a);
        match self.as_number(b) {
            Some(0) if predicate == IntPredicate::Ne && !wide && left.upper.unsigned() <= 1 => {
                return Selected::new(a, UpperBits::BOOLEAN.given(left.upper));
            }
            Some(0) if predicate.is_equality() => {
                let is_zero = self.pure(opcode::EQZ.at(wide), &[a]);
                let value = if predicate == IntPredicate::Eq { is_zero } else { self.not(is_zero, false) };
                return Selected::new(value, UpperBits::BOOLEAN);
            }
            Some(bound) => {
                if let Some((other, nearer)) = shorter_bound(predicate, bound) {
                    (predicate, b) = (other, self.number(nearer, wide));
                }
            }
            None => {}
        }
        use opcode::{EQ, GE_S, GE_U, GT_S, GT_U, LE_S, LE_U, LT_S, LT_U, NE};
        let opcode = [EQ, NE, GT_U, GE_U, LT_U, LE_U, GT_S, GE_S, LT_S, LE_S][predicate as usize];
        Selected::new(self.pure(opcode.at(wide), &[a, b]), UpperBits::BOOLEAN)
    }

    pub(super) fn select_fcmp(&mut self, predicate: FloatPredicate, flags: Flags, lhs: Value, rhs: Value) -> Selected {
        use FloatPredicate::*;
        let double = self.f.type_of(lhs) == Type::DOUBLE;
        let (a, b) = (self.get(lhs).value, self.get(rhs).value);
        let predicate = match predicate {
            One if flags.contains(Flags::NNAN) => Une,
            Ueq | Ugt | Uge | Ult | Ule if flags.contains(Flags::NNAN) => FloatPredicate::ALL[predicate as usize & 7],
            _ => predicate,
        };
        // Each predicate that holds for NaN is the opposite of one that does not.
        let negated = predicate as u8 & 8 != 0;
        let b_is_a_number = a == b || self.is_known_number(b);
        let mut compare = |opcode: opcode::Pair, a, b| self.pure(opcode.at(double), &[a, b]);
        let value = match if negated { predicate.inverse() } else { predicate } {
            Oeq => compare(opcode::F_EQ, a, b),
            Ogt => compare(opcode::F_GT, a, b),
            Oge => compare(opcode::F_GE, a, b),
            Olt => compare(opcode::F_LT, a, b),
            Ole => compare(opcode::F_LE, a, b),
            One => {
                let sides = [compare(opcode::F_LT, a, b), compare(opcode::F_GT, a, b)];
                self.pure(opcode::OR.0, &sides)
            }
            Ord if b_is_a_number => compare(opcode::F_EQ, a, a),
            Ord => {
                let both = [compare(opcode::F_EQ, a, a), compare(opcode::F_EQ, b, b)];
                self.pure(opcode::AND.0, &both)
            }
            _ => self.number(0, false),
        };
        Selected::new(if negated { self.not(value, true) } else { value }, UpperBits::BOOLEAN)
    }

    /// Whether the value is a floating-point constant other than NaN.
    fn is_known_number(&self, value: Val) -> bool {
        match self.out.inst(value).op {
            Op::F32(bits) => !f32::from_bits(bits).is_nan(),
            Op::F64(bits) => !f64::from_bits(bits).is_nan(),
            _ => false,
        }
    }

    /// Whether an `i32` is zero. If nothing else needs it, a comparison is turned round instead.
    pub(super) fn not(&mut self, value: Val, is_only_use: bool) -> Val {
        if is_only_use
            && let Op::Plain(code) = self.out.inst(value).op
            && let Some(opposite) = code.negated()
            && let &[a, b] = self.out.operands(value)
        {
            return self.pure(opposite, &[a, b]);
        }
        self.pure(opcode::EQZ.0, &[value])
    }

    /// An `i32` that is not zero if the condition holds or, when the second result is true, if it does not.
    pub(super) fn condition(&mut self, condition: Value) -> (Val, bool) {
        /// Each negation of the IR adds at most one to the two that `!= 0` takes.
        const MOST_NEGATIONS: usize = 4;
        let extension = self.cheaper_extension(&[condition]);
        let (mut value, mut negated) = (self.extended(condition, extension).value, false);
        for _ in 0..MOST_NEGATIONS {
            let Some(operands) = self.operands_if(value, opcode::EQZ.0) else { break };
            (value, negated) = (operands[0], !negated);
        }
        (value, negated)
    }

    pub(super) fn select_select(&mut self, condition: Value, then: Value, otherwise: Value) -> Selected {
        if let Some(logical) = self.select_logical(condition, then, otherwise) {
            return logical;
        }
        let ty = self.f.type_of(then);
        let arm = |this: &mut Self, arm: Value, other: Value| {
            // A constant takes the form of the other arm.
            let follows = ty.is_int() && arm.is_const() && !other.is_const();
            let is_zero_extended = follows && this.get(other).upper.is(Extension::Zero, width(ty));
            this.maybe_extended(arm, is_zero_extended.then_some(Extension::Zero))
        };
        let (a, b) = (arm(self, then, otherwise), arm(self, otherwise, then));
        let (test, negated) = self.condition(condition);
        let operands = if negated { [b.value, a.value, test] } else { [a.value, b.value, test] };
        Selected::new(self.choose(&operands), a.upper.either(b.upper))
    }

    /// `a && b` and `a || b`. When `a` decides, `b` may be poison, and must not spoil the upper bits.
    fn select_logical(&mut self, condition: Value, then: Value, otherwise: Value) -> Option<Selected> {
        let (opcode, other) = match (then, otherwise) {
            (other, Value::FALSE) => (opcode::AND, other),
            (Value::TRUE, other) => (opcode::OR, other),
            _ => return None,
        };
        let (a, b) = (self.get(condition), self.get(other));
        let is_clean = a.upper.is(Extension::Zero, 1)
            && (opcode == opcode::AND || b.upper.despite_poison().is(Extension::Zero, 1));
        is_clean.then(|| Selected::new(self.pure(opcode.0, &[a.value, b.value]), UpperBits::BOOLEAN.given(a.upper)))
    }
}

/// The same test with a bound that is one nearer to zero, if that takes fewer bytes.
fn shorter_bound(predicate: IntPredicate, bound: i64) -> Option<(IntPredicate, i64)> {
    use IntPredicate::*;
    let other = match (predicate, bound > 0) {
        (Ult, true) => Ule,
        (Slt, true) => Sle,
        (Uge, true) => Ugt,
        (Sge, true) => Sgt,
        (Ugt, false) => Uge,
        (Sgt, false) => Sge,
        (Ule, false) => Ult,
        (Sle, false) => Slt,
        _ => return None,
    };
    let nearer = bound - bound.signum();
    (signed_leb_len(nearer) < signed_leb_len(bound)).then_some((other, nearer))
}
