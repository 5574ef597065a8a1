//! Integer arithmetic and changes of width.

use llathe_ir::{BinOp, Flags, Type, Value};

use super::{Extension, Operation, Selected, Selector, UpperBits, width};
use crate::code::opcode;
use crate::ssa::Val;

impl Selector<'_> {
    pub(super) fn select_binary(&mut self, op: BinOp, operation: Operation) -> Selected {
        let Operation { flags, ty, operands, .. } = operation;
        let (mut lhs, mut rhs) = (operands[0], operands[1]);
        if op.is_commutative() && self.cx.as_i64(lhs).is_some() {
            (lhs, rhs) = (rhs, lhs);
        }
        let (width, wide) = (width(ty), width(ty) > 32);
        let (a, b) = self.binary_operands(op, flags, lhs, rhs);
        let number = self.as_number(b.value);
        if let Some(simpler) = number.and_then(|number| self.with_number(op, flags, width, lhs, a, number)) {
            return simpler;
        }
        let value = match (op, number) {
            (BinOp::Add, Some(number)) => self.add_number(a.value, number),
            _ => {
                let b = if op.is_shift() { self.shift_amount(b.value) } else { b.value };
                self.pure(binary_opcode(op).at(wide), &[a.value, b])
            }
        };
        let mut upper = upper_bits(op, a.upper, b.upper, number, wide).given(a.upper).given(b.upper).within(wide);
        for (flag, extension) in [(Flags::NUW, Extension::Zero), (Flags::NSW, Extension::Sign)] {
            if flags.contains(flag) && a.upper.is(extension, width) && (op.is_shift() || b.upper.is(extension, width)) {
                upper = upper.promised(extension, width);
            }
        }
        let mut result = Selected::new(value, upper);
        let adds = op == BinOp::Add && flags.contains(Flags::NUW) || op == BinOp::Or && flags.contains(Flags::DISJOINT);
        if let Some(number @ 0..) = number.filter(|_| adds && width == 32) {
            result.address = a.address.plus(number).unwrap_or(result.address);
        }
        result
    }

    fn binary_operands(&mut self, op: BinOp, flags: Flags, lhs: Value, rhs: Value) -> (Selected, Selected) {
        let needed = match op {
            BinOp::UDiv | BinOp::URem | BinOp::LShr => Some(Extension::Zero),
            BinOp::SDiv | BinOp::SRem | BinOp::AShr => Some(Extension::Sign),
            _ => None,
        };
        let a = self.maybe_extended(lhs, needed);
        let width = width(self.f.type_of(lhs));
        let needed = match op {
            // The instruction reads only five bits of the amount.
            _ if op.is_shift() => (width < 5).then_some(Extension::Zero),
            _ if self.cx.as_i64(rhs).is_none() => needed,
            // A constant takes the form that keeps the result extended.
            BinOp::And if !a.upper.is(Extension::Zero, width) && !a.upper.is(Extension::Sign, width) => {
                Some(Extension::Zero)
            }
            BinOp::Or | BinOp::Xor if a.upper.is(Extension::Zero, width) => Some(Extension::Zero),
            BinOp::Add | BinOp::Mul if flags.contains(Flags::NUW) && a.upper.is(Extension::Zero, width) => {
                Some(Extension::Zero)
            }
            _ => needed,
        };
        (a, self.maybe_extended(rhs, needed))
    }

    /// The operations with a constant that need less than their own instruction.
    fn with_number(
        &mut self,
        op: BinOp,
        flags: Flags,
        width: u32,
        lhs: Value,
        a: Selected,
        number: i64,
    ) -> Option<Selected> {
        let wide = width > 32;
        match op {
            BinOp::And if number >= 0 && a.upper.despite_poison().unsigned() <= number.trailing_ones() => Some(a),
            BinOp::Xor if width == 1 && number & 1 == 1 && a.upper.is(Extension::Zero, 1) => {
                Some(Selected::new(self.not(a.value, self.f.has_one_use(lhs)), UpperBits::BOOLEAN))
            }
            BinOp::SDiv if flags.contains(Flags::EXACT) && number > 0 && number.count_ones() == 1 => {
                let amount = self.number(number.trailing_zeros().into(), wide);
                let value = self.pure(opcode::SHR_S.at(wide), &[a.value, amount]);
                Some(Selected::new(value, a.upper))
            }
            _ => None,
        }
    }

    /// Looks through a mask that the shift or rotation applies anyway.
    pub(super) fn shift_amount(&mut self, amount: Val) -> Val {
        let wide = self.is_wide(amount);
        let bits = if wide { 6 } else { 5 };
        let unmasked = |this: &Self, value: Val| match *this.operands_if(value, opcode::AND.at(this.is_wide(value)))? {
            [inner, mask] if this.as_number(mask)?.trailing_ones() >= bits => Some(inner),
            _ => None,
        };
        let narrow =
            self.operands_if(amount, opcode::I64_EXTEND_I32_U).and_then(|operands| unmasked(self, operands[0]));
        match narrow {
            Some(narrow) => self.shared(opcode::I64_EXTEND_I32_U, &[narrow]),
            None => unmasked(self, amount).unwrap_or(amount),
        }
    }

    /// Any cast between integers and pointers.
    pub(super) fn select_resize(&mut self, signed: bool, flags: Flags, source: Value, ty: Type) -> Selected {
        let (from, to) = (width(self.f.type_of(source)), width(ty));
        let wide = to > 32;
        let selected = self.get(source);
        if to <= from {
            let mut upper = selected.upper.within(wide);
            for (flag, extension) in [(Flags::NUW, Extension::Zero), (Flags::NSW, Extension::Sign)] {
                if flags.contains(flag) && selected.upper.is(extension, from) {
                    upper = upper.promised(extension, to);
                }
            }
            let value = self.in_register(selected.value, wide, Extension::Zero);
            return if from == 32 && to == 32 { selected } else { Selected::new(value, upper) };
        }
        let extension =
            if flags.contains(Flags::NNEG) { self.cheaper_extension(&[source]) } else { Extension::signed_if(signed) };
        let extended = self.extended(source, extension);
        let mut upper = extended.upper;
        if from == 32 && !self.is_wide(extended.value) {
            let bits = if extension == Extension::Zero { upper.unsigned() } else { upper.signed() };
            upper = UpperBits::extended(extension, bits.min(32)).given(upper);
        }
        if flags.contains(Flags::NNEG) {
            upper = upper.promised(Extension::Zero, from - 1);
        }
        Selected::new(self.in_register(extended.value, wide, extension), upper)
    }

    /// Moves an integer into an `i32` or an `i64`.
    pub(super) fn in_register(&mut self, value: Val, wide: bool, extension: Extension) -> Val {
        if self.is_wide(value) == wide {
            return value;
        }
        if let Some(number) = self.as_number(value) {
            return self.number(extension.apply(number, 32), wide);
        }
        if wide {
            let opcode = if extension == Extension::Zero { opcode::I64_EXTEND_I32_U } else { opcode::I64_EXTEND_I32_S };
            return self.pure(opcode, &[value]);
        }
        match self.operands_if(value, opcode::I64_EXTEND_I32_U).or(self.operands_if(value, opcode::I64_EXTEND_I32_S)) {
            Some(operands) => operands[0],
            None => self.pure(opcode::I32_WRAP_I64, &[value]),
        }
    }
}

fn binary_opcode(op: BinOp) -> opcode::Pair {
    match op {
        BinOp::Add => opcode::ADD,
        BinOp::Sub => opcode::SUB,
        BinOp::Mul => opcode::MUL,
        BinOp::UDiv => opcode::DIV_U,
        BinOp::SDiv => opcode::DIV_S,
        BinOp::URem => opcode::REM_U,
        BinOp::SRem => opcode::REM_S,
        BinOp::Shl => opcode::SHL,
        BinOp::LShr => opcode::SHR_U,
        BinOp::AShr => opcode::SHR_S,
        BinOp::And => opcode::AND,
        BinOp::Or => opcode::OR,
        BinOp::Xor => opcode::XOR,
        BinOp::FAdd | BinOp::FSub | BinOp::FMul | BinOp::FDiv | BinOp::FRem => unreachable!("not an integer operation"),
    }
}

/// What the instruction leaves in the upper bits, whatever its flags say. `number` is the second operand, if constant.
fn upper_bits(op: BinOp, a: UpperBits, b: UpperBits, number: Option<i64>, wide: bool) -> UpperBits {
    let register = if wide { 64 } else { 32 };
    let amount = number.map(|number| number as u32 % register);
    let (unsigned, signed) = (a.unsigned().max(b.unsigned()), a.signed().max(b.signed()));
    match (op, amount) {
        (BinOp::Add, _) => UpperBits::new(unsigned + 1, signed + 1),
        (BinOp::Sub, _) => UpperBits::new(64, signed + 1),
        (BinOp::Mul, _) => UpperBits::new(a.unsigned() + b.unsigned(), a.signed() + b.signed()),
        (BinOp::And, _) => UpperBits::new(a.unsigned().min(b.unsigned()), signed),
        (BinOp::Or | BinOp::Xor, _) => UpperBits::new(unsigned, signed),
        (BinOp::Shl, Some(amount)) => UpperBits::new(a.unsigned() + amount, a.signed() + amount),
        (BinOp::LShr, Some(amount)) => UpperBits::new(a.unsigned().min(register).saturating_sub(amount), 64),
        (BinOp::AShr, Some(amount)) => UpperBits::new(a.unsigned(), a.signed().min(register).saturating_sub(amount)),
        (BinOp::LShr | BinOp::UDiv, _) => UpperBits::new(a.unsigned(), 64),
        (BinOp::URem, _) => UpperBits::new(a.unsigned().min(b.unsigned()), 64),
        // A quotient that does not fit the width of its dividend is one more bit wide.
        (BinOp::SDiv, _) if number.is_none_or(|divisor| divisor == -1) => UpperBits::new(64, a.signed() + 1),
        (BinOp::AShr | BinOp::SDiv | BinOp::SRem, _) => UpperBits::new(64, a.signed()),
        _ => UpperBits::UNKNOWN,
    }
}
