//! Picks the rule for a record, and reads the instructions that only compute a value.

use smallvec::SmallVec;

use super::BodyReader;
use crate::bitcode::format::codes::inst::*;
use crate::bitcode::read::bits::signed;
use crate::bitcode::read::blocks::BlockReader;
use crate::bitcode::read::error::fail;
use crate::bitcode::read::fields::Fields;
use crate::bitcode::read::operators;
use crate::read::Parsed;
use crate::{Op, Type};

impl BodyReader<'_, '_> {
    /// Reads the operands and flags, and gives the operation and its type; `None` if the record is no instruction.
    #[inline(always)]
    pub(super) fn instruction(
        &mut self,
        code: u64,
        fields: &mut Fields,
        reader: &BlockReader,
    ) -> Parsed<Option<(Op, Type)>> {
        let void = |op| (op, Type::VOID);
        Ok(Some(match code {
            LOAD | ATOMIC_LOAD => self.load(fields, code == ATOMIC_LOAD)?,
            STORE | ATOMIC_STORE => void(self.store(fields, code == ATOMIC_STORE)?),
            BR => void(self.branch(fields)?),
            CALL => return self.call(fields),
            GEP => self.gep(fields)?,
            BINARY | COMPARE => self.binary(fields, code == COMPARE)?,
            CAST => self.cast(fields)?,
            ALLOCA => self.alloca(fields)?,
            PHI => (Op::Phi, self.phi(fields)?),
            RET => void(self.ret(fields)?),
            _ => return self.rare_instruction(code, fields, reader),
        }))
    }

    #[inline(never)]
    fn rare_instruction(&mut self, code: u64, fields: &mut Fields, reader: &BlockReader) -> Parsed<Option<(Op, Type)>> {
        let void = |op| (op, Type::VOID);
        Ok(Some(match code {
            SELECT => self.select(fields)?,
            EXTRACT_VALUE => self.aggregate_access(Op::ExtractValue, fields)?,
            INSERT_VALUE => self.aggregate_access(Op::InsertValue, fields)?,
            EXTRACT_ELEMENT => self.vector_access(Op::ExtractElement, fields)?,
            INSERT_ELEMENT => self.vector_access(Op::InsertElement, fields)?,
            SHUFFLE => self.vector_access(Op::ShuffleVector, fields)?,
            UNARY => {
                let (ty, op) = (self.operand(fields)?, operators::unary(fields.next()?)?);
                self.computed(op, Type::VOID, &[ty], fields.optional())?
            }
            FREEZE => (Op::Freeze, self.operand(fields)?),
            VA_ARG => {
                let list = self.value_type(fields)?;
                self.operand_of(fields, list)?;
                (Op::VaArg, self.element_type(fields)?)
            }
            FENCE => void(self.fence(fields)?),
            CMP_XCHG => self.compare_exchange(fields)?,
            ATOMIC_RMW => self.atomic_rmw(fields)?,
            SWITCH => void(self.switch(fields)?),
            INDIRECT_BR => void(self.indirect_branch(fields)?),
            UNREACHABLE => void(Op::Unreachable),
            INVOKE => self.invoke(fields)?,
            CALL_BR => self.call_br(fields)?,
            RESUME => void(self.operand(fields).map(|_| Op::Resume)?),
            LANDING_PAD => self.landing_pad(fields)?,
            CATCH_PAD => self.funclet_pad(Op::CatchPad, fields)?,
            CLEANUP_PAD => self.funclet_pad(Op::CleanupPad, fields)?,
            CATCH_SWITCH => (self.catch_switch(fields)?, Type::TOKEN),
            CATCH_RET => void(self.funclet_return(Op::CatchRet, fields)?),
            CLEANUP_RET => void(self.funclet_return(Op::CleanupRet, fields)?),
            _ => return self.other_record(code, fields, reader).map(|()| None),
        }))
    }

    /// Completes an operation whose operands have these `types`. Only a cast has a `stated` result.
    #[inline]
    fn computed(&mut self, op: Op, stated: Type, types: &[Type], flags: u64) -> Parsed<(Op, Type)> {
        self.flags = operators::flags(op, flags)?;
        Ok((op, self.typing.result(op, stated, &self.operands, types).or_else(fail)?))
    }

    #[inline]
    fn binary(&mut self, fields: &mut Fields, compares: bool) -> Parsed<(Op, Type)> {
        let ty = self.operand(fields)?;
        self.operand_of(fields, ty)?;
        let number = fields.next()?;
        let op = if compares { operators::comparison(number)? } else { operators::binary(self.cx, number, ty)? };
        let result = match op {
            Op::ICmp(_) if ty.is_int() || ty.is_ptr() => Type::I1,
            Op::Binary(op) if ty.is_int() && !op.is_float() => ty,
            _ => return self.computed(op, Type::VOID, &[ty, ty], fields.optional()),
        };
        self.flags = operators::flags(op, fields.optional())?;
        Ok((op, result))
    }

    fn cast(&mut self, fields: &mut Fields) -> Parsed<(Op, Type)> {
        let (from, to) = (self.operand(fields)?, self.element_type(fields)?);
        self.computed(operators::cast(fields.next()?)?, to, &[from], fields.optional())
    }

    fn gep(&mut self, fields: &mut Fields) -> Parsed<(Op, Type)> {
        let (flags, op) = (fields.next()?, Op::Gep(self.element_type(fields)?));
        let mut types = SmallVec::<[Type; 8]>::new();
        while !fields.is_empty() {
            types.push(self.operand(fields)?);
        }
        self.computed(op, Type::VOID, &types, flags)
    }

    /// The condition comes last.
    fn select(&mut self, fields: &mut Fields) -> Parsed<(Op, Type)> {
        let ty = self.operand(fields)?;
        self.operand_of(fields, ty)?;
        let condition = self.operand(fields)?;
        self.operands.rotate_right(1);
        self.computed(Op::Select, Type::VOID, &[condition, ty, ty], fields.optional())
    }

    fn aggregate_access(&mut self, op: Op, fields: &mut Fields) -> Parsed<(Op, Type)> {
        let mut types = SmallVec::<[Type; 8]>::new();
        for _ in 0..if op == Op::InsertValue { 2 } else { 1 } {
            types.push(self.operand(fields)?);
        }
        for &index in fields.rest() {
            let Ok(index) = u32::try_from(index) else { return fail("the index of a member must fit in 32 bits") };
            self.operands.push(self.cx.int(Type::I32, index.into()));
            types.push(Type::I32);
        }
        self.computed(op, Type::VOID, &types, 0)
    }

    fn vector_access(&mut self, op: Op, fields: &mut Fields) -> Parsed<(Op, Type)> {
        let vector = self.operand(fields)?;
        if op == Op::ExtractElement {
            let index = self.operand(fields)?;
            return self.computed(op, Type::VOID, &[vector, index], 0);
        }
        let second = if op == Op::InsertElement { self.cx.scalar_type(vector) } else { vector };
        self.operand_of(fields, second)?;
        let last = self.operand(fields)?;
        self.computed(op, Type::VOID, &[vector, second, last], 0)
    }

    /// The values of a phi are signed, as they often come later.
    fn phi(&mut self, fields: &mut Fields) -> Parsed<Type> {
        let ty = self.element_type(fields)?;
        let (edges, flags) = fields.rest().as_chunks();
        for &[value, block] in edges {
            let value = self.value_of(self.next_value.wrapping_sub(signed(value) as u32), ty)?;
            self.operands.push(value);
            self.target(block)?;
        }
        self.flags = operators::flags(Op::Phi, Fields(flags).optional())?;
        Ok(ty)
    }
}
