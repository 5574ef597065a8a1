//! Loads that go straight into a vector and stores that come straight from one, in place of the SIMD instructions
//! that would move the scalar.

use cranelift_entity::EntityRef;
use llathe_ir::{CastOp, Inst, Op as IrOp, Value};

use super::memory::MemOperand;
use super::{Selected, Selector};
use crate::ValType;
use crate::code::Op;
use crate::code::opcode::{Family, Opcode, simd};
use crate::ssa::{Kind, Val};
use crate::target_op::TargetOp;

/// How many instructions a load may be delayed by.
const MAX_DELAY: usize = 96;

/// The bytes of a lane, if the instruction is in one of these families.
fn lane_bytes(families: &[Family], opcode: Opcode) -> Option<u32> {
    families.iter().find_map(|family| family.width_of(opcode)).map(|bits| bits / 8)
}

/// The load of eight bytes that does the work of this instruction too, if it extends the low half of a register.
fn extending_load(opcode: Opcode) -> Option<Opcode> {
    let forms = [(simd::EXTEND_LOW_S, simd::LOAD_EXTEND_S), (simd::EXTEND_LOW_U, simd::LOAD_EXTEND_U)];
    forms.iter().find_map(|(extension, load)| load.at(extension.width_of(opcode)?))
}

impl Selector<'_> {
    /// Selects a load whose only use is a splat, or a splat and then an extension. Those get their result here.
    pub(super) fn select_vector_load(&mut self, load: Inst, memory: MemOperand) -> Option<Selected> {
        let f = self.f;
        let only_user = |inst: Inst| {
            let user = f.users(inst).next().filter(|_| f.has_one_use(inst))?;
            Some((user, TargetOp::instruction(f, user.into())?.0))
        };
        let (splat, opcode) = only_user(load)?;
        let bytes = lane_bytes(&[simd::SPLAT, simd::F_SPLAT], opcode)?;
        let extension = only_user(splat).and_then(|(user, opcode)| Some((user, extending_load(opcode)?)));
        let (last, opcode) = extension.filter(|_| bytes == 8).unwrap_or((splat, simd::LOAD_SPLAT.of(8 * bytes)));
        let (base, op) = self.access(opcode, memory, 0, bytes);
        let kind = if memory.volatile { Kind::Write } else { Kind::Read };
        let vector = Selected::plain(self.emit(kind, op, Some(ValType::V128), &[base]));
        (self.results[splat.index()], self.results[last.index()]) = (vector, vector);
        Some(vector)
    }

    /// Selects an instruction that replaces a lane with what a load has read for it alone. The load goes unused.
    pub(super) fn select_lane_load(&mut self, replace: Inst) -> Option<Selected> {
        let f = self.f;
        let (opcode, lane, &[vector, scalar]) = TargetOp::instruction(f, replace.into())? else {
            return None;
        };
        let bytes = lane_bytes(&[simd::REPLACE, simd::F_REPLACE], opcode)?;
        let load = scalar.as_inst().filter(|&load| f.has_one_use(load))?;
        let IrOp::Load(access) = f.op(load) else { return None };
        if !access.is_plain() || self.bytes_of(scalar) != Some(bytes) || !self.can_delay(load, replace) {
            return None;
        }
        let memory = self.mem_operand(f.operand(load, 0), access.align, false);
        let loaded = if lane == 0 && bytes >= 4 && self.cx.is_zero(vector) {
            let (base, op) = self.access(simd::LOAD_ZERO.of(8 * bytes), memory, 0, bytes);
            self.emit(Kind::Read, op, Some(ValType::V128), &[base])
        } else {
            let (operands, op) = self.lane_access(simd::LOAD_LANE, memory, vector, lane, bytes);
            self.emit(Kind::Read, op, Some(ValType::V128), &operands)
        };
        Some(Selected::plain(loaded))
    }

    /// Selects a store of a lane, or of its low bytes, that is read for nothing else.
    pub(super) fn select_lane_store(&mut self, stored: Value, memory: MemOperand) -> Option<Val> {
        let f = self.f;
        let read = f.match_cast(stored, CastOp::Trunc).unwrap_or(stored);
        let (opcode, immediate, &[vector]) = TargetOp::instruction(f, read)? else { return None };
        let lane_bytes = lane_bytes(&[simd::EXTRACT, simd::EXTRACT_S, simd::F_EXTRACT], opcode)?;
        let bytes = self.bytes_of(stored)?;
        if bytes > lane_bytes || !f.has_one_use(stored) || !f.has_one_use(read) {
            return None;
        }
        let lane = immediate * lane_bytes / bytes;
        let (operands, op) = self.lane_access(simd::STORE_LANE, memory, vector, lane, bytes);
        Some(self.emit(Kind::Write, op, None, &operands))
    }

    /// The operands and the instruction for an access to one lane.
    fn lane_access(
        &mut self,
        family: Family,
        memory: MemOperand,
        vector: Value,
        index: u32,
        bytes: u32,
    ) -> ([Val; 2], Op) {
        let (base, mut op) = self.access(family.of(8 * bytes), memory, 0, bytes);
        if let Op::Access { lane, .. } = &mut op {
            *lane = index as u8;
        }
        ([base, self.get(vector).value], op)
    }

    /// The bytes of a scalar that fills a lane of some size.
    fn bytes_of(&self, scalar: Value) -> Option<u32> {
        let ty = self.f.type_of(scalar);
        let bits = ty.int_width().unwrap_or_else(|| 8 * super::memory::size_of(ValType::of(ty)));
        matches!(bits, 8 | 16 | 32 | 64).then_some(bits / 8)
    }

    /// Whether `later` soon follows the load in its block, with nothing between them that may write.
    fn can_delay(&self, load: Inst, later: Inst) -> bool {
        let mut following = std::iter::successors(Some(load), |&inst| self.f.next_inst(inst)).take(MAX_DELAY);
        let may_write =
            |inst| matches!(self.f.op(inst), IrOp::Store(_) | IrOp::Call(_) | IrOp::Target { is_pure: false, .. });
        following.find(|&inst| inst == later || may_write(inst)) == Some(later)
    }
}
