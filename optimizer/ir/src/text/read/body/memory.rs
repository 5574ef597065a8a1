//! Instructions that allocate, read or write memory. Each gets an alignment, stated or not.

use super::BodyParser;
use crate::text::read::typing::{Operand, OperandReader};
use crate::text::read::{Parsed, error_at};
use crate::{Access, Align, AtomicOrdering, Op, RmwOp, Symbol, Type};

impl BodyParser<'_, '_, '_> {
    pub(super) fn alloca(&mut self) -> Parsed<(Op, Type)> {
        let cx = self.cx;
        let (in_alloca, swift_error) = (self.eat_word("inalloca"), self.eat_word("swifterror"));
        let allocated = self.element_type()?;
        let (mut align, mut space) = (None, 0);
        while self.eat_comma() {
            if self.eat_word("align") {
                align = Some(self.alignment()?);
            } else if let Some(stated) = self.address_space()? {
                space = stated;
            } else if self.operands.is_empty() && align.is_none() {
                let count = self.operand()?;
                self.require(count.ty.is_int(), count.at(), count.ty, "an integer count")?;
            } else {
                return self.expected("`align` or `addrspace`");
            }
        }
        if self.operands.is_empty() {
            self.operands.push(cx.int(Type::I32, 1));
        }
        let align = align.unwrap_or_else(|| cx.preferred_align(allocated));
        Ok((Op::Alloca { allocated, align, in_alloca, swift_error }, Type::pointer(space)))
    }

    #[inline(always)]
    fn require_pointer(&self, operand: Operand) -> Parsed<()> {
        self.require(operand.ty.is_ptr(), operand.at(), operand.ty, "a pointer")
    }

    #[inline(always)]
    fn stated_alignment(&mut self) -> Parsed<Option<Align>> {
        if !self.eat_exactly(b", align ") {
            if !self.eat_comma() {
                return Ok(None);
            }
            self.expect_word("align")?;
        }
        self.alignment().map(Some)
    }

    #[inline(always)]
    pub(super) fn load(&mut self) -> Parsed<(Op, Type)> {
        let (atomic, volatile) = (self.eat_word("atomic"), self.eat_word("volatile"));
        let ty = self.element_type()?;
        let access = self.access(ty, atomic.then_some(AtomicOrdering::Release), volatile)?;
        Ok((Op::Load(access), ty))
    }

    #[inline(always)]
    pub(super) fn store(&mut self) -> Parsed<Op> {
        let (atomic, volatile) = (self.eat_word("atomic"), self.eat_word("volatile"));
        let ty = self.element_type()?;
        self.untyped_operand(ty)?;
        Ok(Op::Store(self.access(ty, atomic.then_some(AtomicOrdering::Acquire), volatile)?))
    }

    /// The pointer of a load or store and what follows it. An atomic one has an ordering that it cannot use.
    #[inline(always)]
    fn access(&mut self, ty: Type, unusable: Option<AtomicOrdering>, volatile: bool) -> Parsed<Access> {
        let at = self.pos;
        if self.rest().starts_with(b", ptr %") {
            self.pos += ", ptr ".len();
            self.untyped_operand(Type::PTR)?;
        } else {
            let pointer = self.next_operand()?;
            self.require_pointer(pointer)?;
        }
        let (scope, ordering) = match unusable {
            Some(unusable) => (self.sync_scope()?, Some(self.ordering(&[unusable, AtomicOrdering::AcqRel])?)),
            None => (Symbol::EMPTY, None),
        };
        let align = match self.stated_alignment()? {
            Some(align) => align,
            None if ordering.is_some() => return error_at(at, "an atomic load or store must state `align`"),
            None => self.cx.abi_align(ty),
        };
        Ok(Access { align, volatile, ordering, scope })
    }

    fn sync_scope(&mut self) -> Parsed<Symbol> {
        if !self.eat_word("syncscope") {
            return Ok(Symbol::EMPTY);
        }
        self.expect(b'(')?;
        let scope = self.string_symbol()?;
        self.expect(b')')?;
        Ok(scope)
    }

    fn ordering(&mut self, unusable: &[AtomicOrdering]) -> Parsed<AtomicOrdering> {
        let at = self.pos;
        let ordering = self.keyword("an ordering such as `seq_cst`", AtomicOrdering::from_keyword)?;
        if unusable.contains(&ordering) {
            error_at(at, format!("`{ordering}` makes no sense here"))
        } else {
            Ok(ordering)
        }
    }

    pub(super) fn fence(&mut self) -> Parsed<Op> {
        let scope = self.sync_scope()?;
        Ok(Op::Fence(self.ordering(&[AtomicOrdering::Unordered, AtomicOrdering::Monotonic])?, scope))
    }

    /// The pointer and the first value of a `cmpxchg` or `atomicrmw`. Gives the value.
    fn update_operands(&mut self) -> Parsed<Operand> {
        let pointer = self.operand()?;
        self.require_pointer(pointer)?;
        self.next_operand()
    }

    /// The scope and ordering of an update, which is aligned to its size unless it says otherwise.
    fn update_access(&mut self, ty: Type, volatile: bool) -> Parsed<Access> {
        let (scope, ordering) = (self.sync_scope()?, Some(self.ordering(&[AtomicOrdering::Unordered])?));
        Ok(Access { align: Align::covering(self.cx.store_size(ty).unwrap_or(1)), volatile, ordering, scope })
    }

    pub(super) fn compare_exchange(&mut self) -> Parsed<(Op, Type)> {
        let (weak, volatile) = (self.eat_word("weak"), self.eat_word("volatile"));
        let expected = self.update_operands()?;
        let ty = expected.ty;
        self.require(ty.is_int() || ty.is_ptr(), expected.at(), ty, "an integer or pointer")?;
        self.next_operand_of(ty)?;
        let mut access = self.update_access(ty, volatile)?;
        let failure = self.ordering(&[AtomicOrdering::Unordered, AtomicOrdering::Release, AtomicOrdering::AcqRel])?;
        access.align = self.stated_alignment()?.unwrap_or(access.align);
        Ok((Op::CmpXchg { access, failure, weak }, self.cx.struct_type(&[ty, Type::I1], false)))
    }

    pub(super) fn atomic_rmw(&mut self) -> Parsed<(Op, Type)> {
        let volatile = self.eat_word("volatile");
        let op = self.keyword("an operation such as `add` or `xchg`", RmwOp::from_keyword)?;
        let value = self.update_operands()?;
        let (fits, wanted) = match op {
            RmwOp::Xchg => (value.ty.is_scalar(), "an integer, floating-point number or pointer"),
            _ if op.keyword().starts_with('f') => (self.cx.scalar_type(value.ty).is_float(), "floating-point numbers"),
            _ => (value.ty.is_int(), "an integer"),
        };
        self.require(fits, value.at(), value.ty, wanted)?;
        let mut access = self.update_access(value.ty, volatile)?;
        access.align = self.stated_alignment()?.unwrap_or(access.align);
        Ok((Op::AtomicRmw(op, access), value.ty))
    }
}
