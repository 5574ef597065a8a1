//! The storage of a body, and the queries that need nothing else.

use std::iter::successors;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap};

use super::changes::Stamp;
use super::debug_records::DebugRecords;
use super::names::Names;
use super::uses::{Link, Slot};
use crate::{Attachments, Block, Flags, Inst, Intrinsic, Md, Op, SourcePos, Symbol, Type, Value};

#[derive(Clone)]
pub(super) struct InstData {
    pub op: Op,
    pub ty: Type,
    pub flags: Flags,
    /// The operands are `len` slots from `start`, with room for `capacity`.
    pub start: u32,
    pub len: u32,
    pub capacity: u32,
    pub first_use: PackedOption<Slot>,
    pub loc: PackedOption<Md>,
    pub attachments: Attachments,
    pub pos: SourcePos,
    pub touched: Stamp,
}

/// Where an instruction stands.
#[derive(Clone, Default)]
pub(super) struct InstPlace {
    pub block: PackedOption<Block>,
    pub prev: PackedOption<Inst>,
    pub next: PackedOption<Inst>,
    /// Rises along the block, with gaps.
    pub rank: u64,
}

#[derive(Clone, Default)]
pub(super) struct BlockData {
    pub first: PackedOption<Inst>,
    pub last: PackedOption<Inst>,
    pub prev: PackedOption<Block>,
    pub next: PackedOption<Block>,
    pub first_use: PackedOption<Slot>,
    pub placed: bool,
    pub address_taken: bool,
    pub touched: Stamp,
}

#[derive(Clone)]
pub(super) struct ParamData {
    pub ty: Type,
    pub first_use: PackedOption<Slot>,
}

/// The blocks and instructions of a function. Ids are not reused, unless it is [compacted](Self::compact).
#[derive(Clone, Default)]
pub struct Body {
    pub(super) params: Vec<ParamData>,
    pub(super) insts: PrimaryMap<Inst, InstData>,
    pub(super) places: PrimaryMap<Inst, InstPlace>,
    pub(super) blocks: PrimaryMap<Block, BlockData>,
    pub(super) operands: Vec<Value>,
    pub(super) links: Vec<Link>,
    pub(super) first_block: PackedOption<Block>,
    pub(super) last_block: PackedOption<Block>,
    pub(super) labels: Vec<(Symbol, Block)>,
    pub(super) names: Names,
    pub(super) debug: DebugRecords,
    pub(super) placed_insts: u32,
    pub(super) edits: u64,
    pub(super) graph_edits: u64,
    /// The edit count at which no peephole rule applied, or zero.
    pub(super) simplified_at: u64,
}

impl Body {
    /// A body with these parameters and no blocks.
    pub fn new(params: &[Type]) -> Self {
        Self { params: params.iter().map(|&ty| ParamData { ty, first_use: None.into() }).collect(), ..Self::default() }
    }

    /// The number of instructions in the blocks.
    #[inline]
    pub fn inst_count(&self) -> usize {
        self.placed_insts as usize
    }

    /// One more than the highest instruction id. Instructions made later have this id or above.
    #[inline]
    pub fn inst_id_bound(&self) -> usize {
        self.insts.len()
    }

    /// One more than the highest block id.
    #[inline]
    pub fn block_id_bound(&self) -> usize {
        self.blocks.len()
    }

    /// The number of parameters.
    #[inline]
    pub fn param_count(&self) -> usize {
        self.params.len()
    }

    /// The parameters, in order.
    pub fn params(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + use<> {
        (0..self.params.len() as u32).map(Value::param)
    }

    /// The block where the function starts. Panics if there are no blocks.
    #[inline]
    pub fn entry(&self) -> Block {
        self.first_block.expect("the function has a block")
    }

    /// The blocks, in the order in which they print.
    #[inline]
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        successors(self.first_block.expand(), |&block| self.next_block(block))
    }

    /// The block that prints after `block`.
    #[inline]
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.blocks[block].next.expand()
    }

    /// Whether `block` is part of the function.
    #[inline]
    pub fn has_block(&self, block: Block) -> bool {
        self.blocks.get(block).is_some_and(|data| data.placed)
    }

    /// Every instruction, block by block.
    #[inline]
    pub fn insts(&self) -> impl Iterator<Item = Inst> {
        let (mut next, mut block) = (None, self.first_block.expand());
        // Written out, as `flat_map` is too large to be inlined into a `for` loop.
        std::iter::from_fn(move || {
            while next.is_none() {
                let data = &self.blocks[block?];
                (next, block) = (data.first.expand(), data.next.expand());
            }
            next.inspect(|&inst| next = self.next_inst(inst))
        })
    }

    /// The instructions of a block, in order.
    #[inline]
    pub fn block_insts(&self, block: Block) -> impl Iterator<Item = Inst> {
        successors(self.first_inst(block), |&inst| self.next_inst(inst))
    }

    /// The instructions of a block, last first.
    #[inline]
    pub fn block_insts_reversed(&self, block: Block) -> impl Iterator<Item = Inst> {
        successors(self.last_inst(block), |&inst| self.prev_inst(inst))
    }

    /// The first instruction of a block.
    #[inline]
    pub fn first_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block].first.expand()
    }

    /// The last instruction of a block.
    #[inline]
    pub fn last_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block].last.expand()
    }

    /// The instruction that ends a finished block.
    #[inline]
    pub fn terminator(&self, block: Block) -> Inst {
        self.blocks[block].last.expect("the block is finished")
    }

    /// The next instruction in the block.
    #[inline]
    pub fn next_inst(&self, inst: Inst) -> Option<Inst> {
        self.places[inst].next.expand()
    }

    /// The previous instruction in the block.
    #[inline]
    pub fn prev_inst(&self, inst: Inst) -> Option<Inst> {
        self.places[inst].prev.expand()
    }

    /// Whether `inst` is in a block: it has been inserted and not erased.
    #[inline]
    pub fn is_placed(&self, inst: Inst) -> bool {
        self.places.get(inst).is_some_and(|place| place.block.is_some())
    }

    /// The block of a placed instruction.
    #[inline]
    pub fn block_of(&self, inst: Inst) -> Block {
        self.places[inst].block.expect("the instruction is placed")
    }

    /// Whether `first` stands before `second`, in constant time. Both are in one block.
    #[inline]
    pub fn comes_before(&self, first: Inst, second: Inst) -> bool {
        debug_assert_eq!(self.block_of(first), self.block_of(second));
        self.places[first].rank < self.places[second].rank
    }

    /// The operation.
    #[inline]
    pub fn op(&self, inst: Inst) -> Op {
        self.insts[inst].op
    }

    /// The type of the result, or `void`.
    #[inline]
    pub fn result_type(&self, inst: Inst) -> Type {
        self.insts[inst].ty
    }

    /// The flags.
    #[inline]
    pub fn flags(&self, inst: Inst) -> Flags {
        self.insts[inst].flags
    }

    /// The operands, laid out as [`Op`] says.
    #[inline]
    pub fn operands(&self, inst: Inst) -> &[Value] {
        let (start, len) = (self.insts[inst].start as usize, self.insts[inst].len as usize);
        // The range always exists. Without a way to panic, this is small enough to be inlined everywhere.
        self.operands.get(start..start + len).unwrap_or_default()
    }

    /// One operand.
    #[inline]
    pub fn operand(&self, inst: Inst, index: usize) -> Value {
        self.operands(inst)[index]
    }

    /// The operands that are instructions.
    #[inline]
    pub fn operand_insts(&self, inst: Inst) -> impl Iterator<Item = Inst> {
        self.operands(inst).iter().filter_map(|value| value.as_inst())
    }

    /// The known intrinsic that a `call` calls. Its arguments are the operands from 1 on.
    #[inline]
    pub fn intrinsic(&self, inst: Inst) -> Option<Intrinsic> {
        let data = &self.insts[inst];
        if let Op::Call(_) = data.op { self.operands.get(data.start as usize)?.as_intrinsic() } else { None }
    }

    /// The `!dbg` location.
    #[inline]
    pub fn loc(&self, inst: Inst) -> Option<Md> {
        self.insts[inst].loc.expand()
    }

    /// The metadata other than `!dbg`.
    #[inline]
    pub fn attachments(&self, inst: Inst) -> Attachments {
        self.insts[inst].attachments
    }

    /// Where the instruction, or the one that it was made for, was read.
    #[inline]
    pub fn pos(&self, inst: Inst) -> SourcePos {
        self.insts[inst].pos
    }

    /// The phis at the start of a block.
    #[inline]
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> {
        self.block_insts(block).take_while(|&inst| self.op(inst) == Op::Phi)
    }

    /// Whether a block starts with a phi.
    #[inline]
    pub fn has_phis(&self, block: Block) -> bool {
        self.phis(block).next().is_some()
    }

    /// The first instruction of a finished block that is not a phi.
    pub fn first_non_phi(&self, block: Block) -> Inst {
        self.block_insts(block).find(|&inst| self.op(inst) != Op::Phi).expect("the block is finished")
    }

    /// The first instruction that others can be put before. A `catchswitch` block has none.
    pub fn insertion_point(&self, block: Block) -> Option<Inst> {
        let first = self.first_non_phi(block);
        if self.op(first).is_pad() { self.next_inst(first) } else { Some(first) }
    }

    /// The value and origin of each edge into a phi.
    #[inline]
    pub fn incoming(&self, phi: Inst) -> impl DoubleEndedIterator<Item = (Value, Block)> + ExactSizeIterator + Clone {
        pairs(self.operands(phi))
    }

    /// The value of a phi on the edge from `pred`. Linear in the number of edges.
    #[inline]
    pub fn incoming_from(&self, phi: Inst, pred: Block) -> Option<Value> {
        self.incoming(phi).find(|entry| entry.1 == pred).map(|entry| entry.0)
    }

    /// The value and target of each case of a switch, without the default.
    #[inline]
    pub fn cases(&self, switch: Inst) -> impl DoubleEndedIterator<Item = (Value, Block)> + ExactSizeIterator + Clone {
        pairs(&self.operands(switch)[2..])
    }

    /// The block that operand `index` is.
    #[inline]
    pub fn block_operand(&self, inst: Inst, index: usize) -> Block {
        self.operand(inst, index).as_block().expect("the operand is a block")
    }

    /// The target of each edge out of `block`; a target repeats if several edges go there.
    #[inline]
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> + Clone {
        let terminator = self.last_inst(block).filter(|&last| self.op(last).is_terminator());
        terminator.map_or(&[][..], |inst| self.operands(inst)).iter().filter_map(|value| value.as_block())
    }

    /// The origin of each edge into `block`, reachable or not. The order depends on past edits.
    #[inline]
    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> {
        self.users(block)
            .filter(|&user| self.op(user).is_terminator())
            .filter_map(|user| self.places[user].block.expand())
    }

    /// The origin of the only edge into `block`.
    #[inline]
    pub fn single_predecessor(&self, block: Block) -> Option<Block> {
        let mut preds = self.predecessors(block);
        preds.next().filter(|_| preds.next().is_none())
    }

    /// The block that a `blockaddress` label names.
    pub fn labelled(&self, label: Symbol) -> Option<Block> {
        self.labels.iter().find(|entry| entry.0 == label).map(|entry| entry.1)
    }

    /// Each label that a `blockaddress` may name, with its block.
    pub fn labels(&self) -> &[(Symbol, Block)] {
        &self.labels
    }

    /// Whether a `blockaddress` may name this block. Such a block is never removed.
    #[inline]
    pub fn is_address_taken(&self, block: Block) -> bool {
        self.blocks[block].address_taken
    }

    /// The instructions made since [`inst_id_bound`](Self::inst_id_bound) was `bound`, placed or not.
    pub fn insts_since(&self, bound: usize) -> impl DoubleEndedIterator<Item = Inst> + use<> {
        (bound..self.insts.len()).map(Inst::new)
    }
}

#[inline]
fn pairs(operands: &[Value]) -> impl DoubleEndedIterator<Item = (Value, Block)> + ExactSizeIterator + Clone {
    operands
        .as_chunks()
        .0
        .iter()
        .map(|&[value, block]| (value, block.as_block().expect("every other operand is a block")))
}
