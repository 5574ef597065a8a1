//! Turns instructions into bytes, leaving out the numbers that only the whole module determines.

use llathe_ir::Md;

use super::{Catch, Op, opcode};
use crate::{Signature, ValType};

/// An encoded function: its local declarations and its instructions.
#[derive(Default)]
pub(crate) struct Body {
    pub bytes: Vec<u8>,
    /// The numbers to insert, in ascending order of offset. They take no room in `bytes`.
    pub fixups: Vec<Fixup>,
    /// The signatures of indirect calls.
    pub signatures: Vec<Signature>,
    pub locations: Vec<SourceLocation>,
}

/// A position in the program's source. Lines and columns count from 1, and a column of 0 is unknown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct SourceLocation {
    /// A `DIFile`.
    pub file: Md,
    pub line: u32,
    pub column: u16,
}

/// A number in code or data that the writer or the linker fills in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fixup {
    pub offset: u32,
    pub kind: FixupKind,
    /// A symbol; for `Signature`, an index into the body's signatures, and so on.
    pub target: u32,
    pub addend: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    Table,
    /// The index of the global that holds the stack pointer.
    StackPointer,
    /// The offset of a thread-local variable.
    ThreadOffset,
    /// The index of the global that such offsets count from.
    ThreadBase,
    /// The index of a [`Tag`](super::Tag).
    Tag,
    /// No number, but the start of the code for one of the body's source locations.
    Location,
}

impl FixupKind {
    pub fn names_symbol(self) -> bool {
        !matches!(
            self,
            Self::Signature | Self::Table | Self::StackPointer | Self::ThreadBase | Self::Tag | Self::Location
        )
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
        None => 0x40,
    }
}

/// Encodes a function with these locals after its parameters. `raw` holds the bytes of its `Op::Raw`s.
pub(crate) fn encode(locals: &[ValType], ops: &[Op], raw: &[u8]) -> Body {
    let mut body = Body { bytes: Vec::with_capacity(2 * ops.len() + 16), ..Body::default() };
    let runs = locals.chunk_by(|a, b| a == b);
    unsigned_leb(&mut body.bytes, runs.clone().count() as u32);
    for run in runs {
        unsigned_leb(&mut body.bytes, run.len() as u32);
        body.bytes.push(type_code(Some(run[0])));
    }
    for &op in ops {
        body.write(op, raw);
    }
    body.bytes.push(opcode::END);
    body
}

impl Body {
    fn write(&mut self, op: Op, raw: &[u8]) {
        match op {
            Op::Get(local) | Op::Take(local) => self.indexed(0x20, local),
            Op::Set(local) => self.indexed(0x21, local),
            Op::Tee(local) => self.indexed(0x22, local),
            Op::Plain(opcode) => self.bytes.push(opcode),
            Op::TruncSat(number) => self.bytes.extend([0xfc, number]),
            Op::I32(value) => self.integer(0x41, value.into()),
            Op::I64(value) => self.integer(0x42, value),
            Op::F32(bits) => self.float(0x43, &bits.to_le_bytes()),
            Op::F64(bits) => self.float(0x44, &bits.to_le_bytes()),
            Op::Address(symbol, addend) => self.fixed_up(0x41, FixupKind::Address, symbol, addend),
            Op::FunctionPointer(symbol) => self.fixed_up(0x41, FixupKind::Slot, symbol, 0),
            Op::Access { opcode, align_log2, lane, offset, symbol } => {
                if !(opcode::I32_LOAD..opcode::V128_LOAD8_LANE).contains(&opcode) {
                    self.bytes.push(0xfd);
                }
                self.bytes.push(opcode);
                match symbol {
                    Some(symbol) => self.fixed_up(align_log2, FixupKind::Offset, symbol, offset as i32),
                    None => self.indexed(align_log2, offset),
                }
                if (opcode::V128_LOAD8_LANE..opcode::V128_LOAD32_ZERO).contains(&opcode) {
                    self.bytes.push(lane);
                }
            }
            Op::Call(symbol, _) => self.fixed_up(0x10, FixupKind::Function, symbol, 0),
            Op::TailCall(symbol, _) => self.fixed_up(0x12, FixupKind::Function, symbol, 0),
            Op::CallIndirect(signature, _) | Op::TailCallIndirect(signature, _) => {
                self.fixed_up(
                    if let Op::CallIndirect(..) = op { 0x11 } else { 0x13 },
                    FixupKind::Signature,
                    signature,
                    0,
                );
                self.fixup(FixupKind::Table, 0, 0);
            }
            Op::Park(..) | Op::Unpark(..) => unreachable!("parked values have been given locals"),
            Op::ThreadOffset(symbol) => self.fixed_up(0x41, FixupKind::ThreadOffset, symbol, 0),
            Op::GetThreadBase => self.fixed_up(0x23, FixupKind::ThreadBase, 0, 0),
            Op::GetStackPointer => self.fixed_up(0x23, FixupKind::StackPointer, 0, 0),
            Op::SetStackPointer => self.fixed_up(0x24, FixupKind::StackPointer, 0, 0),
            Op::MemoryCopy => self.bytes.extend([0xfc, 10, 0, 0]),
            Op::MemoryFill => self.bytes.extend([0xfc, 11, 0]),
            Op::MemorySize => self.bytes.extend([0x3f, 0]),
            Op::MemoryGrow => self.bytes.extend([0x40, 0]),
            Op::Raw { start, len, .. } => self.bytes.extend_from_slice(&raw[start as usize..][..len as usize]),
            Op::Block(result) => self.bytes.extend([0x02, type_code(result)]),
            Op::Loop => self.bytes.extend([0x03, type_code(None)]),
            Op::If(result) => self.bytes.extend([0x04, type_code(result)]),
            Op::Br(depth) => self.indexed(0x0c, depth),
            Op::BrIf(depth) => self.indexed(0x0d, depth),
            Op::BrTable(count) => self.indexed(0x0e, count),
            Op::Label(depth) => unsigned_leb(&mut self.bytes, depth),
            Op::Throw(tag) => self.fixed_up(0x08, FixupKind::Tag, tag as u32, 0),
            Op::Try => self.bytes.extend([0x06, type_code(None)]),
            Op::Catch(tag) => self.fixed_up(0x07, FixupKind::Tag, tag as u32, 0),
            Op::CatchAll => self.bytes.push(0x19),
            Op::Rethrow(depth) => self.indexed(0x09, depth),
            Op::Resume(_) | Op::IsForeign => unreachable!("the function has been split at its handler"),
            Op::TryTable(count) => self.bytes.extend([0x1f, type_code(None), count as u8]),
            Op::Clause(Catch::Tag(tag), depth) => {
                self.fixed_up(0x00, FixupKind::Tag, tag as u32, 0);
                unsigned_leb(&mut self.bytes, depth);
            }
            Op::Clause(Catch::Any(_), depth) => self.indexed(0x03, depth),
            Op::Clause(Catch::Rest, depth) => self.indexed(0x02, depth),
            Op::Location(index) => self.fixup(FixupKind::Location, index, 0),
        }
    }

    fn indexed(&mut self, first: u8, index: u32) {
        self.bytes.push(first);
        unsigned_leb(&mut self.bytes, index);
    }

    fn integer(&mut self, opcode: u8, value: i64) {
        self.bytes.push(opcode);
        signed_leb(&mut self.bytes, value);
    }

    fn float(&mut self, opcode: u8, bytes: &[u8]) {
        self.bytes.push(opcode);
        self.bytes.extend_from_slice(bytes);
    }

    fn fixed_up(&mut self, first: u8, kind: FixupKind, target: u32, addend: i32) {
        self.bytes.push(first);
        self.fixup(kind, target, addend);
    }

    fn fixup(&mut self, kind: FixupKind, target: u32, addend: i32) {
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
