//! Turns instructions into bytes, leaving out the numbers that only the whole module determines.

use super::opcode::{self, Immediate};
use super::{Catch, FUNCTION_TABLE, Op, TableId};
use crate::debug::FunctionInfo;
use crate::{Signature, ValType};

/// An encoded function: its local declarations and its instructions.
#[derive(Default)]
pub(crate) struct Body {
    pub bytes: Vec<u8>,
    /// The numbers to insert, in ascending order of offset. They take no room in `bytes`.
    pub fixups: Vec<Fixup>,
    /// The signatures of indirect calls.
    pub signatures: Vec<Signature>,
    pub debug: Option<Box<FunctionInfo>>,
    /// What it was encoded from, if that may yet be shared with other functions.
    pub code: Option<Box<crate::sharing::Code>>,
}

/// A number in code or data that the writer or the linker fills in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fixup {
    pub offset: u32,
    pub kind: FixupKind,
    /// A symbol; for `Signature`, an index into the body's signatures, and so on.
    pub target: u32,
    pub addend: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FixupKind {
    /// The index of a function.
    Function,
    /// A function's slot in the table.
    Slot,
    /// An address as a constant.
    Address,
    /// An address as the offset of a load or store.
    Offset,
    /// In data, an address less that of the fixup itself.
    Distance,
    /// The index of a function type.
    Signature,
    /// The index of the function table.
    FunctionTable,
    /// The index of any other table.
    Table,
    /// The index of a global.
    Global,
    /// The index of a [`LinkerGlobal`](super::LinkerGlobal).
    LinkerGlobal,
    /// The index of the global in which a loader puts an address or a function's slot.
    GotEntry,
    /// An address less `__memory_base`.
    RelativeAddress,
    /// A function's slot less `__table_base`.
    RelativeSlot,
    /// The offset of a thread-local variable.
    ThreadOffset,

    /// The index of a [`Tag`](super::Tag).
    Tag,
    /// No number, but the start of one of the body's [runs](crate::debug).
    Location,
}

impl FixupKind {
    pub fn names_symbol(self) -> bool {
        !matches!(self, Self::Signature | Self::FunctionTable | Self::LinkerGlobal | Self::Tag | Self::Location)
    }
}

pub(crate) fn unsigned_leb(out: &mut Vec<u8>, mut value: u32) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

pub(crate) fn signed_leb(out: &mut Vec<u8>, mut value: i64) {
    while !(-0x40..0x40).contains(&value) {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8 & 0x7f);
}

pub(crate) fn signed_leb_len(value: i64) -> u32 {
    (65 - (value ^ (value >> 63)).leading_zeros()).div_ceil(7)
}

fn type_code(ty: Option<ValType>) -> u8 {
    match ty {
        Some(ValType::I32) => 0x7f,
        Some(ValType::I64) => 0x7e,
        Some(ValType::F32) => 0x7d,
        Some(ValType::F64) => 0x7c,
        Some(ValType::V128) => 0x7b,
        Some(ValType::ExnRef) => 0x69,
        Some(ValType::ExternRef) => 0x6f,
        Some(ValType::FuncRef) => 0x70,
        None => 0x40,
    }
}

/// Encodes a function with these locals after its parameters. `vectors` holds the bytes of its `Op::Vector`s.
pub(crate) fn encode(locals: &[ValType], ops: &[Op], vectors: &[[u8; 16]]) -> Body {
    let mut body = Body { bytes: Vec::with_capacity(2 * ops.len() + 16), ..Body::default() };
    let runs = locals.chunk_by(|a, b| a == b);
    unsigned_leb(&mut body.bytes, runs.clone().count() as u32);
    for run in runs {
        unsigned_leb(&mut body.bytes, run.len() as u32);
        body.bytes.push(type_code(Some(run[0])));
    }
    for &op in ops {
        body.write(op, vectors);
    }
    body.write(Op::Plain(opcode::END), vectors);
    body
}

impl Body {
    /// Appends an instruction.
    pub fn write(&mut self, op: Op, vectors: &[[u8; 16]]) {
        if let Op::F64(bits) = op
            && let Some(number) = super::as_integer(bits)
        {
            self.write(Op::I32(number), vectors);
            return self.write(Op::Plain(opcode::CONVERT_I32_S.1), vectors);
        }
        let out = &mut self.bytes;
        match op.opcode().map_or(&[][..], opcode::Opcode::bytes) {
            &[only] => out.push(only),
            bytes => out.extend_from_slice(bytes),
        }
        match op {
            Op::Plain(_) => {}
            Op::Get(local) | Op::Take(local) | Op::Set(local) | Op::Tee(local) => unsigned_leb(out, local),
            Op::Lane(_, lane) => out.push(lane),
            Op::Vector(_, index) => out.extend(vectors[index as usize]),
            Op::I32(value) => signed_leb(out, value.into()),
            Op::I64(value) => signed_leb(out, value),
            Op::F32(bits) => out.extend(bits.to_le_bytes()),
            Op::F64(bits) => out.extend(bits.to_le_bytes()),
            Op::Address(symbol, addend) => self.fixup(FixupKind::Address, symbol, addend),
            Op::FunctionPointer(symbol) => self.fixup(FixupKind::Slot, symbol, 0),
            Op::Access { opcode, align_log2, lane, offset, symbol } => {
                out.push(align_log2);
                match symbol {
                    Some(symbol) => self.fixup(FixupKind::Offset, symbol, offset as i32),
                    None => unsigned_leb(out, offset),
                }
                if opcode.immediate() == Immediate::MemoryAndLane {
                    self.bytes.push(lane);
                }
            }
            Op::Call(symbol, _) | Op::TailCall(symbol, _) => self.fixup(FixupKind::Function, symbol, 0),
            Op::CallIndirect(signature, _, table) | Op::TailCallIndirect(signature, _, table) => {
                self.fixup(FixupKind::Signature, signature, 0);
                self.table(table);
            }
            Op::ThreadOffset(symbol) => self.fixup(FixupKind::ThreadOffset, symbol, 0),
            Op::Linker(_, global) => self.fixup(FixupKind::LinkerGlobal, global as u32, 0),
            Op::Global(_, symbol) => self.fixup(FixupKind::Global, symbol, 0),
            Op::Table(_, table) => self.table(table),
            Op::TableCopy(to, from) => [to, from].into_iter().for_each(|table| self.table(table)),
            Op::Typed(opcode::TYPED_SELECT, ty) => out.extend([1, type_code(Some(ty))]),
            Op::Typed(_, ty) => out.push(type_code(Some(ty))),
            Op::Block(result) | Op::If(result) => out.push(type_code(result)),
            Op::Loop | Op::Try => out.push(type_code(None)),
            Op::Br(depth) | Op::BrIf(depth) | Op::Label(depth) | Op::Rethrow(depth) => unsigned_leb(out, depth),
            Op::BrTable(count) => unsigned_leb(out, count),
            Op::Throw(tag) | Op::Catch(tag) => self.fixup(FixupKind::Tag, tag as u32, 0),
            Op::TryTable(count) => out.extend([type_code(None), count as u8]),
            Op::Clause(catch, depth) => {
                out.push(catch.clause().1);
                if let Catch::Tag(tag) = catch {
                    self.fixup(FixupKind::Tag, tag as u32, 0);
                }
                unsigned_leb(&mut self.bytes, depth);
            }
            Op::Location(index) => self.fixup(FixupKind::Location, index, 0),
            Op::Park(..) | Op::Unpark(..) => unreachable!("parked values have been given locals"),
            Op::Resume(_) | Op::IsForeign => unreachable!("the function has been split at its handler"),
        }
    }

    fn table(&mut self, table: TableId) {
        self.fixup(if table == FUNCTION_TABLE { FixupKind::FunctionTable } else { FixupKind::Table }, table, 0);
    }

    /// Appends a number that is not known yet.
    pub fn fixup(&mut self, kind: FixupKind, target: u32, addend: i32) {
        self.fixups.push(Fixup { offset: self.bytes.len() as u32, kind, target, addend });
    }

    /// Appends the body to `out`, calling `fill` to write the number of each fixup.
    pub fn splice(&self, out: &mut Vec<u8>, mut fill: impl FnMut(&mut Vec<u8>, &Fixup)) {
        let mut done = 0;
        for fixup in &self.fixups {
            out.extend_from_slice(&self.bytes[done..fixup.offset as usize]);
            done = fixup.offset as usize;
            fill(out, fixup);
        }
        out.extend_from_slice(&self.bytes[done..]);
    }
}
