//! `memcpy`, `memmove` and `memset`: a few loads and stores if the length is small, else one bulk instruction.

use llathe_ir::{Align, AttrKind, Call, Function, Intrinsic, Module};
use llathe_passes::forbids_builtin;
use smallvec::SmallVec;

use super::{Extension, Selector};
use crate::ValType;
use crate::code::{Op, opcode};
use crate::runtime::Libcall;
use crate::ssa::{Kind, Val};

/// Engines call a routine for a bulk instruction, which takes about as long as this many loads and stores.
const MOST_PIECES: usize = 8;
/// More pieces than this are clearly larger than the instruction.
const MOST_PIECES_FOR_SIZE: usize = 2;

fn piece_type(bytes: u32) -> ValType {
    match bytes {
        16 => ValType::V128,
        8 => ValType::I64,
        _ => ValType::I32,
    }
}

/// Whether the functions that are marked for size make so many copies of unknown length that the helper costs them
/// little: a call of it is shorter than the instruction with its guard.
pub(crate) fn copies_often(module: &Module) -> bool {
    const ENOUGH: usize = 10;
    let is_unknown = |call: &Call| call.intrinsic().is_some_and(Intrinsic::is_transfer) && !call.args[2].is_const();
    let count = |f: Function<'_>| f.insts().filter_map(|inst| f.call(inst)).filter(is_unknown).count();
    module.definitions().filter(|&f| f.is_for_size()).map(count).sum::<usize>() >= ENOUGH
}

impl Selector<'_> {
    pub(super) fn select_bulk(&mut self, intrinsic: Intrinsic, call: Call) {
        let length = self.cx.as_u64(call.args[2]);
        match length.and_then(|length| self.pieces(length, call.is_volatile())) {
            Some(pieces) if intrinsic.is_fill() => self.fill_pieces(call, &pieces),
            Some(pieces) => self.copy_pieces(call, &pieces, intrinsic == Intrinsic::MemMove),
            None => {
                let operands = [self.get(call.args[0]).value, self.get(call.args[1]).value, self.count(call.args[2])];
                self.bulk_instruction(intrinsic, operands, length.is_some());
            }
        }
    }

    fn bulk_instruction(&mut self, intrinsic: Intrinsic, operands: [Val; 3], is_nonempty: bool) {
        let (opcode, routine) = match intrinsic {
            Intrinsic::MemMove => (opcode::MEMORY_COPY, intrinsic),
            _ if intrinsic.is_fill() => (opcode::MEMORY_FILL, Intrinsic::MemSet),
            _ => (opcode::MEMORY_COPY, Intrinsic::MemCpy),
        };
        if !self.module.features.has(opcode) {
            let is_inline = matches!(intrinsic, Intrinsic::MemCpyInline | Intrinsic::MemSetInline);
            let is_private = is_inline || self.may_implement(Libcall::Memory(routine).name());
            let call = if is_private { Libcall::PrivateMemory(routine) } else { Libcall::Memory(routine) };
            self.call_external(self.cx.symbol(call.name()), &operands, &[ValType::I32]);
        } else if is_nonempty {
            self.emit(Kind::Write, Op::Plain(opcode), None, &operands);
        } else if opcode == opcode::MEMORY_COPY && self.copies_by_helper() {
            self.call_external(self.cx.symbol(Libcall::ShortCopy.name()), &operands, &[]);
        } else {
            // The instruction traps on a pointer out of bounds even if the length is zero.
            self.emit(Kind::Guarded, Op::Plain(opcode), None, &[operands[2], operands[0], operands[1], operands[2]]);
        }
    }

    /// Whether a copy of unknown length goes through the helper, which is quicker for a short one but adds to a module.
    fn copies_by_helper(&self) -> bool {
        !self.f.has_attr(AttrKind::OptNone)
            && (self.module.copies_often || !self.f.is_for_size())
            && self.cx.global_name(self.f.id) != Libcall::ShortCopy.name()
    }

    /// Whether the function may be, or be called by, the library's function `name`, and so must not call that.
    fn may_implement(&self, name: &str) -> bool {
        let (cx, attrs) = (self.cx, self.cx.function_attrs(self.cx.global_attrs(self.f.id)));
        forbids_builtin(cx, attrs, name.as_bytes()) || cx.global_name(self.f.id) == name
    }

    /// The offset and size of each access, if there are few. The last may overlap the one before.
    fn pieces(&self, length: u64, volatile: bool) -> Option<SmallVec<[(u32, u32); MOST_PIECES]>> {
        let length = u32::try_from(length).ok()?;
        let widest = if self.module.features.simd128() { 16 } else { 8 };
        let for_size = self.f.is_for_size();
        let mut pieces = SmallVec::new();
        let mut done = 0;
        while done < length {
            if pieces.len() == if for_size { MOST_PIECES_FOR_SIZE } else { MOST_PIECES } {
                return None;
            }
            let left = length - done;
            let covering = left.min(widest).next_power_of_two();
            let size = if covering <= left || done > 0 && !volatile { covering } else { covering / 2 };
            pieces.push((done.min(length - size), size));
            done += size;
        }
        Some(pieces)
    }

    fn argument_operand(&mut self, call: Call, index: usize) -> super::memory::MemOperand {
        let align = call.arg_attrs(index).into_iter().find_map(|set| self.cx.align_attr(set)).unwrap_or(Align::ONE);
        self.mem_operand(call.args[index], align, call.is_volatile())
    }

    fn copy_pieces(&mut self, call: Call, pieces: &[(u32, u32)], may_overlap: bool) {
        let (to, from) = (self.argument_operand(call, 0), self.argument_operand(call, 1));
        for batch in pieces.chunks(if may_overlap { MOST_PIECES } else { 1 }) {
            let load = |&(offset, size): &(u32, u32)| self.load(from, offset, size, piece_type(size), Extension::Zero);
            let values: SmallVec<[Val; MOST_PIECES]> = batch.iter().map(load).collect();
            // In this order each value can wait on the stack.
            for (&(offset, size), &value) in batch.iter().zip(&values).rev() {
                self.store(to, offset, size, value);
            }
        }
    }

    fn fill_pieces(&mut self, call: Call, pieces: &[(u32, u32)]) {
        /// Multiplying by this repeats a byte.
        const ONES: i64 = 0x0101_0101_0101_0101;
        let to = self.argument_operand(call, 0);
        let byte = self.extended(call.args[1], Extension::Zero).value;
        for &(offset, size) in pieces {
            let wide = size == 8;
            let value = match (self.as_number(byte), size) {
                (Some(byte), 16) => self.vector([byte as u8; 16]),
                (Some(byte), _) => self.number(Extension::Sign.apply(byte.wrapping_mul(ONES), 8 * size), wide),
                (None, 16) => self.splat(byte, 0),
                (None, 1) => byte,
                (None, _) => {
                    let byte = if wide { self.shared(opcode::I64_EXTEND_I32_U, &[byte]) } else { byte };
                    let ones = self.number(ONES, wide);
                    self.shared(opcode::MUL.at(wide), &[byte, ones])
                }
            };
            self.store(to, offset, size, value);
        }
    }
}
