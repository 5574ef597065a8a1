//! The globals and tables that code names, and that no program defines.

use super::SymbolId;

/// The symbol of a table, or one of the two below.
pub(crate) type TableId = SymbolId;

/// The table that function pointers index.
pub(crate) const FUNCTION_TABLE: TableId = TableId::MAX;
pub(crate) const FUNCTION_TABLE_NAME: &str = "__indirect_function_table";
/// The table whose one slot holds a `funcref` while it is called.
pub(crate) const CALL_TABLE: TableId = TableId::MAX - 1;

/// An `i32` global that a linker defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LinkerGlobal {
    StackPointer,
    /// The address of the running thread's variables.
    ThreadBase,
    ThreadSize,
    ThreadAlign,
    /// The address at which the loader has put the module's data.
    MemoryBase,
    /// Likewise, its first slot in the table of functions.
    TableBase,
}

impl LinkerGlobal {
    pub const ALL: [Self; 6] =
        [Self::StackPointer, Self::ThreadBase, Self::ThreadSize, Self::ThreadAlign, Self::MemoryBase, Self::TableBase];

    pub fn name(self) -> &'static str {
        ["__stack_pointer", "__tls_base", "__tls_size", "__tls_align", "__memory_base", "__table_base"][self as usize]
    }

    pub fn named(name: &[u8]) -> Option<Self> {
        Self::ALL.into_iter().find(|global| global.name().as_bytes() == name)
    }

    pub fn is_mutable(self) -> bool {
        matches!(self, Self::StackPointer | Self::ThreadBase)
    }
}
