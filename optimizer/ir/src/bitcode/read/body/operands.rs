//! Operands. A field counts back from the number of the next result, and one that counts forwards has a type beside it.

use super::BodyReader;
use crate::bitcode::read::error::{fail, missing};
use crate::bitcode::read::fields::Fields;
use crate::bitcode::read::types::wrong_type;
use crate::bitcode::read::values::{Typed, Values};
use crate::read::Parsed;
use crate::read::types::{is_element, is_first_class};
use crate::{Block, Op, Type, Value};

impl BodyReader<'_, '_> {
    #[inline(always)]
    pub(super) fn values(&self) -> Values<'_> {
        Values(&self.tables.values, &self.scratch.locals)
    }

    /// The number that the next field counts back to.
    #[inline(always)]
    pub(super) fn relative(&self, fields: &mut Fields) -> Parsed<u32> {
        Ok(self.next_value.wrapping_sub(fields.next()? as u32))
    }

    /// The value of a number, which has to be of the type `ty`.
    #[inline(always)]
    pub(super) fn value_of(&mut self, number: u32, ty: Type) -> Parsed<Value> {
        let entry = self.values().get(number.into());
        if entry.ty == ty { Ok(entry.value) } else { self.forward_use(number, entry, ty) }
    }

    /// A value that is used before its definition is an unplaced instruction until then.
    #[inline(never)]
    fn forward_use(&mut self, number: u32, entry: Typed, ty: Type) -> Parsed<Value> {
        if !entry.is_none() {
            return wrong_type(self.cx, entry.ty, ty);
        } else if !(self.next_value.into()..self.value_bound).contains(&number.into()) || !is_element(ty) {
            return missing("value", number.into());
        }
        let (index, entries) = (number as usize - self.tables.values.entries.len(), &mut self.scratch.locals.entries);
        let value = self.editor.create(Op::Freeze, ty, &[]).into();
        entries.resize(entries.len().max(index + 1), Typed::NONE);
        entries[index] = Typed { value, ty };
        Ok(value)
    }

    /// The value of a number. If it is yet to be defined, the next field is its type.
    #[inline(always)]
    pub(super) fn typed_value_of(&mut self, number: u32, fields: &mut Fields) -> Parsed<Typed> {
        if number >= self.next_value {
            let ty = self.value_type(fields)?;
            return Ok(Typed { value: self.value_of(number, ty)?, ty });
        }
        let entry = self.values().get(number.into());
        if entry.is_none() { fail("an intrinsic can only be called") } else { Ok(entry) }
    }

    #[inline(always)]
    pub(super) fn typed_value(&mut self, fields: &mut Fields) -> Parsed<Typed> {
        let number = self.relative(fields)?;
        self.typed_value_of(number, fields)
    }

    /// A value of any type, which becomes the next operand. Gives its type.
    #[inline(always)]
    pub(super) fn operand(&mut self, fields: &mut Fields) -> Parsed<Type> {
        let operand = self.typed_value(fields)?;
        self.operands.push(operand.value);
        Ok(operand.ty)
    }

    /// A value whose type is known, which becomes the next operand.
    #[inline(always)]
    pub(super) fn operand_of(&mut self, fields: &mut Fields, ty: Type) -> Parsed<()> {
        let number = self.relative(fields)?;
        let value = self.value_of(number, ty)?;
        self.operands.push(value);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn value_type(&self, fields: &mut Fields) -> Parsed<Type> {
        self.tables.types.fitting(self.cx, fields.next()?, is_first_class, "the type of a value")
    }

    #[inline(always)]
    pub(super) fn element_type(&self, fields: &mut Fields) -> Parsed<Type> {
        self.tables.types.element(self.cx, fields.next()?)
    }

    #[inline]
    pub(super) fn numbered_block(&mut self, number: u64) -> Parsed<Block> {
        let Some(slot) = usize::try_from(number).ok().and_then(|index| self.scratch.blocks.get_mut(index)) else {
            return missing("block", number);
        };
        let block = slot.expand().unwrap_or_else(|| self.editor.create_block());
        *slot = block.into();
        Ok(block)
    }

    /// A block, which becomes the next operand. The block that refers to it is made first, as in text.
    #[inline]
    pub(super) fn target(&mut self, number: u64) -> Parsed<()> {
        self.current_block()?;
        let block = self.numbered_block(number)?;
        self.operands.push(block.into());
        Ok(())
    }
}
