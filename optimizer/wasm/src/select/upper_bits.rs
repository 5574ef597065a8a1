//! What the bits of a register hold above a narrow integer, and extending one only where that is needed.

use llathe_ir::{AttrKind, AttrSet, BinOp, CastOp, Context, Inst, Op as IrOp, Value};

use super::{Selected, Selector, width};
use crate::ValType;
use crate::code::Op;
use crate::code::opcode::{self, simd};
use crate::ssa::{Kind, Val};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extension {
    Zero,
    Sign,
}

impl Extension {
    pub fn signed_if(signed: bool) -> Self {
        if signed { Self::Sign } else { Self::Zero }
    }

    /// What `zeroext` or `signext` in one of the sets promises.
    pub fn stated(cx: &Context, sets: &[AttrSet]) -> Option<Self> {
        let has = |kind| sets.iter().any(|&set| cx.has_attr(set, kind));
        has(AttrKind::ZeroExt).then_some(Self::Zero).or_else(|| has(AttrKind::SignExt).then_some(Self::Sign))
    }

    /// The low `width` bits of `number`, extended.
    pub fn apply(self, number: i64, width: u32) -> i64 {
        let moved = number << (64 - width);
        if self == Self::Sign { moved >> (64 - width) } else { (moved as u64 >> (64 - width)) as i64 }
    }
}

/// How many low bits of a register determine the rest. A count as large as the register says nothing.
#[derive(Clone, Copy)]
pub(super) struct UpperBits {
    /// The bits above this many are zero.
    unsigned: u8,
    /// The bits above this many are copies of the last of them.
    signed: u8,
    /// Whether this holds even if the value is poison.
    certain: bool,
}

impl UpperBits {
    pub const UNKNOWN: Self = Self { unsigned: 64, signed: 64, certain: true };
    pub const BOOLEAN: Self = Self { unsigned: 1, signed: 2, certain: true };

    pub fn new(unsigned: u32, signed: u32) -> Self {
        Self { unsigned: unsigned.min(64) as u8, signed: signed.min(unsigned + 1).clamp(1, 64) as u8, certain: true }
    }

    pub fn extended(extension: Extension, width: u32) -> Self {
        if extension == Extension::Zero { Self::new(width, 64) } else { Self::new(64, width) }
    }

    pub fn of_number(number: i64) -> Self {
        Self::new(64 - number.leading_zeros(), 65 - (number ^ number >> 63).leading_zeros())
    }

    pub fn unsigned(self) -> u32 {
        self.unsigned.into()
    }

    pub fn signed(self) -> u32 {
        self.signed.into()
    }

    pub fn is(self, extension: Extension, width: u32) -> bool {
        let bits = if extension == Extension::Zero { self.unsigned() } else { self.signed() };
        bits <= width || width == 32 || width == 64
    }

    /// Marks this as following from what is known of `other`.
    pub fn given(self, other: Self) -> Self {
        Self { certain: self.certain && other.certain, ..self }
    }

    /// Adds an extension that holds unless the value is poison.
    pub fn promised(self, extension: Extension, width: u32) -> Self {
        if self.is(extension, width) {
            return self;
        }
        let promise = Self::extended(extension, width);
        Self { unsigned: self.unsigned.min(promise.unsigned), signed: self.signed.min(promise.signed), certain: false }
    }

    pub fn despite_poison(self) -> Self {
        if self.certain { self } else { Self::UNKNOWN }
    }

    /// What holds of a value that is one or the other.
    pub fn either(self, other: Self) -> Self {
        Self::new(self.unsigned().max(other.unsigned()), self.signed().max(other.signed())).given(self).given(other)
    }

    /// What is left of this in an `i32`, where a count of 32 says nothing and may not be built on.
    pub fn within(self, wide: bool) -> Self {
        let limit = |bits: u8| if wide || bits < 32 { bits } else { 64 };
        Self { unsigned: limit(self.unsigned), signed: limit(self.signed), ..self }
    }
}

/// How many users are asked which extension they want.
const VOTERS: usize = 8;

impl Selector<'_> {
    /// An integer or pointer with its upper bits extended.
    pub(super) fn extended(&mut self, value: Value, extension: Extension) -> Selected {
        let width = width(self.f.type_of(value));
        if let Some(number) = self.cx.as_i64(value) {
            return self.select_number(extension.apply(number, width), width > 32);
        }
        let selected = self.get(value);
        if selected.upper.is(extension, width) {
            return selected;
        }
        Selected::new(self.extend(selected, width, extension), UpperBits::extended(extension, width))
    }

    /// An operand of any type, extended if it is an integer and that is asked for.
    pub(super) fn maybe_extended(&mut self, value: Value, extension: Option<Extension>) -> Selected {
        match extension {
            Some(extension) if self.f.type_of(value).is_int() => self.extended(value, extension),
            _ => self.get(value),
        }
    }

    /// Extends the low `width` bits within their register.
    pub(super) fn extend(&mut self, selected: Selected, width: u32, extension: Extension) -> Val {
        let (value, wide) = (selected.value, self.is_wide(selected.value));
        if extension == Extension::Zero {
            let mask = self.number(Extension::Zero.apply(-1, width), wide);
            return self.shared(opcode::AND.at(wide), &[value, mask]);
        }
        if let Op::Lane(found, lane) = self.out.inst(value).op
            && let Some(signed) = simd::EXTRACT_S.at(width).filter(|_| found == simd::EXTRACT.of(width))
        {
            let vector = self.out.operands(value)[0];
            return self.out.share(Kind::Pure, Op::Lane(signed, lane), ValType::I32, &[vector]);
        }
        let single = if wide { opcode::I64_EXTEND_S } else { opcode::I32_EXTEND_S }.at(width);
        if let Some(single) = single.filter(|&single| self.module.features.has(single)) {
            return self.shared(single, &[value]);
        }
        if width == 1 && selected.upper.is(Extension::Zero, 1) {
            let zero = self.number(0, wide);
            return self.shared(opcode::SUB.at(wide), &[zero, value]);
        }
        let distance = self.number(i64::from(if wide { 64 } else { 32 } - width), wide);
        let raised = self.shared(opcode::SHL.at(wide), &[value, distance]);
        self.shared(opcode::SHR_S.at(wide), &[raised, distance])
    }

    /// The extension that the operands need least work for. A constant suits either.
    pub(super) fn cheaper_extension(&mut self, operands: &[Value]) -> Extension {
        let width = width(self.f.type_of(operands[0]));
        let (mut zero, mut sign) = (0, 0);
        for &operand in operands.iter().filter(|operand| !operand.is_const()) {
            let upper = self.get(operand).upper;
            // The bytes of a mask, and of one or two instructions that copy the sign.
            zero += if upper.is(Extension::Zero, width) { 0 } else { 4 };
            sign += if upper.is(Extension::Sign, width) {
                0
            } else if matches!(width, 8 | 16) {
                1
            } else {
                6
            };
        }
        Extension::signed_if(sign < zero)
    }

    /// The extension that most users of a narrow value want, if any wants one.
    pub(super) fn wanted_extension(&self, inst: Inst) -> Option<Extension> {
        let (mut zero, mut sign, mut either) = (0, 0, false);
        for site in self.f.uses(inst).take(VOTERS) {
            let wanted = match self.f.op(site.user) {
                IrOp::Cast(CastOp::SExt | CastOp::SiToFp) | IrOp::Gep(_) => Some(Extension::Sign),
                IrOp::Binary(BinOp::SDiv | BinOp::SRem | BinOp::AShr) => Some(Extension::Sign),
                IrOp::ICmp(predicate) if predicate.is_signed() => Some(Extension::Sign),
                IrOp::Cast(CastOp::ZExt | CastOp::UiToFp | CastOp::IntToPtr) => Some(Extension::Zero),
                IrOp::Binary(BinOp::UDiv | BinOp::URem | BinOp::LShr) => Some(Extension::Zero),
                IrOp::Call(_) if site.index > 0 => {
                    self.f.call(site.user).and_then(|call| Extension::stated(self.cx, &call.arg_attrs(site.index - 1)))
                }
                IrOp::Ret => self.result_extension(),
                IrOp::ICmp(_) | IrOp::Switch | IrOp::Phi => {
                    either = true;
                    None
                }
                _ => None,
            };
            zero += u32::from(wanted == Some(Extension::Zero));
            sign += u32::from(wanted == Some(Extension::Sign));
        }
        (zero + sign > 0 || either).then_some(Extension::signed_if(sign > zero))
    }
}
