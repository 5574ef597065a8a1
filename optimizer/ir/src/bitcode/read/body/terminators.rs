//! Branches, returns, and the instructions that handle exceptions.

use super::BodyReader;
use crate::bitcode::read::error::fail;
use crate::bitcode::read::fields::Fields;
use crate::bitcode::read::types::{unfit, wrong_type};
use crate::read::Parsed;
use crate::{Op, Type};

impl BodyReader<'_, '_> {
    pub(super) fn ret(&mut self, fields: &mut Fields) -> Parsed<Op> {
        let ty = if fields.is_empty() { Type::VOID } else { self.operand(fields)? };
        if ty == self.result { Ok(Op::Ret) } else { wrong_type(self.cx, ty, self.result) }
    }

    /// The condition comes last.
    #[inline]
    pub(super) fn branch(&mut self, fields: &mut Fields) -> Parsed<Op> {
        let first = fields.next()?;
        if fields.is_empty() {
            return self.target(first).map(|()| Op::Br);
        }
        let second = fields.next()?;
        self.operand_of(fields, Type::I1)?;
        self.target(first)?;
        self.target(second).map(|()| Op::CondBr)
    }

    /// The cases are constants, by their own numbers.
    pub(super) fn switch(&mut self, fields: &mut Fields) -> Parsed<Op> {
        let ty = self.tables.types.fitting(self.cx, fields.next()?, Type::is_int, "an integer")?;
        self.operand_of(fields, ty)?;
        self.target(fields.next()?)?;
        while !fields.is_empty() {
            let case = self.values().constant(fields.next()?)?;
            if case.ty != ty || self.cx.as_int(case.value).is_none() {
                return fail("a case must be an integer constant of the type of its switch");
            }
            self.operands.push(case.value);
            self.target(fields.next()?)?;
        }
        Ok(Op::Switch)
    }

    pub(super) fn targets(&mut self, numbers: &[u64]) -> Parsed<()> {
        numbers.iter().try_for_each(|&number| self.target(number))
    }

    pub(super) fn indirect_branch(&mut self, fields: &mut Fields) -> Parsed<Op> {
        let ty = self.tables.types.fitting(self.cx, fields.next()?, Type::is_ptr, "a pointer")?;
        self.operand_of(fields, ty)?;
        self.targets(fields.rest()).map(|()| Op::IndirectBr)
    }

    pub(super) fn landing_pad(&mut self, fields: &mut Fields) -> Parsed<(Op, Type)> {
        let (ty, cleanup) = (self.element_type(fields)?, fields.next()? != 0);
        for _ in 0..fields.next()? {
            let (is_filter, clause) = (fields.next()? != 0, self.operand(fields)?);
            if is_filter != (clause.is_aggregate() && !clause.is_struct()) {
                return unfit(self.cx, clause, if is_filter { "an array" } else { "no array" });
            }
        }
        Ok((Op::LandingPad { cleanup }, ty))
    }

    pub(super) fn funclet_pad(&mut self, op: Op, fields: &mut Fields) -> Parsed<(Op, Type)> {
        self.operand_of(fields, Type::TOKEN)?;
        for _ in 0..fields.next()? {
            self.operand(fields)?;
        }
        Ok((op, Type::TOKEN))
    }

    pub(super) fn catch_switch(&mut self, fields: &mut Fields) -> Parsed<Op> {
        self.operand_of(fields, Type::TOKEN)?;
        let handlers = fields.next()?;
        self.targets(fields.take(handlers)?)?;
        let to_caller = fields.is_empty();
        self.targets(fields.take((!to_caller).into())?).map(|()| Op::CatchSwitch { to_caller })
    }

    /// A `cleanupret` that unwinds to the caller has no target.
    pub(super) fn funclet_return(&mut self, op: Op, fields: &mut Fields) -> Parsed<Op> {
        self.operand_of(fields, Type::TOKEN)?;
        let has_target = op == Op::CatchRet || !fields.is_empty();
        self.targets(fields.take(has_target.into())?).map(|()| op)
    }
}
