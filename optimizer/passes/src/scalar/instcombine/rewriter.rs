//! What a rule changes the function through: it emits before the instruction at hand, and folds constants.

use std::ops::{Deref, DerefMut};

use llathe_ir::{BinOp, CastOp, Editor, Flags, Inst, IntPredicate, Intrinsic, Op, Type, Value};

use crate::pattern::Match;

pub(super) struct Rewriter<'e, 'a> {
    ed: &'e mut Editor<'a>,
    inst: Inst,
}

impl<'a> Deref for Rewriter<'_, 'a> {
    type Target = Editor<'a>;

    fn deref(&self) -> &Editor<'a> {
        self.ed
    }
}

impl DerefMut for Rewriter<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.ed
    }
}

impl<'e, 'a> Rewriter<'e, 'a> {
    pub(super) fn new(ed: &'e mut Editor<'a>, inst: Inst) -> Self {
        Self { ed, inst }
    }

    pub(super) fn emit(&mut self, op: Op, ty: Type, flags: Flags, operands: &[Value]) -> Value {
        self.fold(op, flags, ty, operands)
            .unwrap_or_else(|| self.ed.before(self.inst).emit(op, ty, flags, operands).into())
    }

    pub(super) fn binary_with(&mut self, op: BinOp, flags: Flags, lhs: Value, rhs: Value) -> Value {
        self.emit(Op::Binary(op), self.type_of(lhs), flags, &[lhs, rhs])
    }

    pub(super) fn binary(&mut self, op: BinOp, lhs: Value, rhs: Value) -> Value {
        self.binary_with(op, Flags::empty(), lhs, rhs)
    }

    pub(super) fn binary_imm(&mut self, op: BinOp, flags: Flags, lhs: Value, rhs: u128) -> Value {
        self.binary_with(op, flags, lhs, self.int(self.type_of(lhs), rhs))
    }

    pub(super) fn mask(&mut self, value: Value, bits: u128) -> Value {
        self.binary_imm(BinOp::And, Flags::empty(), value, bits)
    }

    pub(super) fn not(&mut self, value: Value) -> Value {
        self.binary(BinOp::Xor, value, self.cx.int(self.type_of(value), -1))
    }

    pub(super) fn negate(&mut self, value: Value) -> Value {
        self.binary(BinOp::Sub, self.cx.zero(self.type_of(value)), value)
    }

    pub(super) fn icmp(&mut self, predicate: IntPredicate, lhs: Value, rhs: Value) -> Value {
        let ty = self.cx.with_scalar_type(self.type_of(lhs), Type::I1);
        self.emit(Op::ICmp(predicate), ty, Flags::empty(), &[lhs, rhs])
    }

    pub(super) fn icmp_imm(&mut self, predicate: IntPredicate, lhs: Value, rhs: u128) -> Value {
        self.icmp(predicate, lhs, self.int(self.type_of(lhs), rhs))
    }

    pub(super) fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.emit(Op::Select, self.type_of(if_true), Flags::empty(), &[condition, if_true, if_false])
    }

    pub(super) fn cast(&mut self, op: CastOp, value: Value, to: Type) -> Value {
        if self.type_of(value) == to { value } else { self.emit(Op::Cast(op), to, Flags::empty(), &[value]) }
    }

    /// Truncates or extends to `to`.
    pub(super) fn resize(&mut self, value: Value, to: Type, signed: bool) -> Value {
        let [from_width, to_width] = [self.type_of(value), to].map(|ty| self.cx.scalar_type(ty).int_width());
        let extend = if signed { CastOp::SExt } else { CastOp::ZExt };
        self.cast(if to_width < from_width { CastOp::Trunc } else { extend }, value, to)
    }

    /// Calls an intrinsic whose result has the type of its first argument.
    pub(super) fn intrinsic(&mut self, id: Intrinsic, args: &[Value]) -> Value {
        let ty = self.type_of(args[0]);
        self.ed.before(self.inst).call(id, ty, args)
    }

    /// Gives the instruction other operands, and `flags`.
    pub(super) fn update(&mut self, op: Op, flags: Flags, operands: &[Value]) -> Value {
        self.ed.rewrite(self.inst, op, operands);
        self.ed.set_flags(self.inst, flags);
        self.inst.into()
    }

    /// Erases the instruction, which has no uses.
    pub(super) fn remove(&mut self) -> Value {
        self.ed.erase(self.inst);
        self.inst.into()
    }

    /// Whether the target computes in this scalar integer type without widening it first.
    pub(super) fn is_native(&self, ty: Type) -> bool {
        ty.int_width().is_some_and(|width| self.cx.data_layout().native_widths.contains(&width))
    }
}
