//! The natural loops of a function and how they nest, which LLVM calls `LoopInfo`.
//!
//! An edge to a block that dominates its origin is a backedge. The loop of a header is the header and all that
//! reaches one of its backedges without passing it, so backedges to one header make one loop.
//!
//! A cycle with several entries has no such header and is no loop. Its blocks belong to the natural loops around
//! it, if any, and those report [`Loop::has_irreducible_cycle`]. Unreachable blocks are in no loop, and edges from
//! them do not count.

mod build;

use std::fmt;
use std::ops::Range;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use llathe_ir::graph::{Cfg, DomTree};
use llathe_ir::{Block, Function, Sort};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::{Analyses, Analysis, Dependence};

/// Inner loops have lower ids than the loops around them.
#[derive(Clone, Copy, PartialEq, Eq)]
struct LoopId(u32);
entity_impl!(LoopId, "loop");

#[derive(Clone, Debug)]
struct LoopData {
    header: Block,
    parent: Option<LoopId>,
    children: Vec<LoopId>,
    depth: u32,
    /// The loop's part of [`LoopForest::order`].
    span: Range<u32>,
    latches: SmallVec<[Block; 2]>,
    entering: SmallVec<[Block; 2]>,
    preheader: Option<Block>,
    irreducible: bool,
}

/// All loops of a function. It takes time and space in proportion to the graph, however deep the loops nest.
#[derive(Clone, Debug)]
pub struct LoopForest {
    loops: PrimaryMap<LoopId, LoopData>,
    outermost: Vec<LoopId>,
    innermost: SecondaryMap<Block, PackedOption<LoopId>>,
    /// The blocks that are in a loop. Each loop is one run, which starts with its header.
    order: Vec<Block>,
    /// The index of each block in `order`, or `u32::MAX`.
    positions: SecondaryMap<Block, u32>,
    /// The edges that leave the innermost loop of their origin, sorted by the origin's position.
    leaving: Vec<(Block, Block)>,
    irreducible: bool,
}

impl LoopForest {
    fn get(&self, id: LoopId) -> Loop<'_> {
        Loop { forest: self, id }
    }

    /// The number of loops, at all depths.
    pub fn len(&self) -> usize {
        self.loops.len()
    }

    /// Whether there are no loops.
    pub fn is_empty(&self) -> bool {
        self.loops.is_empty()
    }

    /// Every loop, each before the loops around it. Reversed, each comes before the loops in it.
    pub fn inner_first(&self) -> impl DoubleEndedIterator<Item = Loop<'_>> + ExactSizeIterator {
        self.loops.keys().map(|id| self.get(id))
    }

    /// The loops that are in no other, in reverse postorder of their headers.
    pub fn outermost(&self) -> impl DoubleEndedIterator<Item = Loop<'_>> + ExactSizeIterator {
        self.outermost.iter().map(|&id| self.get(id))
    }

    /// The innermost loop that contains `block`.
    #[inline]
    pub fn innermost(&self, block: Block) -> Option<Loop<'_>> {
        self.innermost[block].expand().map(|id| self.get(id))
    }

    /// The loop whose header is `block`.
    #[inline]
    pub fn headed_by(&self, block: Block) -> Option<Loop<'_>> {
        self.innermost(block).filter(|found| found.header() == block)
    }

    /// The number of loops that contain `block`.
    #[inline]
    pub fn depth(&self, block: Block) -> u32 {
        self.innermost(block).map_or(0, Loop::depth)
    }

    /// Whether the function has a cycle with several entries. If not, every cycle takes a backedge of some loop.
    pub fn has_irreducible_cycle(&self) -> bool {
        self.irreducible
    }
}

/// Forests are equal when they state the same facts, in whatever order.
impl PartialEq for LoopForest {
    fn eq(&self, other: &Self) -> bool {
        let sorted_edges = |forest: &Self| {
            let mut edges = forest.leaving.clone();
            edges.sort_values();
            edges
        };
        let facts = |forest: &Self, block| {
            forest.innermost(block).map(|found| {
                let details = (found.header() == block).then(|| {
                    let edges = (found.data().latches.clone(), found.data().entering.clone());
                    (found.parent().map(Loop::header), edges, found.preheader(), found.has_irreducible_cycle())
                });
                (found.header(), details)
            })
        };
        (self.order.len(), self.irreducible) == (other.order.len(), other.irreducible)
            && self.order.iter().all(|&block| facts(self, block) == facts(other, block))
            && sorted_edges(self) == sorted_edges(other)
    }
}

impl Eq for LoopForest {}

impl Analysis for LoopForest {
    const DEPENDS_ON: Dependence = Dependence::Graph;

    fn compute(f: Function<'_>, analyses: &mut Analyses) -> Self {
        Self::new(&f, &analyses.get::<Cfg>(f), &analyses.get::<DomTree>(f))
    }
}

/// One loop of a [`LoopForest`]. To find it again in the forest of an edited function, keep its header.
#[derive(Clone, Copy)]
pub struct Loop<'a> {
    forest: &'a LoopForest,
    id: LoopId,
}

impl<'a> Loop<'a> {
    #[inline]
    fn data(self) -> &'a LoopData {
        &self.forest.loops[self.id]
    }

    /// Its position in [`LoopForest::inner_first`], for side tables.
    pub fn index(self) -> usize {
        self.id.0 as usize
    }

    /// The one block through which the loop is entered. It dominates all the others.
    #[inline]
    pub fn header(self) -> Block {
        self.data().header
    }

    /// The next loop around this one.
    pub fn parent(self) -> Option<Self> {
        self.data().parent.map(|id| self.forest.get(id))
    }

    /// The loops directly in this one, in reverse postorder of their headers.
    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        self.data().children.iter().map(|&id| self.forest.get(id))
    }

    /// Whether there is no loop in this one.
    pub fn is_innermost(self) -> bool {
        self.data().children.is_empty()
    }

    /// 1 for an outermost loop, 2 for a loop in that, and so on.
    pub fn depth(self) -> u32 {
        self.data().depth
    }

    /// The blocks, with those of inner loops. The header is first and each inner loop is one run. Without an
    /// irreducible cycle, only backedges go backwards in this order.
    pub fn blocks(self) -> &'a [Block] {
        let span = &self.data().span;
        &self.forest.order[span.start as usize..span.end as usize]
    }

    /// The blocks that are in no inner loop, in the order of [`blocks`](Self::blocks). Inner loops are stepped over.
    pub fn own_blocks(self) -> impl Iterator<Item = Block> {
        let mut rest = self.blocks();
        std::iter::from_fn(move || {
            while let Some(inner) = self.forest.innermost(*rest.first()?).filter(|&inner| inner != self) {
                rest = &rest[inner.blocks().len()..];
            }
            rest.split_off_first().copied()
        })
    }

    /// Whether `block` is in this loop or an inner one, in constant time.
    #[inline]
    pub fn contains(self, block: Block) -> bool {
        self.data().span.contains(&self.forest.positions[block])
    }

    /// The blocks in the loop that branch to the header, each once.
    pub fn latches(self) -> &'a [Block] {
        &self.data().latches
    }

    /// The latch, if there is only one.
    pub fn latch(self) -> Option<Block> {
        if let &[latch] = self.latches() { Some(latch) } else { None }
    }

    /// The blocks outside the loop that branch to the header, each once.
    pub fn entering_blocks(self) -> &'a [Block] {
        &self.data().entering
    }

    /// The only entering block, if it ends in an unconditional `br`. Code put there runs once before the loop.
    pub fn preheader(self) -> Option<Block> {
        self.data().preheader
    }

    /// The origin and target of each edge that leaves the loop, with origins in the order of
    /// [`blocks`](Self::blocks). It takes a step for each edge that leaves this loop or an inner one.
    pub fn exit_edges(self) -> impl Iterator<Item = (Block, Block)> {
        let LoopForest { leaving, positions, .. } = self.forest;
        let first_from = |position| leaving.partition_point(|edge| positions[edge.0] < position);
        let span = &self.data().span;
        leaving[first_from(span.start)..first_from(span.end)].iter().copied().filter(move |edge| !self.contains(edge.1))
    }

    /// The blocks in the loop that have a successor outside it, each once.
    pub fn exiting_blocks(self) -> impl Iterator<Item = Block> {
        let mut previous = None;
        self.exit_edges().map(|edge| edge.0).filter(move |&block| previous.replace(block) != Some(block))
    }

    /// The blocks outside the loop that it branches to, each once.
    pub fn exit_blocks(self) -> impl Iterator<Item = Block> {
        let mut seen = FxHashSet::default();
        self.exit_edges().map(|edge| edge.1).filter(move |&block| seen.insert(block))
    }

    /// Whether a cycle with several entries lies in the loop. If so, a block can run many times in one iteration
    /// without being in an inner loop.
    pub fn has_irreducible_cycle(self) -> bool {
        self.data().irreducible
    }
}

impl PartialEq for Loop<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.forest, other.forest) && self.id == other.id
    }
}

impl Eq for Loop<'_> {}

impl fmt::Debug for Loop<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Loop").field(&self.blocks()).finish()
    }
}
