//! Loads and stores, with the extensions and truncations that they absorb.

use llathe_ir::{Access, Align, BinOp, CastOp, Inst, Op as IrOp, Value};

use super::{Address, Extension, Selected, Selector, UpperBits, integer_type, width};
use crate::ValType;
use crate::code::{Op, opcode};
use crate::ssa::{Kind, Val};

/// Where an access goes, and what is known of that memory.
#[derive(Clone, Copy)]
pub(super) struct MemOperand {
    pub address: Address,
    pub align: Align,
    pub volatile: bool,
}

/// The bytes of a whole value.
pub(super) fn size_of(ty: ValType) -> u32 {
    match ty {
        ValType::I32 | ValType::F32 => 4,
        ValType::I64 | ValType::F64 => 8,
        ValType::V128 => 16,
        _ => unreachable!("a reference is never in memory"),
    }
}

/// The sizes and offsets of the accesses that make up one of `bytes` bytes, the largest first.
fn parts(bytes: u32) -> impl Iterator<Item = (u32, u32)> {
    [16, 8, 4, 2, 1].into_iter().filter(move |size| bytes & size != 0).map(move |size| (size, bytes & !(2 * size - 1)))
}

impl Selector<'_> {
    pub(super) fn mem_operand(&mut self, pointer: Value, align: Align, volatile: bool) -> MemOperand {
        MemOperand { address: self.get(pointer).address, align, volatile }
    }

    /// The base and the instruction for an access of `bytes` bytes at `offset` into `memory`.
    pub(super) fn access(&mut self, opcode: opcode::Opcode, memory: MemOperand, offset: u32, bytes: u32) -> (Val, Op) {
        let mut address = memory
            .address
            .plus(offset.into())
            .unwrap_or_else(|| Address { offset, ..Address::plain(self.at_address(memory.address).value) });
        if address.offset >= 0x80 && self.out.is_constant(address.base) {
            address = Address::plain(self.at_address(address).value);
        }
        let align_log2 = memory.align.at_offset(offset.into()).log2().min(bytes.trailing_zeros()) as u8;
        (address.base, Op::Access { opcode, align_log2, lane: 0, offset: address.offset, symbol: address.symbol })
    }

    /// Loads `bytes` bytes, a power of two, as a `ty`.
    pub(super) fn load(
        &mut self,
        memory: MemOperand,
        offset: u32,
        bytes: u32,
        ty: ValType,
        extension: Extension,
    ) -> Val {
        let narrow = match (ty, extension) {
            (ValType::I32, Extension::Sign) => opcode::I32_LOAD_S.at(8 * bytes),
            (ValType::I32, Extension::Zero) => opcode::I32_LOAD_U.at(8 * bytes),
            (ValType::I64, Extension::Sign) => opcode::I64_LOAD_S.at(8 * bytes),
            (ValType::I64, Extension::Zero) => opcode::I64_LOAD_U.at(8 * bytes),
            _ => None,
        };
        let opcode = narrow.unwrap_or(opcode::load_and_store(ty).0);
        let (base, op) = self.access(opcode, memory, offset, bytes);
        self.emit(if memory.volatile { Kind::Write } else { Kind::Read }, op, Some(ty), &[base])
    }

    pub(super) fn store_as_it_is(&mut self, memory: MemOperand, offset: u32, bytes: u32, value: Val) -> Val {
        let narrow = match self.type_of(value) {
            ValType::I32 => opcode::I32_STORE_LOW.at(8 * bytes),
            ValType::I64 => opcode::I64_STORE_LOW.at(8 * bytes),
            _ => None,
        };
        let opcode = narrow.unwrap_or(opcode::load_and_store(self.type_of(value)).1);
        let (base, op) = self.access(opcode, memory, offset, bytes);
        self.emit(Kind::Write, op, None, &[base, value])
    }

    pub(super) fn select_load(&mut self, inst: Inst, access: Access) -> Selected {
        let ty = self.f.result_type(inst);
        let memory = self.mem_operand(self.f.operand(inst, 0), access.align, !access.is_plain());
        if let Some(vector) = self.select_vector_load(inst, memory) {
            return vector;
        }
        if !ty.is_int() {
            let ty = ValType::of(ty);
            return Selected::plain(self.load(memory, 0, size_of(ty), ty, Extension::Zero));
        }
        let width = width(ty);
        let (bytes, wide, extension) = self.load_shape(inst, width, memory.volatile);
        let register = integer_type(wide);
        let mut value = None;
        for (size, offset) in parts(bytes) {
            let part = self.load(memory, offset, size, register, extension);
            value = Some(value.map_or(part, |low| {
                let distance = self.number((8 * offset).into(), wide);
                let high = self.pure(opcode::SHL.at(wide), &[part, distance]);
                self.pure(opcode::OR.at(wide), &[low, high])
            }));
        }
        // Stores fill the rest of their last byte with zeros.
        let upper = UpperBits::extended(extension, 8 * bytes).within(wide);
        let upper = if width.is_multiple_of(8) { upper } else { upper.promised(Extension::Zero, width) };
        Selected::new(value.expect("an integer has a byte"), upper)
    }

    /// How many bytes of an integer to load, whether into an `i64`, and how to extend them. If the register is not
    /// that of the integer's own width, its only user is a cast to that register.
    pub(super) fn load_shape(&self, inst: Inst, bits: u32, volatile: bool) -> (u32, bool, Extension) {
        let whole = (bits.div_ceil(8), bits > 32, Extension::Zero);
        if !matches!(bits, 8 | 16 | 32 | 64) {
            return whole;
        }
        if let Some(user) = self.f.users(inst).next().filter(|_| self.f.has_one_use(inst)) {
            let to = width(self.f.result_type(user));
            match self.f.op(user) {
                IrOp::Cast(cast @ (CastOp::ZExt | CastOp::SExt)) => {
                    return (bits / 8, to > 32, Extension::signed_if(cast == CastOp::SExt));
                }
                IrOp::Cast(CastOp::Trunc)
                    if !volatile && matches!(to, 8 | 16 | 32) && self.f.flags(user).is_empty() =>
                {
                    return (to / 8, false, self.wanted_extension(user).unwrap_or(Extension::Zero));
                }
                IrOp::Binary(BinOp::And) if !volatile => {
                    if let Some(mask @ (0xff | 0xffff | 0xffff_ffff)) = self.cx.as_u64(self.f.operand(user, 1)) {
                        return (mask.count_ones() / 8, bits > 32, Extension::Zero);
                    }
                }
                _ => {}
            }
        }
        if bits < 32 { (whole.0, false, self.wanted_extension(inst).unwrap_or(Extension::Zero)) } else { whole }
    }

    pub(super) fn select_store(&mut self, stored: Value, pointer: Value, access: Access) {
        if !access.volatile && self.cx.is_undef_or_poison(stored) {
            return;
        }
        let ty = self.f.type_of(stored);
        let memory = self.mem_operand(pointer, access.align, !access.is_plain());
        if self.select_lane_store(stored, memory).is_some() {
            return;
        }
        let bytes = ty.int_width().map_or(size_of(ValType::of(ty)), |width| width.div_ceil(8));
        let value = self.maybe_extended(stored, (!width(ty).is_multiple_of(8)).then_some(Extension::Zero)).value;
        let value = self.same_bits(value, self.f.has_one_use(stored));
        for (size, offset) in parts(bytes) {
            let mut part = value;
            if offset > 0 {
                let wide = self.is_wide(value);
                let distance = self.number((8 * offset).into(), wide);
                part = self.pure(opcode::SHR_U.at(wide), &[value, distance]);
            }
            self.store(memory, offset, size, part);
        }
    }

    /// A value that is cheaper to store and leaves the same bytes.
    fn same_bits(&mut self, value: Val, is_only_use: bool) -> Val {
        match self.out.inst(value).op {
            Op::F32(0) => self.number(0, false),
            Op::F64(0) => self.number(0, true),
            // Only integers have narrow stores, so the bits of a float stay an integer.
            Op::Plain(opcode::I32_WRAP_I64 | opcode::F32_REINTERPRET_I32 | opcode::F64_REINTERPRET_I64)
                if is_only_use =>
            {
                self.out.operands(value)[0]
            }
            _ => value,
        }
    }
}
