//! WebAssembly instructions, block exits, and their encoding.

mod encode;
mod exit;
pub(crate) mod opcode;

pub(crate) use encode::{Body, Fixup, FixupKind, SourceLocation, encode, signed_leb, signed_leb_len, unsigned_leb};
pub(crate) use exit::{Cases, Catch, Exit, Handlers, Tag, Test};

use crate::ValType;

/// An index into the symbols of the module.
pub(crate) type SymbolId = u32;

/// How many values an instruction takes from the stack, and how many it leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Arity {
    pub pops: u16,
    pub pushes: u16,
}

impl Arity {
    pub fn new(pops: usize, pushes: usize) -> Self {
        Self { pops: pops as u16, pushes: pushes as u16 }
    }
}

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
        /// Only for the accesses to one lane of a vector.
        lane: u8,
        offset: u32,
        symbol: Option<SymbolId>,
    },
    Call(SymbolId, Arity),
    /// A call through the table, with an index into the body's signatures.
    CallIndirect(u32, Arity),
    TailCall(SymbolId, Arity),
    TailCallIndirect(u32, Arity),
    /// Moves a value that is not an operand from the stack to a numbered local of its type. That is how the results
    /// of a call that has several, and caught exceptions, reach the code that uses them.
    Park(ValType, u32),
    /// Reads such a local.
    Unpark(ValType, u32),
    /// An `i32.const` of a variable's offset in the block of its thread.
    ThreadOffset(SymbolId),
    GetThreadBase,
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
        arity: Arity,
    },
    Block(Option<ValType>),
    Loop,
    If(Option<ValType>),
    Br(u32),
    BrIf(u32),
    /// A `br_table` with this many labels before the default. They all follow as `Label`s.
    BrTable(u32),
    Label(u32),
    Throw(Tag),
    /// The `try`, `catch`, `catch_all` and `rethrow` of the legacy encoding.
    Try,
    Catch(Tag),
    CatchAll,
    Rethrow(u32),
    /// For the legacy encoding, until `flow` has replaced it: throws the exception in this slot again.
    Resume(u32),
    /// Likewise: whether the exception that has just been caught came without a payload.
    IsForeign,
    /// A `try_table` with this many clauses. They all follow as `Clause`s.
    TryTable(u32),
    Clause(Catch, u32),
    /// No instruction: what follows comes from this one of the body's source locations.
    Location(u32),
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

    /// What this does to the stack, leaving aside what a branch or the end of a scope carries.
    pub fn arity(self) -> Arity {
        let (pops, pushes) = match self {
            Op::Call(_, arity) | Op::CallIndirect(_, arity) | Op::Raw { arity, .. } => return arity,
            Op::TailCall(_, arity) | Op::TailCallIndirect(_, arity) => return arity,
            Op::Plain(code) => opcode::arity(code),
            Op::Unpark(..) | Op::ThreadOffset(_) | Op::GetThreadBase | Op::IsForeign => (0, 1),
            Op::CatchAll | Op::Rethrow(_) | Op::Resume(_) => (0, 0),
            Op::Park(..) | Op::Throw(_) => (1, 0),
            Op::Try | Op::Catch(_) | Op::TryTable(_) | Op::Clause(..) | Op::Location(_) => (0, 0),
            Op::Get(_) | Op::Take(_) | Op::GetStackPointer | Op::MemorySize => (0, 1),
            Op::I32(_) | Op::I64(_) | Op::F32(_) | Op::F64(_) | Op::Address(..) | Op::FunctionPointer(_) => (0, 1),
            Op::Set(_) | Op::SetStackPointer | Op::If(_) | Op::BrIf(_) | Op::BrTable(_) => (1, 0),
            Op::Access { opcode: opcode::V128_LOAD8_LANE..opcode::V128_STORE8_LANE, .. } => (2, 1),
            Op::Access { opcode: opcode::V128_STORE | opcode::I32_STORE..opcode::V128_LOAD32_ZERO, .. } => (2, 0),
            Op::Tee(_) | Op::TruncSat(_) | Op::Access { .. } | Op::MemoryGrow => (1, 1),
            Op::MemoryCopy | Op::MemoryFill => (3, 0),
            Op::Block(_) | Op::Loop | Op::Br(_) | Op::Label(_) => (0, 0),
        };
        Arity { pops, pushes }
    }

    /// About how many bytes this takes once it is linked.
    pub fn size(self) -> u32 {
        match self {
            Op::Plain(_) | Op::Label(_) => 1,
            Op::I32(number) => 1 + signed_leb_len(number.into()),
            Op::I64(number) => 1 + signed_leb_len(number),
            Op::F32(_) | Op::Address(..) => 5,
            Op::F64(_) => 9,
            Op::Access { symbol: Some(_), .. } => 6,
            Op::Access { .. } | Op::Call(..) | Op::CallIndirect(..) | Op::FunctionPointer(_) | Op::MemoryFill => 3,
            Op::MemoryCopy => 4,
            Op::Raw { len, .. } => len,
            _ => 2,
        }
    }

    /// The local that this reads or writes.
    pub fn local_mut(&mut self) -> Option<&mut u32> {
        match self {
            Op::Get(local) | Op::Take(local) | Op::Set(local) | Op::Tee(local) => Some(local),
            _ => None,
        }
    }
}
