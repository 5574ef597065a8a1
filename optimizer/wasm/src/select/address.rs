//! Address arithmetic, kept in a form that a load or store can finish.
//!
//! The offset of an access is added without wrapping, so only the terms that are known not to wrap go there.

use llathe_ir::{BinOp, Flags, Inst, Op as IrOp, Type, Value};

use super::{Extension, Selected, Selector, UpperBits};
use crate::ValType::I32;
use crate::code::{Op, SymbolId, opcode};
use crate::ssa::{Kind, Val};

/// How many users of a value are looked at.
const MOST_USERS: usize = 16;

/// `base + symbol + offset`, which does not wrap.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub base: Val,
    pub offset: u32,
    pub symbol: Option<SymbolId>,
}

impl Address {
    pub fn plain(base: Val) -> Self {
        Self { base, offset: 0, symbol: None }
    }

    /// Adds a number that is known not to make the address wrap. The result fits the addend of a relocation.
    pub fn plus(self, more: i64) -> Option<Self> {
        let offset = i32::try_from(i64::from(self.offset).checked_add(more)?).ok()?;
        Some(Self { offset: offset.try_into().ok()?, ..self })
    }
}

impl Selector<'_> {
    /// The `i32` that an address stands for.
    pub(super) fn at_address(&mut self, address: Address) -> Selected {
        let value = match address.symbol {
            Some(symbol) => {
                let start = self.constant(Op::Address(symbol, address.offset as i32), I32);
                self.shared(opcode::ADD.0, &[address.base, start])
            }
            None => self.add_number(address.base, address.offset.into()),
        };
        Selected { value, upper: UpperBits::UNKNOWN, address }
    }

    /// A wrapping sum, in the fewest bytes.
    pub(super) fn add_number(&mut self, value: Val, number: i64) -> Val {
        let wide = self.is_wide(value);
        match self.out.inst(value).op {
            _ if number == 0 => value,
            Op::I32(first) => self.number(i64::from(first).wrapping_add(number), false),
            Op::Address(symbol, addend) => self.constant(Op::Address(symbol, addend.wrapping_add(number as i32)), I32),
            _ if self.frame.pointer == Some(value) => {
                let offset = self.number(number, false);
                self.out.share(Kind::Cheap, Op::Plain(opcode::ADD.0), I32, &[value, offset])
            }
            _ => {
                // These are the first numbers that take a byte more than their negations.
                let subtracts = matches!(number, 0x40 | 0x2000 | 0x10_0000);
                let number = self.number(if subtracts { -number } else { number }, wide);
                self.pure(if subtracts { opcode::SUB } else { opcode::ADD }.at(wide), &[value, number])
            }
        }
    }

    /// Whether the value is a place in the frame or in a variable, from which no valid access wraps around.
    fn is_fixed_base(&self, base: Val) -> bool {
        self.frame.pointer == Some(base) || matches!(self.out.inst(base).op, Op::Address(_, 0))
    }

    pub(super) fn select_gep(&mut self, source: Type, flags: Flags, operands: &[Value]) -> Selected {
        let Some(offset) = self.cx.gep_offset(Type::PTR, source, &operands[1..]) else {
            return self.fail(Type::PTR, "the offset of this `getelementptr` has no fixed size");
        };
        let mut pointer = self.get(operands[0]);
        let mut constant = offset.constant;
        let mut no_wrap = flags.contains(Flags::NUW) && constant >= 0;
        if offset.scaled.is_empty() {
            no_wrap |= flags.contains(Flags::NUSW) && constant >= 0 || self.is_fixed_base(pointer.address.base);
        } else {
            // Nothing in an object lies before its start.
            no_wrap |= flags.contains(Flags::INBOUNDS)
                && constant == 0
                && offset.scaled.len() == 1
                && self.starts_object(operands[0]);
            let mut sum = None;
            for &(index, scale) in &offset.scaled {
                let term = self.scaled_index(
                    index,
                    scale as u32,
                    (no_wrap && flags.contains(Flags::NUW)).then_some(&mut constant),
                );
                sum = Some(sum.map_or(term, |sum| self.shared(opcode::ADD.0, &[sum, term])));
            }
            pointer = self.add_variable(operands[0], pointer, sum.expect("there is a variable index"), no_wrap);
            no_wrap |= flags.contains(Flags::NUSW) && constant >= 0 && self.constants_come_last(&operands[1..]);
        }
        match pointer.address.plus(constant) {
            _ if constant == 0 => pointer,
            Some(address) if no_wrap => self.at_address(address),
            _ => Selected::plain(self.add_number(pointer.value, constant)),
        }
    }

    /// Selects `p[i + C]` as an offset from `p[i]`, if the block has accessed that. Both lie in one object, so the
    /// offset does not wrap, whatever the flags say.
    pub(super) fn select_neighbour(&mut self, gep: Inst, source: Type) -> Option<Selected> {
        let (f, operands) = (self.f, self.f.body().operands(gep));
        let index = *operands[1..].iter().find(|index| !index.is_const())?;
        let (start, by) = f.match_binary(index, BinOp::Add).filter(|_| f.type_of(index) == Type::I32)?;
        let [(_, scale)] = self.cx.gep_offset(Type::PTR, source, &operands[1..])?.scaled[..] else { return None };
        let bytes =
            self.cx.as_i64(by).filter(|&by| by > 0 && !start.is_const())?.checked_mul(scale.try_into().ok()?)?;
        let is_sibling = |&gep: &Inst| {
            let same = operands.iter().map(|&operand| if operand == index { start } else { operand });
            f.op(gep) == IrOp::Gep(source) && f.operands(gep).iter().copied().eq(same)
        };
        let sibling = f.users(start).take(MOST_USERS).find(is_sibling)?;
        let has_accessed = |site: llathe_ir::Use| {
            let is_access = match f.op(site.user) {
                IrOp::Load(access) => access.is_plain(),
                IrOp::Store(access) => access.is_plain() && site.index == 1,
                _ => false,
            };
            is_access && f.block_of(site.user) == f.block_of(gep) && f.comes_before(site.user, gep)
        };
        f.uses(sibling).take(MOST_USERS).any(has_accessed).then_some(())?;
        let address = self.get(sibling.into()).address.plus(bytes)?;
        Some(self.at_address(address))
    }

    fn starts_object(&self, pointer: Value) -> bool {
        let is_variable = pointer.as_global().is_some_and(|id| self.cx.global(id).definitive_initializer().is_some());
        is_variable || matches!(self.f.def(pointer), Some((llathe_ir::Op::Alloca { .. }, _)))
    }

    /// Whether the sum of the variable terms is an address that the `getelementptr` itself passes through.
    fn constants_come_last(&self, indices: &[Value]) -> bool {
        let last_variable = indices.iter().rposition(|&index| self.cx.as_i64(index).is_none()).unwrap_or(0);
        indices[..last_variable].iter().all(|&index| self.cx.as_i64(index).is_none_or(|number| number == 0))
    }

    /// `index * scale`. If `constant` is given, nothing wraps, and it takes over the constant part of the index.
    fn scaled_index(&mut self, index: Value, scale: u32, constant: Option<&mut i64>) -> Val {
        let selected = self.select_resize(true, Flags::empty(), index, Type::I32);
        let mut value = selected.value;
        if let Some(constant) = constant
            && let Address { base, offset: offset @ 1.., symbol: None } = selected.address
            && let Ok(total) = i32::try_from(i128::from(*constant) + i128::from(offset) * i128::from(scale))
        {
            (value, *constant) = (base, total.into());
        }
        let (opcode, by) = match scale {
            1 => return value,
            _ if scale.is_power_of_two() => (opcode::SHL, scale.trailing_zeros()),
            _ => (opcode::MUL, scale),
        };
        let by = self.number(by.into(), false);
        self.shared(opcode.0, &[value, by])
    }

    /// `pointer + variable`. If that does not wrap, the constant part of the pointer can stay outside the sum.
    fn add_variable(&mut self, operand: Value, pointer: Selected, variable: Val, no_wrap: bool) -> Selected {
        let Address { base, offset, symbol } = pointer.address;
        if no_wrap
            && let Op::Address(start, 0) = self.out.inst(base).op
            && symbol.is_none()
            && !self.module.is_position_independent
        {
            return self.at_address(Address { base: variable, offset, symbol: Some(start) });
        }
        if no_wrap && (self.is_fixed_base(base) || self.f.has_one_use(operand) || self.is_only_indexed(operand)) {
            let base = self.shared(opcode::ADD.0, &[base, variable]);
            return self.at_address(Address { base, offset, symbol });
        }
        let negated =
            self.operands_if(variable, opcode::SUB.0).filter(|operands| self.as_number(operands[0]) == Some(0));
        Selected::plain(match negated {
            Some(&[_, positive]) => self.shared(opcode::SUB.0, &[pointer.value, positive]),
            _ => self.shared(opcode::ADD.0, &[pointer.value, variable]),
        })
    }

    /// Whether nothing needs the pointer itself, if every address made from it keeps its constant part outside.
    fn is_only_indexed(&self, pointer: Value) -> bool {
        self.f.users(pointer).enumerate().all(|(index, user)| {
            index < MOST_USERS
                && matches!(self.f.op(user), llathe_ir::Op::Gep(_))
                && self.f.flags(user).contains(Flags::NUW)
        })
    }

    /// The length of a block of memory, or another count, as an `i32`.
    pub(super) fn count(&mut self, value: Value) -> Val {
        let selected = self.extended(value, Extension::Zero);
        self.in_register(selected.value, false, Extension::Zero)
    }
}
