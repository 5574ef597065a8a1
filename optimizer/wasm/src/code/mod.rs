//! WebAssembly instructions, block exits, and their encoding.

mod encode;
mod exit;
mod linker;
pub(crate) mod opcode;
pub(crate) mod print;

pub(crate) use encode::{Body, Fixup, FixupKind, encode, signed_leb, signed_leb_len, unsigned_leb};
pub(crate) use exit::{Cases, Catch, Exit, Handlers, Tag, Test};
pub(crate) use linker::{CALL_TABLE, FUNCTION_TABLE, FUNCTION_TABLE_NAME, LinkerGlobal, TableId};

use crate::ValType;
use opcode::Opcode;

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
    /// An instruction without an immediate.
    Plain(Opcode),
    /// An instruction on this lane of a vector.
    Lane(Opcode, u8),
    /// A `v128.const` or a shuffle, with the index of its bytes among the function's vectors.
    Vector(Opcode, u32),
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
        opcode: Opcode,
        align_log2: u8,
        /// Only for the accesses to one lane of a vector.
        lane: u8,
        offset: u32,
        symbol: Option<SymbolId>,
    },
    Call(SymbolId, Arity),
    /// A call through a table, with an index into the body's signatures.
    CallIndirect(u32, Arity, TableId),
    TailCall(SymbolId, Arity),
    TailCallIndirect(u32, Arity, TableId),
    /// Moves a value that is not an operand from the stack to a numbered local of its type. That is how the results
    /// of a call that has several, and caught exceptions, reach the code that uses them.
    Park(ValType, u32),
    /// Reads such a local.
    Unpark(ValType, u32),
    /// An `i32.const` of a variable's offset in the block of its thread.
    ThreadOffset(SymbolId),
    /// A `global.get` or `global.set` of a global that the linker defines.
    Linker(Opcode, LinkerGlobal),
    /// Likewise, of one of the program's own.
    Global(Opcode, SymbolId),
    /// An instruction on one table.
    Table(Opcode, TableId),
    /// A `table.copy` to the first table from the second.
    TableCopy(TableId, TableId),
    /// A `ref.null`, or a `select` of references.
    Typed(Opcode, ValType),
    Block(Option<ValType>),
    Loop,
    If(Option<ValType>),
    Br(u32),
    BrIf(u32),
    /// A `br_table` with this many labels before the default. They all follow as `Label`s.
    BrTable(u32),
    Label(u32),
    Throw(Tag),
    /// The `try`, `catch` and `rethrow` of the legacy encoding.
    Try,
    Catch(Tag),
    Rethrow(u32),
    /// For the legacy encoding, until `flow` has replaced it: throws the exception in this slot again.
    Resume(u32),
    /// Likewise: whether the exception that has just been caught came without a payload.
    IsForeign,
    /// A `try_table` with this many clauses. They all follow as `Clause`s.
    TryTable(u32),
    Clause(Catch, u32),
    /// No instruction: the start of this one of the body's [runs](crate::debug).
    Location(u32),
}

const _: () = assert!(size_of::<Op>() <= 16);

impl Op {
    pub const GET_THREAD_BASE: Self = Self::Linker(opcode::GLOBAL_GET, LinkerGlobal::ThreadBase);
    pub const GET_STACK_POINTER: Self = Self::Linker(opcode::GLOBAL_GET, LinkerGlobal::StackPointer);
    pub const SET_STACK_POINTER: Self = Self::Linker(opcode::GLOBAL_SET, LinkerGlobal::StackPointer);

    /// Whether this pushes a number that is known before linking.
    pub fn is_number(self) -> bool {
        matches!(self, Op::I32(_) | Op::I64(_) | Op::F32(_) | Op::F64(_))
    }

    /// Whether this pushes what a fresh local holds.
    pub fn is_zero(self) -> bool {
        matches!(self, Op::I32(0) | Op::I64(0) | Op::F32(0) | Op::F64(0))
    }

    /// Whether an `end` belongs to this.
    pub fn opens_scope(self) -> bool {
        matches!(self, Op::Block(_) | Op::Loop | Op::If(_) | Op::Try | Op::TryTable(_))
    }

    /// `None` for what is a part of another instruction, or will be replaced.
    #[inline]
    pub fn opcode(self) -> Option<Opcode> {
        Some(match self {
            Op::Plain(opcode) | Op::Lane(opcode, _) | Op::Vector(opcode, _) | Op::Access { opcode, .. } => opcode,
            Op::Get(_) | Op::Take(_) => opcode::LOCAL_GET,
            Op::Set(_) => opcode::LOCAL_SET,
            Op::Tee(_) => opcode::LOCAL_TEE,
            Op::I32(_) | Op::Address(..) | Op::FunctionPointer(_) | Op::ThreadOffset(_) => opcode::CONST.0,
            Op::I64(_) => opcode::CONST.1,
            Op::F32(_) => opcode::F_CONST.0,
            Op::F64(_) => opcode::F_CONST.1,
            Op::Call(..) => opcode::CALL,
            Op::CallIndirect(..) => opcode::CALL_INDIRECT,
            Op::TailCall(..) => opcode::RETURN_CALL,
            Op::TailCallIndirect(..) => opcode::RETURN_CALL_INDIRECT,
            Op::Linker(opcode, _) | Op::Global(opcode, _) | Op::Table(opcode, _) | Op::Typed(opcode, _) => opcode,
            Op::TableCopy(..) => opcode::TABLE_COPY,
            Op::Block(_) => opcode::BLOCK,
            Op::Loop => opcode::LOOP,
            Op::If(_) => opcode::IF,
            Op::Br(_) => opcode::BR,
            Op::BrIf(_) => opcode::BR_IF,
            Op::BrTable(_) => opcode::BR_TABLE,
            Op::Throw(_) => opcode::THROW,
            Op::Try => opcode::TRY,
            Op::Catch(_) => opcode::CATCH,
            Op::Rethrow(_) => opcode::RETHROW,
            Op::TryTable(_) => opcode::TRY_TABLE,
            Op::Label(_) | Op::Clause(..) | Op::Location(_) => return None,
            Op::Park(..) | Op::Unpark(..) | Op::Resume(_) | Op::IsForeign => return None,
        })
    }

    /// What this does to the stack, leaving aside what a branch or the end of a scope carries.
    pub fn arity(self) -> Arity {
        match self {
            Op::Call(_, arity)
            | Op::CallIndirect(_, arity, _)
            | Op::TailCall(_, arity)
            | Op::TailCallIndirect(_, arity, _) => arity,
            Op::Unpark(..) | Op::IsForeign => Arity::new(0, 1),
            Op::Park(..) => Arity::new(1, 0),
            _ => self.opcode().map_or(Arity::new(0, 0), |opcode| Arity::new(opcode.pops(), opcode.pushes())),
        }
    }

    /// About how many bytes this takes once it is linked.
    pub fn size(self) -> u32 {
        match self {
            Op::Label(_) => 1,
            Op::Plain(opcode) => opcode.bytes().len() as u32,
            Op::Lane(opcode, _) => opcode.bytes().len() as u32 + 1,
            Op::Vector(opcode, _) => opcode.bytes().len() as u32 + 16,
            Op::I32(number) => 1 + signed_leb_len(number.into()),
            Op::I64(number) => 1 + signed_leb_len(number),
            Op::F32(_) | Op::Address(..) => 5,
            Op::F64(bits) => as_integer(bits).map_or(9, |number| 2 + signed_leb_len(number.into())),
            Op::Access { symbol: Some(_), .. } => 6,
            Op::Access { .. } | Op::Call(..) | Op::CallIndirect(..) | Op::FunctionPointer(_) => 3,
            Op::Location(_) => 0,
            _ => 2,
        }
    }

    /// The function or data that this names.
    pub fn symbol_mut(&mut self) -> Option<&mut SymbolId> {
        match self {
            Op::Address(symbol, _) | Op::FunctionPointer(symbol) | Op::ThreadOffset(symbol) => Some(symbol),
            Op::Call(symbol, _) | Op::TailCall(symbol, _) => Some(symbol),
            Op::Access { symbol, .. } => symbol.as_mut(),
            _ => None,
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

/// The `i32` that converts to the `f64` with these bits. That is shorter than the constant, and engines fold it.
fn as_integer(bits: u64) -> Option<i32> {
    let number = f64::from_bits(bits) as i32;
    (f64::from(number).to_bits() == bits).then_some(number)
}
