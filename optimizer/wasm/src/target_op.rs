//! The code generator's own operations, which the stages before selection write into the IR as [`Op::Target`].
//!
//! The reader has no syntax for that, so no program can name one.

use std::fmt;

use llathe_ir::{Builder, Flags, Function, Inst, Op, Type, Value};

use crate::code::opcode::{Immediate, Opcode};
use crate::code::{LinkerGlobal, Tag};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TargetOp {
    /// A SIMD or atomic instruction. Its immediate is a lane, the log2 of an alignment, or the index of a shuffle's
    /// lanes. The upper bits of its narrow integer operands do not matter, and its result is never a narrow integer.
    Instruction(Opcode, u32),
    /// Gives what a block's `switch` is on, to say that the block is the body of a `try`. Such a block holds one call
    /// and follows its only predecessor. Each case is a [`Catch`](crate::code::Catch) with its handler, and the default
    /// is where the call returns to. None of these blocks has a phi.
    Try,
    /// `[payload]`
    Throw(Tag),
    /// Throws the reference that was caught into this slot.
    Rethrow(u32),
    /// Gives the payload that was caught. It comes first in a handler.
    Payload,
    /// Gives 1 if the exception that has just been caught has no payload. Only the legacy encoding has it.
    IsForeign,
    /// Gives the address, size or alignment of the running thread's variables. Where those are ordinary ones, that of none.
    Thread(LinkerGlobal),
    /// This one of the instructions that [`Legalized`](crate::legalize::Legalized) holds. It keeps its place among effects.
    Verbatim(u32),
}

// The numbers of the operations that are no instruction lie above those of all that are.
const TRY: u16 = u16::MAX;
const THROW: u16 = TRY - 1;
const RETHROW: u16 = TRY - 2;
const PAYLOAD: u16 = TRY - 3;
const IS_FOREIGN: u16 = TRY - 4;
const THREAD: u16 = TRY - 5;
const VERBATIM: u16 = TRY - 6;

impl TargetOp {
    pub fn of(op: Op) -> Option<Self> {
        let Op::Target { opcode, immediate, .. } = op else { return None };
        Some(match opcode {
            TRY => Self::Try,
            THROW => Self::Throw(Tag::ALL[immediate as usize]),
            RETHROW => Self::Rethrow(immediate),
            PAYLOAD => Self::Payload,
            IS_FOREIGN => Self::IsForeign,
            THREAD => Self::Thread(LinkerGlobal::ALL[immediate as usize]),
            VERBATIM => Self::Verbatim(immediate),
            _ => Self::Instruction(Opcode::from_index(opcode), immediate),
        })
    }

    /// The opcode, immediate and operands of the instruction that gives `value`, if one does.
    pub fn instruction(f: Function<'_>, value: Value) -> Option<(Opcode, u32, &[Value])> {
        let inst = value.as_inst()?;
        let Self::Instruction(opcode, immediate) = Self::of(f.op(inst))? else { return None };
        Some((opcode, immediate, f.body().operands(inst)))
    }

    /// Whether `switch` ends the body of a `try`.
    pub fn is_try(f: Function<'_>, switch: Inst) -> bool {
        f.op(switch) == Op::Switch && f.def(f.operand(switch, 0)).and_then(|(op, _)| Self::of(op)) == Some(Self::Try)
    }

    pub fn emit(self, build: &mut Builder<'_, '_>, ty: Type, operands: &[Value]) -> Value {
        build.emit(self.into(), ty, Flags::empty(), operands).into()
    }
}

impl From<TargetOp> for Op {
    fn from(op: TargetOp) -> Self {
        let (opcode, immediate) = match op {
            TargetOp::Instruction(opcode, immediate) => (opcode.index(), immediate),
            TargetOp::Try => (TRY, 0),
            TargetOp::Throw(tag) => (THROW, tag as u32),
            TargetOp::Rethrow(slot) => (RETHROW, slot),
            TargetOp::Payload => (PAYLOAD, 0),
            TargetOp::IsForeign => (IS_FOREIGN, 0),
            TargetOp::Thread(global) => (THREAD, global as u32),
            TargetOp::Verbatim(index) => (VERBATIM, index),
        };
        let is_pure = matches!(op, TargetOp::Instruction(opcode, _) if !opcode.is_atomic());
        Self::Target { opcode, immediate, is_pure }
    }
}

impl fmt::Display for TargetOp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Instruction(opcode, lane) if opcode.immediate() == Immediate::Lane => write!(f, "{opcode} {lane}"),
            Self::Instruction(opcode, _) => write!(f, "{opcode}"),
            Self::Try => f.write_str("try"),
            Self::Throw(tag) => write!(f, "throw {}", tag.name()),
            Self::Rethrow(slot) => write!(f, "rethrow {slot}"),
            Self::Payload => f.write_str("payload"),
            Self::IsForeign => f.write_str("is_foreign"),
            Self::Thread(global) => f.write_str(global.name()),
            Self::Verbatim(index) => write!(f, "verbatim {index}"),
        }
    }
}
