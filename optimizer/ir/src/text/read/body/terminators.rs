//! Branches, returns, and the instructions that handle exceptions.

use rustc_hash::FxHashSet;

use super::BodyParser;
use crate::text::read::typing::OperandReader;
use crate::text::read::{Parsed, error_at};
use crate::{Op, Type};

impl BodyParser<'_, '_, '_> {
    /// `%name`, which becomes the next operand.
    #[inline]
    pub(super) fn block_name(&mut self) -> Parsed<()> {
        let at = self.pos;
        if self.peek() != b'%' {
            return self.expected("the name of a block");
        }
        self.untyped_operand(Type::LABEL)?;
        let is_block = self.operands.last().is_some_and(|value| value.as_block().is_some());
        if is_block { Ok(()) } else { error_at(at, "this is not a block") }
    }

    /// `label %name`
    #[inline]
    pub(super) fn target(&mut self) -> Parsed<()> {
        self.expect_word("label")?;
        self.block_name()
    }

    #[inline]
    fn next_target(&mut self) -> Parsed<()> {
        self.expect(b',')?;
        self.target()
    }

    /// `[label %a, label %b]`
    pub(super) fn target_list(&mut self) -> Parsed<()> {
        self.expect(b'[')?;
        let before = self.operands.len();
        while self.parser.list_continues(b']', self.operands.len() == before)? {
            self.target()?;
        }
        Ok(())
    }

    pub(super) fn ret(&mut self) -> Parsed<Op> {
        let at = self.pos;
        let ty = self.any_type()?;
        if ty != self.signature.result {
            let wanted = crate::text::type_to_string(self.cx, self.signature.result);
            return self.unfit_type(at, ty, &format!("the function's result type `{wanted}`"));
        }
        if ty != Type::VOID {
            self.untyped_operand(ty)?;
        }
        Ok(Op::Ret)
    }

    #[inline]
    pub(super) fn branch(&mut self) -> Parsed<Op> {
        if self.eat_word("label") {
            return self.block_name().map(|()| Op::Br);
        }
        let condition = self.operand()?;
        self.require_type(condition.at(), condition.ty, Type::I1)?;
        self.next_target()?;
        self.next_target()?;
        Ok(Op::CondBr)
    }

    pub(super) fn switch(&mut self) -> Parsed<Op> {
        let selector = self.operand()?;
        self.require(selector.ty.is_int(), selector.at(), selector.ty, "an integer")?;
        self.next_target()?;
        self.expect(b'[')?;
        let mut seen = FxHashSet::default();
        while !self.eat(b']') {
            let case = self.operand()?;
            self.require_type(case.at(), case.ty, selector.ty)?;
            if self.cx.as_int(case.value).is_none() {
                return error_at(case.at(), "a case must be an integer constant");
            } else if !seen.insert(case.value) {
                return error_at(case.at(), "the switch already has a case for this value");
            }
            self.next_target()?;
        }
        Ok(Op::Switch)
    }

    pub(super) fn indirect_branch(&mut self) -> Parsed<Op> {
        let address = self.operand()?;
        self.require(address.ty.is_ptr(), address.at(), address.ty, "a pointer")?;
        self.expect(b',')?;
        self.target_list().map(|()| Op::IndirectBr)
    }

    pub(super) fn landing_pad(&mut self) -> Parsed<(Op, Type)> {
        let ty = self.value_type()?;
        let cleanup = self.eat_word("cleanup");
        loop {
            let is_filter = self.eat_word("filter");
            if !is_filter && !self.eat_word("catch") {
                return Ok((Op::LandingPad { cleanup }, ty));
            }
            let clause = self.operand()?;
            let is_array = clause.ty.is_aggregate() && !clause.ty.is_struct();
            self.require(
                is_array == is_filter,
                clause.at(),
                clause.ty,
                if is_filter { "an array" } else { "no array" },
            )?;
            if !clause.value.is_const() {
                return error_at(clause.at(), "a clause must be a constant");
            }
        }
    }

    /// `keyword %pad`
    fn pad_after(&mut self, keyword: &str) -> Parsed<()> {
        self.expect_word(keyword)?;
        self.untyped_operand(Type::TOKEN)
    }

    pub(super) fn funclet_pad(&mut self, op: Op) -> Parsed<(Op, Type)> {
        self.pad_after("within")?;
        self.expect(b'[')?;
        while self.parser.list_continues(b']', self.operands.len() == 1)? {
            let ty = self.value_type()?;
            let value = self.argument(ty)?;
            self.operands.push(value);
        }
        Ok((op, Type::TOKEN))
    }

    /// `unwind to caller` or `unwind label %name`. Tells whether it is the former.
    fn unwind_target(&mut self) -> Parsed<bool> {
        self.expect_word("unwind")?;
        let to_caller = self.eat_word("to");
        if to_caller { self.expect_word("caller") } else { self.target() }.map(|()| to_caller)
    }

    pub(super) fn catch_switch(&mut self) -> Parsed<Op> {
        self.pad_after("within")?;
        self.target_list()?;
        Ok(Op::CatchSwitch { to_caller: self.unwind_target()? })
    }

    pub(super) fn catch_return(&mut self) -> Parsed<Op> {
        self.pad_after("from")?;
        self.expect_word("to")?;
        self.target().map(|()| Op::CatchRet)
    }

    pub(super) fn cleanup_return(&mut self) -> Parsed<Op> {
        self.pad_after("from")?;
        self.unwind_target().map(|_| Op::CleanupRet)
    }
}
