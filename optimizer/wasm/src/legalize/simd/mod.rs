//! Vectors in `v128` registers, and the selection of SIMD instructions for them.
//!
//! A rule gives `None` where SIMD has no good way, and the operation is then done lane by lane.

mod arithmetic;
mod convert;
mod idioms;
mod intrinsics;
mod lanes;
mod mask;
mod masked;
mod memory;
mod shuffle;

use llathe_ir::{BinOp, CastOp, Flags, Op, Type, Value};

use super::lowering::{Lowering, Values};
use super::shape::Shape;
use crate::code::opcode::{Opcode, simd};
use crate::target_op::TargetOp;

impl Lowering<'_, '_> {
    /// Emits a SIMD instruction whose result is a register.
    fn simd(&self, opcode: Opcode, operands: &[Value]) -> Value {
        self.simd_with(opcode, 0, self.register, operands)
    }

    fn simd_with(&self, opcode: Opcode, immediate: u32, ty: Type, operands: &[Value]) -> Value {
        self.emit_legal(TargetOp::Instruction(opcode, immediate).into(), ty, operands)
    }

    /// Truncates the result of an instruction that leaves the bits above `width` clear, and says so.
    fn exact_low_bits(&self, word: Value, width: u32) -> Value {
        self.ed().before(self.point.get()).emit(Op::Cast(CastOp::Trunc), Type::int(width), Flags::NUW, &[word]).into()
    }

    /// The opcode, immediate and operands of the SIMD instruction that gave a register.
    fn producer(&self, register: Value) -> Option<(Opcode, u32, Values)> {
        let f = self.f();
        TargetOp::instruction(f.view(), register)
            .map(|(opcode, immediate, operands)| (opcode, immediate, operands.into()))
    }

    /// The lane width of a vector that is packed in registers.
    fn packed_bits(&self, ty: Type) -> Option<u32> {
        if let Shape::Packed { lane_bits, .. } = self.shape(ty) { Some(lane_bits) } else { None }
    }

    /// Combines vectors with the same layout register by register.
    fn zip_registers(&self, vectors: &[Value], combine: impl Fn(&[Value]) -> Value) -> Values {
        let lists: Vec<Values> = vectors.iter().map(|&vector| self.parts(vector)).collect();
        (0..lists[0].len()).map(|index| combine(&lists.iter().map(|list| list[index]).collect::<Values>())).collect()
    }

    /// Applies one instruction to each register of the operands.
    fn each_register(&self, opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
        self.join(ty, self.zip_registers(operands, |registers| self.simd(opcode, registers)))
    }

    /// Selects instructions for an operation on the lanes of vectors.
    pub fn simd_operation(&self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        let is_in_registers = |ty| matches!(self.shape(ty), Shape::Packed { .. } | Shape::Mask(_));
        if !is_in_registers(ty) || !operands.iter().all(|&operand| is_in_registers(self.type_of(operand))) {
            return None;
        }
        // What is done to a shift amount stays scalar, as that is what the shift instructions take.
        let may_give_amount = matches!(
            op,
            Op::Binary(BinOp::And | BinOp::Sub | BinOp::Xor) | Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc)
        );
        if may_give_amount
            && let Some(scalars) = operands.iter().map(|&v| self.splat_source(v)).collect::<Option<Values>>()
        {
            return Some(self.splat(ty, self.emit(op, self.cx.scalar_type(ty), &scalars)));
        }
        match (op, operands) {
            (Op::Binary(op), &[a, b]) if self.width(ty) == 1 => self.mask_binary(op, a, b),
            (Op::Binary(op), &[a, b]) => self.binary_idiom(op, a, b).or_else(|| self.simd_binary(op, ty, a, b)),
            (Op::FNeg, _) => Some(self.each_register(simd::F_NEG.at(self.width(ty))?, ty, operands)),
            (Op::ICmp(predicate), &[a, b]) => self.simd_icmp(predicate, a, b),
            (Op::FCmp(predicate), &[a, b]) => self.simd_fcmp(predicate, a, b),
            (Op::Select, &[mask, yes, no]) => Some(self.simd_select(mask, yes, no)),
            (Op::Cast(op), &[value]) => self.simd_cast(op, value, ty),
            _ => None,
        }
    }
}
