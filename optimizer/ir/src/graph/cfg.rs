//! A snapshot of the reachable part of a control-flow graph, from one depth-first search.

use cranelift_entity::{EntityRef, EntitySet};

use crate::{Block, Body};

pub(super) const UNREACHED: u32 = u32::MAX;

/// Lists of blocks, one for each block id, in one array.
#[derive(Clone, Debug, Default)]
pub(super) struct BlockLists {
    starts: Vec<u32>,
    items: Vec<Block>,
}

impl BlockLists {
    /// Groups `(owner, item)` pairs by owner, keeping their order.
    pub(super) fn group(bound: usize, pairs: impl DoubleEndedIterator<Item = (Block, Block)> + Clone) -> Self {
        let mut starts = vec![0u32; bound + 1];
        pairs.clone().for_each(|(owner, _)| starts[owner.index()] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut items = vec![Block::new(0); total as usize];
        for (owner, item) in pairs.rev() {
            starts[owner.index()] -= 1;
            items[starts[owner.index()] as usize] = item;
        }
        Self { starts, items }
    }

    #[inline]
    pub(super) fn get(&self, block: Block) -> &[Block] {
        match self.starts.get(block.index()..block.index() + 2) {
            Some(&[start, end]) => &self.items[start as usize..end as usize],
            _ => &[],
        }
    }
}

/// The reachable blocks and the edges between them. A block made after the snapshot counts as unreachable.
#[derive(Clone, Debug)]
pub struct Cfg {
    order: Vec<Block>,
    positions: Vec<u32>,
    predecessors: BlockLists,
    cycle_heads: EntitySet<Block>,
    /// Each block in preorder, with the preorder number of its parent in the search.
    pub(super) preorder: Vec<(Block, u32)>,
}

impl Cfg {
    /// The graph of a body.
    pub fn new(body: &Body) -> Self {
        Self::from_successors(body.entry(), body.block_id_bound(), |block| body.successors(block))
    }

    /// The graph reachable from `root`, over block ids below `bound`.
    pub fn from_successors<I>(root: Block, bound: usize, successors: impl Fn(Block) -> I) -> Self
    where
        I: DoubleEndedIterator<Item = Block>,
    {
        let mut positions = vec![UNREACHED; bound];
        let (mut order, mut edges) = (Vec::with_capacity(bound), Vec::with_capacity(2 * bound));
        let mut preorder = Vec::with_capacity(bound);
        preorder.push((root, 0));
        positions[root.index()] = 0;
        let mut stack = Vec::with_capacity(bound.min(256));
        stack.push((root, 0, successors(root)));
        // Taking the last successor first puts the first one first in reverse postorder.
        while let Some((block, number, rest)) = stack.last_mut() {
            let Some(next) = rest.next_back() else {
                order.push(*block);
                stack.pop();
                continue;
            };
            edges.push((next, *block));
            if positions[next.index()] == UNREACHED {
                positions[next.index()] = 0;
                preorder.push((next, *number));
                stack.push((next, preorder.len() as u32 - 1, successors(next)));
            }
        }
        order.reverse();
        for (position, block) in (0..).zip(&order) {
            positions[block.index()] = position;
        }
        let mut cycle_heads = EntitySet::new();
        cycle_heads.extend(
            edges.iter().filter(|(to, from)| positions[to.index()] <= positions[from.index()]).map(|edge| edge.0),
        );
        let predecessors = BlockLists::group(bound, edges.iter().rev().copied());
        Self { order, positions, predecessors, cycle_heads, preorder }
    }

    /// The reachable blocks in reverse postorder: each comes before its successors, backedges aside.
    #[inline]
    pub fn reverse_postorder(&self) -> &[Block] {
        &self.order
    }

    /// The position of a reachable block in reverse postorder.
    #[inline]
    pub fn position(&self, block: Block) -> Option<usize> {
        self.positions.get(block.index()).filter(|&&position| position != UNREACHED).map(|&position| position as usize)
    }

    /// Whether a path leads from the entry to `block`.
    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.position(block).is_some()
    }

    /// The origin of each edge into `block` from a reachable block.
    #[inline]
    pub fn predecessors(&self, block: Block) -> &[Block] {
        self.predecessors.get(block)
    }

    /// Whether an edge between reachable blocks goes backwards in reverse postorder. Every cycle has such an edge.
    #[inline]
    pub fn is_retreating(&self, from: Block, to: Block) -> bool {
        self.positions[to.index()] <= self.positions[from.index()]
    }

    /// Whether a retreating edge leads to `block`: it heads a loop, reducible or not.
    #[inline]
    pub fn is_cycle_head(&self, block: Block) -> bool {
        self.cycle_heads.contains(block)
    }

    /// Whether there is a loop, reducible or not.
    pub fn has_cycle(&self) -> bool {
        !self.cycle_heads.is_empty()
    }

    pub(super) fn bound(&self) -> usize {
        self.positions.len()
    }
}
