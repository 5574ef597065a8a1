//! The fields of each instruction.

use super::BodyWriter;
use crate::bitcode::format::codes::alloca::*;
use crate::bitcode::format::codes::inst::*;
use crate::bitcode::format::operators::{flags_field, operator_field};
use crate::bitcode::write::globals::alignment;
use crate::bitcode::write::stream::signed;
use crate::text::inst_to_string;
use crate::{Access, AtomicOrdering, Inst, Op, Symbol, Value};

impl BodyWriter<'_, '_> {
    /// Pushes the fields of an instruction, and gives its code.
    pub(super) fn instruction(&mut self, inst: Inst) -> u64 {
        let (function, cx) = (self.function, self.writer.cx);
        let (op, ty, operands) = (function.op(inst), function.result_type(inst), function.operands(inst));
        let flags = flags_field(op, function.flags(inst));
        let code = match (op, operands) {
            (Op::Call(_) | Op::Invoke(_) | Op::CallBr(_), _) => return self.call(inst, flags),
            (Op::Gep(source), _) => {
                self.push(&[flags]);
                self.push_type(source);
                self.typed(operands);
                return GEP;
            }
            (Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_), &[lhs, rhs]) => {
                self.pair(lhs, rhs, &[]);
                if matches!(op, Op::Binary(_)) { BINARY } else { COMPARE }
            }
            (Op::Cast(_), _) => {
                self.typed(operands);
                self.push_type(ty);
                CAST
            }
            (Op::Select, &[condition, if_true, if_false]) => {
                self.pair(if_true, if_false, &[condition]);
                SELECT
            }
            (Op::InsertElement | Op::ShuffleVector, &[vector, second, last]) => {
                self.pair(vector, second, &[last]);
                if op == Op::InsertElement { INSERT_ELEMENT } else { SHUFFLE }
            }
            (Op::ExtractValue, [_, path @ ..]) | (Op::InsertValue, [_, _, path @ ..]) => {
                self.typed(&operands[..operands.len() - path.len()]);
                path.iter().for_each(|&index| self.fields.extend(cx.as_u64(index)));
                if op == Op::InsertValue { INSERT_VALUE } else { EXTRACT_VALUE }
            }
            // The values of a phi are signed, as they often come later.
            (Op::Phi, _) => {
                self.push_type(ty);
                for &[value, block] in operands.as_chunks().0 {
                    self.push(&[signed(i64::from(self.next_value) - self.number(value) as i64), self.number(block)]);
                }
                PHI
            }
            (Op::VaArg, &[list]) => {
                self.with_type(list);
                self.push_type(ty);
                VA_ARG
            }
            (Op::FNeg, _) => self.only_operands(UNARY, operands),
            (Op::Freeze, _) => self.only_operands(FREEZE, operands),
            (Op::ExtractElement, _) => self.only_operands(EXTRACT_ELEMENT, operands),
            (Op::Ret, _) => self.only_operands(RET, operands),
            (Op::Resume, _) => self.only_operands(RESUME, operands),
            (Op::Unreachable, _) => UNREACHABLE,
            _ => {
                return self.memory(inst).or_else(|| self.control(inst)).unwrap_or_else(|| {
                    self.writer.refuse(format_args!("the instruction `{}`", inst_to_string(function, inst)))
                });
            }
        };
        self.fields.extend(operator_field(op));
        self.fields.extend((flags != 0).then_some(flags));
        code
    }

    fn only_operands(&mut self, code: u64, operands: &[Value]) -> u64 {
        self.typed(operands);
        code
    }

    /// A value, one whose type follows from that, and others.
    fn pair(&mut self, first: Value, second: Value, others: &[Value]) {
        self.typed(&[first]);
        self.value(second);
        self.typed(others);
    }

    /// A value that always has its type before it.
    fn with_type(&mut self, value: Value) {
        self.push_type(self.function.type_of(value));
        self.value(value);
    }

    fn memory(&mut self, inst: Inst) -> Option<u64> {
        let (function, op) = (self.function, self.function.op(inst));
        Some(match (op, function.operands(inst)) {
            (Op::Alloca { allocated, align, in_alloca, swift_error }, &[count]) => {
                self.push_type(allocated);
                self.push_type(function.type_of(count));
                let traits = (u64::from(in_alloca) * IN_ALLOCA) | (u64::from(swift_error) * SWIFT_ERROR);
                let align = alignment(align);
                self.push(&[self.number(count), traits | EXPLICIT_TYPE | align & 31 | align >> 5 << 8]);
                let space = function.result_type(inst).address_space()?;
                self.fields.extend((space != function.cx.data_layout().alloca_space).then_some(u64::from(space)));
                ALLOCA
            }
            (Op::Load(access), pointer) => {
                self.typed(pointer);
                self.push_type(function.result_type(inst));
                self.access(access, LOAD, ATOMIC_LOAD)
            }
            (Op::Store(access), &[value, pointer]) => {
                self.typed(&[pointer, value]);
                self.access(access, STORE, ATOMIC_STORE)
            }
            (Op::Fence(ordering, scope), _) => {
                self.synchronization(ordering, scope);
                FENCE
            }
            (Op::CmpXchg { access, failure, weak }, &[pointer, expected, new]) => {
                self.typed(&[pointer]);
                self.pair(expected, new, &[]);
                self.push(&[access.volatile.into()]);
                self.synchronization(access.ordering?, access.scope);
                self.push(&[ordering_field(failure), weak.into(), alignment(access.align)]);
                CMP_XCHG
            }
            (Op::AtomicRmw(_, access), operands) => {
                self.typed(operands);
                self.push(&[operator_field(op)?, access.volatile.into()]);
                self.synchronization(access.ordering?, access.scope);
                self.push(&[alignment(access.align)]);
                ATOMIC_RMW
            }
            _ => return None,
        })
    }

    /// Ends a load or store, and picks its code.
    fn access(&mut self, access: Access, plain: u64, atomic: u64) -> u64 {
        self.push(&[alignment(access.align), access.volatile.into()]);
        let Some(ordering) = access.ordering else { return plain };
        self.synchronization(ordering, access.scope);
        atomic
    }

    fn synchronization(&mut self, ordering: AtomicOrdering, scope: Symbol) {
        self.fields.extend([ordering_field(ordering), self.writer.sync_scopes.number(scope)]);
    }

    /// Branches, and the instructions that handle exceptions.
    fn control(&mut self, inst: Inst) -> Option<u64> {
        let (function, op) = (self.function, self.function.op(inst));
        Some(match (op, function.operands(inst)) {
            (Op::Br, target) => {
                self.absolute(target);
                BR
            }
            (Op::CondBr, &[condition, ref targets @ ..]) => {
                self.absolute(targets);
                self.value(condition);
                BR
            }
            (Op::Switch | Op::IndirectBr, &[value, ref targets @ ..]) => {
                self.with_type(value);
                self.absolute(targets);
                if op == Op::Switch { SWITCH } else { INDIRECT_BR }
            }
            (Op::LandingPad { cleanup }, clauses) => {
                self.push_type(function.result_type(inst));
                self.push(&[cleanup.into(), clauses.len() as u64]);
                for &clause in clauses {
                    let ty = function.type_of(clause);
                    self.push(&[(ty.is_aggregate() && !ty.is_struct()).into()]);
                    self.typed(&[clause]);
                }
                LANDING_PAD
            }
            (Op::CatchPad | Op::CleanupPad, &[parent, ref args @ ..]) => {
                self.value(parent);
                self.push(&[args.len() as u64]);
                self.only_operands(if op == Op::CatchPad { CATCH_PAD } else { CLEANUP_PAD }, args)
            }
            (Op::CatchSwitch { to_caller }, &[parent, ref targets @ ..]) => {
                self.value(parent);
                self.push(&[targets.len() as u64 - u64::from(!to_caller)]);
                self.absolute(targets);
                CATCH_SWITCH
            }
            (Op::CatchRet | Op::CleanupRet, &[pad, ref target @ ..]) => {
                self.value(pad);
                self.absolute(target);
                if op == Op::CatchRet { CATCH_RET } else { CLEANUP_RET }
            }
            _ => return None,
        })
    }
}

/// Zero stands for an access that is not atomic.
fn ordering_field(ordering: AtomicOrdering) -> u64 {
    1 + ordering as u64
}
