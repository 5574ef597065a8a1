//! Loads that go straight into a vector and stores that come straight from one, in place of the SIMD instructions
//! that would move the scalar.

use cranelift_entity::EntityRef;
use llathe_ir::{CastOp, Inst, Op as IrOp, Value};

use super::memory::MemOperand;
use super::{Selected, Selector};
use crate::ValType;
use crate::code::{Op, opcode};
use crate::legalize::{extending_load, extracted_bytes, replaced_bytes, splatting_load};
use crate::ssa::{Kind, Val};

/// How many instructions a load may be delayed by.
const MAX_DELAY: usize = 96;

impl Selector<'_> {
    /// Selects a load whose only use is a splat, or a splat and then an extension. Those get their result here.
    pub(super) fn select_vector_load(&mut self, load: Inst, memory: MemOperand) -> Option<Selected> {
        let f = self.f;
        let only_user = |inst: Inst| {
            let user = f.users(inst).next().filter(|_| f.has_one_use(inst))?;
            if let IrOp::Target { opcode, .. } = f.op(user) { Some((user, opcode)) } else { None }
        };
        let (splat, opcode) = only_user(load)?;
        let (opcode, bytes) = splatting_load(opcode)?;
        let extension = only_user(splat).and_then(|(user, opcode)| Some((user, extending_load(opcode)?)));
        let (last, opcode) = extension.filter(|_| bytes == 8).unwrap_or((splat, opcode));
        let (base, op) = self.access(opcode, memory, 0, bytes);
        let kind = if memory.volatile { Kind::Write } else { Kind::Read };
        let vector = Selected::plain(self.emit(kind, op, Some(ValType::V128), &[base]));
        (self.results[splat.index()], self.results[last.index()]) = (vector, vector);
        Some(vector)
    }

    /// Selects an instruction that replaces a lane with what a load has read for it alone. The load goes unused.
    pub(super) fn select_lane_load(&mut self, replace: Inst) -> Option<Selected> {
        let f = self.f;
        let (IrOp::Target { opcode, immediate: lane }, &[vector, scalar]) = (f.op(replace), f.operands(replace)) else {
            return None;
        };
        let (bytes, load) = (replaced_bytes(opcode)?, scalar.as_inst().filter(|&load| f.has_one_use(load))?);
        let IrOp::Load(access) = f.op(load) else { return None };
        if !access.is_plain() || self.bytes_of(scalar) != Some(bytes) || !self.can_delay(load, replace) {
            return None;
        }
        let memory = self.mem_operand(f.operand(load, 0), access.align, false);
        let loaded = if lane == 0 && bytes >= 4 && self.cx.is_zero(vector) {
            let (base, op) = self.access(opcode::V128_LOAD32_ZERO + u8::from(bytes == 8), memory, 0, bytes);
            self.emit(Kind::Read, op, Some(ValType::V128), &[base])
        } else {
            let (operands, op) = self.lane_access(opcode::V128_LOAD8_LANE, memory, vector, lane, bytes);
            self.emit(Kind::Read, op, Some(ValType::V128), &operands)
        };
        Some(Selected::plain(loaded))
    }

    /// Selects a store of a lane, or of its low bytes, that is read for nothing else.
    pub(super) fn select_lane_store(&mut self, stored: Value, memory: MemOperand) -> Option<Val> {
        let f = self.f;
        let read = f.match_cast(stored, CastOp::Trunc).unwrap_or(stored);
        let (IrOp::Target { opcode, immediate }, &[vector]) = f.def(read)? else { return None };
        let (lane_bytes, bytes) = (extracted_bytes(opcode)?, self.bytes_of(stored)?);
        if bytes > lane_bytes || !f.has_one_use(stored) || !f.has_one_use(read) {
            return None;
        }
        let lane = immediate * lane_bytes / bytes;
        let (operands, op) = self.lane_access(opcode::V128_STORE8_LANE, memory, vector, lane, bytes);
        Some(self.emit(Kind::Write, op, None, &operands))
    }

    /// The operands and the instruction for an access to one lane. `narrowest` is the opcode for lanes of one byte.
    fn lane_access(
        &mut self,
        narrowest: u8,
        memory: MemOperand,
        vector: Value,
        index: u32,
        bytes: u32,
    ) -> ([Val; 2], Op) {
        let (base, mut op) = self.access(narrowest + bytes.ilog2() as u8, memory, 0, bytes);
        if let Op::Access { lane, .. } = &mut op {
            *lane = index as u8;
        }
        ([base, self.get(vector).value], op)
    }

    /// The bytes of a scalar that fills a lane of some size.
    fn bytes_of(&self, scalar: Value) -> Option<u32> {
        let ty = self.f.type_of(scalar);
        let bits = ty.int_width().unwrap_or_else(|| 8 * super::memory::size_of(super::value_type(ty)));
        matches!(bits, 8 | 16 | 32 | 64).then_some(bits / 8)
    }

    /// Whether `later` soon follows the load in its block, with nothing between them that may write.
    fn can_delay(&self, load: Inst, later: Inst) -> bool {
        let mut following = std::iter::successors(Some(load), |&inst| self.f.next_inst(inst)).take(MAX_DELAY);
        following.find(|&inst| inst == later || matches!(self.f.op(inst), IrOp::Store(_) | IrOp::Call(_)))
            == Some(later)
    }
}
