//! Queries about a function that need its context: types, calls, attributes and simple patterns.

use std::ops::Deref;

use super::{Body, FunctionRef};
use crate::{
    AttrKind, AttrSet, BinOp, Block, Call, CastOp, GepOffset, GlobalData, Inst, IntPredicate, Md, Op, Symbol, Type,
    Use, Value, ValueKind,
};

impl<'a, B: Deref<Target = Body>> FunctionRef<'a, B> {
    /// The function as a global: its name, linkage and attributes.
    #[inline]
    pub fn global(&self) -> &'a GlobalData {
        self.cx.global(self.id)
    }

    /// Whether the function itself has an attribute.
    #[inline]
    pub fn has_attr(&self, kind: AttrKind) -> bool {
        self.cx.function_has_attr(self.id, kind)
    }

    /// Whether the function is marked `optsize` or `minsize`.
    pub fn is_for_size(&self) -> bool {
        self.has_attr(AttrKind::OptSize) || self.has_attr(AttrKind::MinSize)
    }

    /// The attributes of parameter `index`.
    #[inline]
    pub fn param_attrs(&self, index: u32) -> AttrSet {
        self.cx.param_attrs(self.cx.global_attrs(self.id), index as usize)
    }

    /// The type of any value.
    #[inline]
    pub fn type_of(&self, value: impl Into<Value>) -> Type {
        let value = value.into();
        match value.kind() {
            ValueKind::Inst(inst) => self.result_type(inst),
            ValueKind::Param(index) => self.body.params[index as usize].ty,
            ValueKind::Block(_) => Type::LABEL,
            ValueKind::Const => self.cx.const_type(value),
        }
    }

    /// The `call`, `invoke` or `callbr` that `inst` is.
    #[inline(always)]
    pub fn call(&self, inst: Inst) -> Option<Call<'_>> {
        let op = self.op(inst);
        Some(Call::new(self.cx, op.call_info()?, self.operands(inst), op.is_terminator()))
    }

    /// The metadata of one kind on an instruction.
    #[inline]
    pub fn attachment(&self, inst: Inst, kind: Symbol) -> Option<Md> {
        self.cx.attachment(self.attachments(inst), kind)
    }

    /// The block in which a use needs its value: the origin of the edge for a phi, else the user's own.
    #[inline]
    pub fn use_block(&self, site: Use) -> Block {
        if self.op(site.user) == Op::Phi {
            self.block_operand(site.user, site.index + 1)
        } else {
            self.block_of(site.user)
        }
    }

    /// The operation and operands of the instruction that `value` is.
    #[inline]
    pub fn def(&self, value: Value) -> Option<(Op, &[Value])> {
        value.as_inst().map(|inst| (self.op(inst), self.operands(inst)))
    }

    /// The operands of `value`, if it is an instruction with the binary operator `op`.
    #[inline]
    pub fn match_binary(&self, value: Value, op: BinOp) -> Option<(Value, Value)> {
        match self.def(value)? {
            (Op::Binary(found), &[lhs, rhs]) if found == op => Some((lhs, rhs)),
            _ => None,
        }
    }

    /// The operand of `value`, if it is an instruction with the cast `op`.
    #[inline]
    pub fn match_cast(&self, value: Value, op: CastOp) -> Option<Value> {
        match self.def(value)? {
            (Op::Cast(found), &[source]) if found == op => Some(source),
            _ => None,
        }
    }

    /// The predicate and operands of `value`, if it is an `icmp`.
    #[inline]
    pub fn match_icmp(&self, value: Value) -> Option<(IntPredicate, Value, Value)> {
        match self.def(value)? {
            (Op::ICmp(predicate), &[lhs, rhs]) => Some((predicate, lhs, rhs)),
            _ => None,
        }
    }

    /// The base and offset of `value`, if it is a scalar `getelementptr` instruction or constant expression.
    #[inline]
    pub fn match_gep(&self, value: Value) -> Option<(Value, GepOffset)> {
        match self.def(value) {
            // The canonical form of a constant offset, which most addresses have.
            Some((Op::Gep(Type::I8), &[base, index]))
                if let Some((width, constant)) = index.as_small_int()
                    && self.type_of(value) == Type::PTR
                    && width == self.cx.data_layout().index_bits(0)
                    && width <= 64 =>
            {
                Some((base, GepOffset { constant, ..GepOffset::default() }))
            }
            Some((Op::Gep(_), _)) => self.match_any_gep(value),
            None if value.as_interned().is_some() => self.match_any_gep(value),
            _ => None,
        }
    }

    #[inline(never)]
    fn match_any_gep(&self, value: Value) -> Option<(Value, GepOffset)> {
        let as_expr = || self.cx.as_expr(value).map(|expr| (expr.op, &expr.operands[..]));
        let (Op::Gep(source), operands) = self.def(value).or_else(as_expr)? else { return None };
        let ty = Some(self.type_of(value)).filter(|ty| ty.is_ptr())?;
        Some((operands[0], self.cx.gep_offset(ty, source, &operands[1..])?))
    }

    /// The size in bytes of an `alloca` whose count is constant.
    pub fn alloca_size(&self, inst: Inst) -> Option<u64> {
        let Op::Alloca { allocated, .. } = self.op(inst) else { return None };
        self.cx.alloc_size(allocated)?.checked_mul(self.cx.as_u64(self.operand(inst, 0))?)
    }

    /// Whether `inst` is an `alloca` that is part of the fixed frame: it is in the entry block, with a constant count.
    pub fn is_static_alloca(&self, inst: Inst) -> bool {
        matches!(self.op(inst), Op::Alloca { in_alloca: false, .. })
            && self.block_of(inst) == self.entry()
            && self.cx.as_u64(self.operand(inst, 0)).is_some()
    }
}
