//! A function as WebAssembly instructions on SSA values: what selection builds, before there is a stack or a local.
//!
//! Blocks are in reverse postorder and values are numbered as they are made, so an operand has a lower number than its
//! user. A phi has no operands: each predecessor lists a copy to it instead.

mod print;
mod sink;
mod stackify;

use std::ops::Range;

use rustc_hash::FxHashMap;

pub(crate) use sink::sink;
pub(crate) use stackify::{Source, Stacked, StackedCopy, stackify};

use crate::ValType;
use crate::code::opcode::Opcode;
use crate::code::{Exit, Op};

/// An instruction, and the value that it gives.
pub(crate) type Val = u32;

/// What an instruction is, as far as moving it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Parameter,
    Phi,
    /// A constant or an address in the frame, which may be rematerialized at each use.
    Cheap,
    /// Depends on its operands alone. It may trap, so it is never moved up.
    Pure,
    Read,
    Write,
    /// A write that is skipped when the first operand, which is not passed to it, is zero.
    Guarded,
}

#[derive(Clone, Copy)]
pub(crate) struct Inst {
    pub op: Op,
    pub kind: Kind,
    pub ty: Option<ValType>,
    /// A block where the operands are available and that dominates every use.
    pub home: u32,
    /// Whether it stands for several instructions of the source, and so has no location of its own.
    shared: bool,
    first_operand: u32,
    operand_count: u32,
}

impl Inst {
    /// Whether it is a store that [`Function::cancel`] has taken back.
    fn is_cancelled(&self) -> bool {
        self.kind == Kind::Pure && self.ty.is_none()
    }
}

/// Gives a phi its value for the edges out of one block.
#[derive(Clone, Copy)]
pub(crate) struct Copy {
    pub phi: Val,
    pub value: Val,
}

#[derive(Default)]
pub(crate) struct Block {
    pub exit: Exit,
    operands: Range<usize>,
    copies: Range<usize>,
}

/// The first values are the parameters.
#[derive(Default)]
pub(crate) struct Function {
    pub insts: Vec<Inst>,
    pub blocks: Vec<Block>,
    /// The bytes of every `Op::Vector`.
    pub vectors: Vec<[u8; 16]>,
    /// With debug information, the [step](crate::debug) that each value was selected for.
    pub steps: Option<Vec<u32>>,
    operands: Vec<Val>,
    copies: Vec<Copy>,
    shared: FxHashMap<(Op, [Val; 2]), Val>,
    vector_indices: FxHashMap<[u8; 16], u32>,
}

impl Function {
    pub fn with_capacity(insts: usize, blocks: usize) -> Self {
        Self {
            insts: Vec::with_capacity(insts),
            operands: Vec::with_capacity(2 * insts),
            blocks: Vec::with_capacity(blocks),
            ..Self::default()
        }
    }

    pub fn inst(&self, value: Val) -> &Inst {
        &self.insts[value as usize]
    }

    pub fn operands(&self, value: Val) -> &[Val] {
        let inst = self.inst(value);
        &self.operands[inst.first_operand as usize..][..inst.operand_count as usize]
    }

    pub fn exit_operands(&self, block: &Block) -> &[Val] {
        &self.operands[block.operands.clone()]
    }

    pub fn copies(&self, block: &Block) -> &[Copy] {
        &self.copies[block.copies.clone()]
    }

    /// Whether the value is a constant, and so needs no other.
    pub fn is_constant(&self, value: Val) -> bool {
        let inst = self.inst(value);
        inst.kind == Kind::Cheap && inst.operand_count == 0
    }

    /// Adds an instruction to the block `home`.
    pub fn add(&mut self, home: u32, kind: Kind, op: Op, ty: Option<ValType>, operands: &[Val]) -> Val {
        let (first_operand, operand_count) = (self.operands.len() as u32, operands.len() as u32);
        self.operands.extend_from_slice(operands);
        self.insts.push(Inst { op, kind, ty, home, shared: false, first_operand, operand_count });
        self.insts.len() as Val - 1
    }

    /// Takes back a store.
    pub fn cancel(&mut self, store: Val) {
        // Nothing uses it, so as a pure instruction it is not needed.
        self.insts[store as usize].kind = Kind::Pure;
    }

    /// Adds a parameter or a phi.
    pub fn add_input(&mut self, home: u32, kind: Kind, ty: ValType) -> Val {
        self.add(home, kind, Op::Get(self.insts.len() as Val), Some(ty), &[])
    }

    /// The one instruction of the function that applies `op`, which cannot trap, to at most two operands.
    pub fn share(&mut self, kind: Kind, op: Op, ty: ValType, operands: &[Val]) -> Val {
        let mut key = [Val::MAX; 2];
        key[..operands.len()].copy_from_slice(operands);
        let next = self.insts.len() as Val;
        let value = *self.shared.entry((op, key)).or_insert(next);
        if value == next {
            // The operands' homes all dominate the use, so the last of them is dominated by the others.
            let home = operands.iter().map(|&operand| self.inst(operand).home).max().unwrap_or(0);
            self.add(home, kind, op, Some(ty), operands);
            self.insts[value as usize].shared = true;
        }
        value
    }

    /// The instruction with these bytes for its immediate.
    pub fn vector_op(&mut self, opcode: Opcode, bytes: [u8; 16]) -> Op {
        let index = self.vector_indices.entry(bytes).or_insert_with(|| {
            self.vectors.push(bytes);
            self.vectors.len() as u32 - 1
        });
        Op::Vector(opcode, *index)
    }

    /// Adds a copy to the block that `end_block` ends next.
    pub fn add_copy(&mut self, phi: Val, value: Val) {
        self.copies.push(Copy { phi, value });
    }

    pub fn end_block(&mut self, exit: Exit, operands: &[Val]) {
        let first = self.operands.len();
        self.operands.extend_from_slice(operands);
        let copies = self.blocks.last().map_or(0, |block| block.copies.end)..self.copies.len();
        self.blocks.push(Block { exit, operands: first..self.operands.len(), copies });
    }
}
