//! The code generator's own operations: SIMD, exceptions and threads.

use llathe_ir::{Inst, Sort, Value};

use super::{Selected, Selector, UpperBits};
use crate::code::opcode::{self, Immediate, Opcode, simd};
use crate::code::{Catch, Exit, Handlers, LinkerGlobal, Op};
use crate::ssa::{Kind, Val};
use crate::target_op::TargetOp;
use crate::{Features, ValType};

impl Selector<'_> {
    pub(super) fn select_target_op(&mut self, op: TargetOp, operands: &[Value]) -> Option<Selected> {
        let operands = self.values(operands);
        Some(Selected::plain(match op {
            TargetOp::Instruction(opcode, _)
                if opcode == simd::ANY_TRUE || simd::ALL_TRUE.width_of(opcode).is_some() =>
            {
                return Some(Selected::new(self.pure(opcode, &operands), UpperBits::BOOLEAN));
            }
            TargetOp::Instruction(opcode, immediate) => self.instruction(opcode, immediate, &operands),
            // The terminator does the work.
            TargetOp::Try => return None,
            TargetOp::Throw(tag) => self.emit(Kind::Write, Op::Throw(tag), None, &operands),
            TargetOp::Rethrow(slot) if self.module.features.contains(Features::EXNREF) => {
                let exception = self.unpark((ValType::ExnRef, slot));
                self.emit(Kind::Write, Op::Plain(opcode::THROW_REF), None, &[exception])
            }
            TargetOp::Rethrow(slot) => {
                self.parks = true;
                self.emit(Kind::Write, Op::Resume(slot), None, &[])
            }
            TargetOp::Payload => self.unpark((ValType::I32, 0)),
            TargetOp::IsForeign => {
                self.parks = true;
                self.emit(Kind::Read, Op::IsForeign, Some(ValType::I32), &[])
            }
            TargetOp::Thread(global) if self.module.has_threads => {
                self.emit(Kind::Read, Op::Linker(opcode::GLOBAL_GET, global), Some(ValType::I32), &[])
            }
            TargetOp::Thread(global) => self.number((global == LinkerGlobal::ThreadAlign).into(), false),
            TargetOp::Verbatim(index) => {
                let (op, ty) = self.legalized.verbatim[index as usize];
                self.emit(Kind::Write, op, ty, &operands)
            }
        }))
    }

    fn instruction(&mut self, opcode: Opcode, immediate: u32, operands: &[Val]) -> Val {
        let op = match opcode.immediate() {
            Immediate::Lane => Op::Lane(opcode, immediate as u8),
            Immediate::Vector => self.out.vector_op(opcode, self.legalized.shuffles[immediate as usize]),
            Immediate::Memory => Op::Access { opcode, align_log2: immediate as u8, lane: 0, offset: 0, symbol: None },
            _ => Op::Plain(opcode),
        };
        self.emit(if opcode.is_atomic() { Kind::Write } else { Kind::Pure }, op, opcode.result(), operands)
    }

    pub(super) fn unpark(&mut self, (ty, number): (ValType, u32)) -> Val {
        self.parks = true;
        self.emit(Kind::Read, Op::Unpark(ty, number), Some(ty), &[])
    }

    pub(super) fn select_try(&mut self, inst: Inst, normal: u32) -> Exit {
        let number = |case| self.cx.as_u64(case).expect("it is a constant") as u32;
        let mut cases: Vec<(u32, u32)> =
            self.f.cases(inst).map(|(case, to)| (number(case), self.position(to))).collect();
        cases.sort_values();
        self.parks = true;
        Exit::Try(Box::new(Handlers {
            is_legacy: !self.module.features.contains(Features::EXNREF),
            catches: cases.iter().map(|case| Catch::from_number(case.0)).collect(),
            targets: [normal].into_iter().chain(cases.iter().map(|case| case.1)).collect(),
        }))
    }
}
