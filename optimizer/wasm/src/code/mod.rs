//! WebAssembly instructions, block exits, and their encoding.

mod encode;
mod exit;
pub(crate) mod opcode;

pub(crate) use encode::{Body, Fixup, FixupKind, encode, signed_leb, signed_leb_len, unsigned_leb};
pub(crate) use exit::{Cases, Exit, Test};

use crate::ValType;

/// An index into the symbols of the module.
pub(crate) type SymbolId = u32;

/// One WebAssembly instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Get(u32),
    /// A `local.get` that alone reads what was last written to the local.
    Take(u32),
    Set(u32),
    Tee(u32),
    /// An instruction of one byte.
    Plain(u8),
    /// A saturating conversion, by its number after the prefix.
    TruncSat(u8),
    I32(i32),
    I64(i64),
    F32(u32),
    F64(u64),
    /// An `i32.const` of an address in memory.
    Address(SymbolId, i32),
    /// An `i32.const` of a function's slot in the table.
    FunctionPointer(SymbolId),
    /// A load or store, whose offset is counted from `symbol` if there is one.
    Access {
        opcode: u8,
        align_log2: u8,
        offset: u32,
        symbol: Option<SymbolId>,
    },
    Call(SymbolId),
    /// A call through the table, with an index into the body's signatures.
    CallIndirect(u32),
    GetStackPointer,
    SetStackPointer,
    MemoryCopy,
    MemoryFill,
    MemorySize,
    MemoryGrow,
    /// An instruction that is already encoded, as a range of the function's raw bytes.
    Raw {
        start: u32,
        len: u32,
    },
    Block(Option<ValType>),
    Loop,
    If(Option<ValType>),
    Br(u32),
    BrIf(u32),
    /// A `br_table` with this many labels before the default. They all follow as `Label`s.
    BrTable(u32),
    Label(u32),
}

impl Op {
    /// Whether this pushes a number that is known before linking.
    pub fn is_number(self) -> bool {
        matches!(self, Op::I32(_) | Op::I64(_) | Op::F32(_) | Op::F64(_))
    }

    /// Whether this pushes what a fresh local holds.
    pub fn is_zero(self) -> bool {
        matches!(self, Op::I32(0) | Op::I64(0) | Op::F32(0) | Op::F64(0))
    }

    /// The local that this reads or writes.
    pub fn local_mut(&mut self) -> Option<&mut u32> {
        match self {
            Op::Get(local) | Op::Take(local) | Op::Set(local) | Op::Tee(local) => Some(local),
            _ => None,
        }
    }
}
