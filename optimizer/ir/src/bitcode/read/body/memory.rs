//! Instructions that allocate, read or write memory.

use super::BodyReader;
use crate::bitcode::format::codes::alloca::*;
use crate::bitcode::format::operators::RMW_OPERATIONS;
use crate::bitcode::read::error::{entry, fail, meaning, unknown};
use crate::bitcode::read::fields::{Fields, alignment, pointer_type};
use crate::bitcode::read::types::unfit;
use crate::read::Parsed;
use crate::{Access, Align, AtomicOrdering, Op, Symbol, Type};

#[inline(always)]
fn stated_alignment(field: u64) -> Parsed<Align> {
    alignment(field)?.map_or_else(|| fail("an access states no alignment, as before LLVM 11"), Ok)
}

fn ordering(fields: &mut Fields) -> Parsed<AtomicOrdering> {
    let number = fields.next()?;
    meaning(AtomicOrdering::ALL, "ordering", number.wrapping_sub(1)).or_else(|_| unknown("ordering", number))
}

impl BodyReader<'_, '_> {
    pub(super) fn alloca(&mut self, fields: &mut Fields) -> Parsed<(Op, Type)> {
        let allocated = self.element_type(fields)?;
        let count_type = self.tables.types.fitting(self.cx, fields.next()?, Type::is_int, "an integer count")?;
        let count = self.value_of(fields.next()? as u32, count_type)?;
        self.operands.push(count);
        let traits = fields.next()?;
        if traits & EXPLICIT_TYPE == 0 || traits >> 11 != 0 {
            return unknown("flags of `alloca`:", traits);
        }
        let align = stated_alignment(traits & 31 | traits >> 8 << 5)?;
        let space = if fields.is_empty() { self.cx.data_layout().alloca_space.into() } else { fields.next()? };
        let (in_alloca, swift_error) = (traits & IN_ALLOCA != 0, traits & SWIFT_ERROR != 0);
        Ok((Op::Alloca { allocated, align, in_alloca, swift_error }, pointer_type(space)?))
    }

    #[inline(always)]
    fn pointer(&mut self, fields: &mut Fields) -> Parsed<()> {
        let ty = self.operand(fields)?;
        if ty.is_ptr() { Ok(()) } else { unfit(self.cx, ty, "a pointer") }
    }

    #[inline(always)]
    pub(super) fn load(&mut self, fields: &mut Fields, is_atomic: bool) -> Parsed<(Op, Type)> {
        self.pointer(fields)?;
        let ty = self.element_type(fields)?;
        Ok((Op::Load(self.access(fields, is_atomic)?), ty))
    }

    #[inline(always)]
    pub(super) fn store(&mut self, fields: &mut Fields, is_atomic: bool) -> Parsed<Op> {
        self.pointer(fields)?;
        self.operand(fields)?;
        self.operands.swap(0, 1);
        self.access(fields, is_atomic).map(Op::Store)
    }

    #[inline(always)]
    fn access(&self, fields: &mut Fields, is_atomic: bool) -> Parsed<Access> {
        let mut access = Access::plain(stated_alignment(fields.next()?)?);
        access.volatile = fields.next()? != 0;
        if is_atomic {
            (access.ordering, access.scope) = (Some(ordering(fields)?), self.sync_scope(fields)?);
        }
        Ok(access)
    }

    fn sync_scope(&self, fields: &mut Fields) -> Parsed<Symbol> {
        entry(&self.tables.sync_scopes, "sync scope", fields.next()?).copied()
    }

    pub(super) fn fence(&self, fields: &mut Fields) -> Parsed<Op> {
        Ok(Op::Fence(ordering(fields)?, self.sync_scope(fields)?))
    }

    pub(super) fn compare_exchange(&mut self, fields: &mut Fields) -> Parsed<(Op, Type)> {
        self.pointer(fields)?;
        let ty = self.operand(fields)?;
        if !ty.is_int() && !ty.is_ptr() {
            return unfit(self.cx, ty, "an integer or pointer");
        }
        self.operand_of(fields, ty)?;
        let (volatile, success, scope) = (fields.next()? != 0, ordering(fields)?, self.sync_scope(fields)?);
        let (failure, weak) = (ordering(fields)?, fields.next()? != 0);
        let access = Access { align: stated_alignment(fields.next()?)?, volatile, ordering: Some(success), scope };
        Ok((Op::CmpXchg { access, failure, weak }, self.cx.struct_type(&[ty, Type::I1], false)))
    }

    pub(super) fn atomic_rmw(&mut self, fields: &mut Fields) -> Parsed<(Op, Type)> {
        self.pointer(fields)?;
        let (ty, op) = (self.operand(fields)?, meaning(RMW_OPERATIONS, "operation of `atomicrmw`", fields.next()?)?);
        let (volatile, ordering, scope) = (fields.next()? != 0, Some(ordering(fields)?), self.sync_scope(fields)?);
        Ok((Op::AtomicRmw(op, Access { align: stated_alignment(fields.next()?)?, volatile, ordering, scope }), ty))
    }
}
