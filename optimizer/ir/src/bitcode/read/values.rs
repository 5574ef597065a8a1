//! Values by their numbers: the module's globals and constants, and after them those of one function.

use rustc_hash::FxHashMap;

use super::error::{fail, missing};
use crate::read::Parsed;
use crate::read::expressions::{RETIRED, has_retired_part};
use crate::{Context, Global, Symbol, Type, Value};

#[derive(Clone, Copy)]
pub(super) struct Typed {
    pub value: Value,
    pub ty: Type,
}

impl Typed {
    /// The entry of a value that is not known yet, or of an old intrinsic that can only be called.
    pub const NONE: Self = Self { value: Value::NULL, ty: Type::VOID };

    #[inline(always)]
    pub fn is_none(self) -> bool {
        self.ty == Type::VOID
    }
}

/// How large a constant is when the parts that it shares are written out.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub depth: usize,
    pub parts: u64,
}

/// A `blockaddress`, whose block can only be labelled when its function has been read.
#[derive(Clone, Copy)]
pub(super) struct BlockReference {
    pub function: Global,
    pub block: u64,
    pub label: Symbol,
    pub offset: usize,
}

/// The values of the module, or of one function.
#[derive(Default)]
pub(super) struct ValueTable {
    pub entries: Vec<Typed>,
    /// The extent of each constant that has parts.
    pub extents: FxHashMap<Value, Extent>,
    /// Whether some constant is an expression that LLVM has retired.
    pub has_retired: bool,
    pub block_references: Vec<BlockReference>,
}

/// Two tables, of which the second goes on counting where the first ends.
#[derive(Clone, Copy)]
pub(super) struct Values<'t>(pub &'t ValueTable, pub &'t ValueTable);

impl Values<'_> {
    /// The entry of a number, which is [`Typed::NONE`] beyond the tables.
    #[inline(always)]
    pub fn get(self, number: u64) -> Typed {
        let index = usize::try_from(number).unwrap_or(usize::MAX);
        match index.checked_sub(self.0.entries.len()) {
            None => self.0.entries[index],
            Some(index) => self.1.entries.get(index).copied().unwrap_or(Typed::NONE),
        }
    }

    #[inline]
    pub fn constant(self, number: u64) -> Parsed<Typed> {
        let entry = self.get(number);
        if entry.is_none() || !entry.value.is_const() { missing("constant", number) } else { Ok(entry) }
    }

    pub fn is_retired(self, cx: &Context, value: Value) -> bool {
        (self.0.has_retired || self.1.has_retired) && has_retired_part(cx, value)
    }

    /// A constant that is used outside any instruction.
    pub fn lasting_constant(self, cx: &Context, number: u64) -> Parsed<Typed> {
        let entry = self.constant(number)?;
        if self.is_retired(cx, entry.value) { fail(RETIRED) } else { Ok(entry) }
    }
}
