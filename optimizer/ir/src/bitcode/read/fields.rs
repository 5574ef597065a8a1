//! Takes the numbers of a record in turn.

use super::bits::signed;
use super::error::{fail, unknown};
use crate::read::Parsed;
use crate::{Align, ApInt, Type};

/// The fields of a record that have not been taken.
#[derive(Clone, Copy)]
pub(super) struct Fields<'r>(pub &'r [u64]);

impl<'r> Fields<'r> {
    #[inline(always)]
    pub fn next(&mut self) -> Parsed<u64> {
        self.0.split_off_first().map_or_else(too_few, |&field| Ok(field))
    }

    /// A field that is zero if it is left out, as by an older LLVM.
    #[inline(always)]
    pub fn optional(&mut self) -> u64 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub fn take(&mut self, count: u64) -> Parsed<&'r [u64]> {
        usize::try_from(count).ok().and_then(|count| self.0.split_off(..count)).map_or_else(too_few, Ok)
    }

    pub fn rest(&mut self) -> &'r [u64] {
        std::mem::take(&mut self.0)
    }

    /// Fails if what is left says anything. LLVM adds fields at the end, and zero is what they meant before.
    #[inline(always)]
    pub fn finish(self) -> Parsed<()> {
        self.0.iter().find(|&&field| field != 0).map_or(Ok(()), |&field| unknown("last field with the value", field))
    }

    /// A half-open range of integers of `width` bits.
    pub fn range(&mut self, width: u64) -> Parsed<[ApInt; 2]> {
        let width = int_width(width)?;
        if width <= 64 {
            return Ok([self.next()?, self.next()?].map(|bound| ApInt::from_i64(width, signed(bound))));
        }
        let lens = self.next()?;
        Ok([self.take(lens & 0xffff_ffff)?, self.take(lens >> 32)?].map(|words| wide_int(width, words)))
    }
}

#[cold]
fn too_few<T>() -> Parsed<T> {
    fail("a record has too few fields")
}

/// The string that has a byte in each field.
pub(super) fn text(fields: &[u64]) -> Vec<u8> {
    fields.iter().map(|&byte| byte as u8).collect()
}

pub(super) fn int_width(field: u64) -> Parsed<u32> {
    match u32::try_from(field) {
        Ok(width @ 1..=Type::MAX_INT_WIDTH) => Ok(width),
        _ => fail(format!("an integer type has 1 to {} bits", Type::MAX_INT_WIDTH)),
    }
}

/// The integer that has a signed word in each field, lowest first.
pub(super) fn wide_int(width: u32, fields: &[u64]) -> ApInt {
    ApInt::from_words(width, &fields.iter().map(|&word| signed(word) as u64).collect::<Vec<_>>())
}

pub(super) fn pointer_type(address_space: u64) -> Parsed<Type> {
    match u32::try_from(address_space) {
        Ok(space @ ..=Type::MAX_ADDRESS_SPACE) => Ok(Type::pointer(space)),
        _ => fail("an address space must fit in 24 bits"),
    }
}

/// An alignment is stored as its exponent plus one, and zero stands for none.
#[inline]
pub(super) fn alignment(field: u64) -> Parsed<Option<Align>> {
    match field {
        0 => Ok(None),
        1..=33 => Ok(Align::new(1 << (field - 1))),
        _ => fail("an alignment can be 2^32 at most"),
    }
}
