//! The post-dominator tree: the dominator tree of the reversed graph, rooted at an imaginary end of the function.
//!
//! The end follows each block that has no successor. It also follows one block of each cycle that can never be
//! left, so every block has a path to it, and a block never post-dominates one that can go into such a cycle instead.
//! A cycle that can be left is taken to be left. Blocks that the entry does not reach are not in the tree.

use cranelift_entity::EntityRef;

use super::{Cfg, DomTree};
use crate::{Block, Body};

/// Which blocks lie on every path from which others to the end of the function.
#[derive(Clone, Debug)]
pub struct PostDomTree {
    /// The root of `tree`. Its id is one that no block had.
    end: Block,
    exits: Vec<Block>,
    tree: DomTree,
}

impl PostDomTree {
    /// The post-dominator tree of `body`, whose graph is `cfg`.
    pub fn new(body: &Body, cfg: &Cfg) -> Self {
        let end = Block::new(cfg.bound());
        let exits = find_exits(body, cfg);
        let reversed = |block| if block == end { &exits[..] } else { cfg.predecessors(block) }.iter().copied();
        let tree = DomTree::new(&Cfg::from_successors(end, cfg.bound() + 1, reversed));
        Self { end, exits, tree }
    }

    /// The blocks that the function is taken to end at: those with no successor, then the last block in reverse
    /// postorder of each cycle that cannot be left.
    pub fn exits(&self) -> &[Block] {
        &self.exits
    }

    /// Whether `block` is in the tree, which it is if the entry reaches it.
    #[inline]
    pub fn contains(&self, block: Block) -> bool {
        block != self.end && self.tree.is_reachable(block)
    }

    /// The blocks that no other block post-dominates. With several exits, these are more than the exits.
    pub fn roots(&self) -> &[Block] {
        self.tree.children(self.end)
    }

    /// The immediate post-dominator; none for a root and for an unreachable block.
    #[inline]
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.tree.parent(block).filter(|&parent| parent != self.end)
    }

    /// The blocks that `block` immediately post-dominates.
    #[inline]
    pub fn children(&self, block: Block) -> &[Block] {
        if self.contains(block) { self.tree.children(block) } else { &[] }
    }

    /// The number of other blocks that post-dominate a reachable block.
    #[inline]
    pub fn depth(&self, block: Block) -> u32 {
        self.tree.depth(block).saturating_sub(1)
    }

    /// The reachable blocks, each followed by all that it post-dominates.
    pub fn preorder(&self) -> &[Block] {
        &self.tree.preorder()[1..]
    }

    /// Whether every path from `block` to the end passes `later`, in constant time. A reachable block
    /// post-dominates itself. The answer is no if either block is unreachable.
    #[inline]
    pub fn post_dominates(&self, later: Block, block: Block) -> bool {
        self.contains(later) && self.contains(block) && self.tree.dominates(later, block)
    }

    /// The nearest block that post-dominates both, if there is one.
    pub fn common_post_dominator(&self, first: Block, second: Block) -> Option<Block> {
        let both = self.contains(first) && self.contains(second);
        both.then(|| self.tree.common_dominator(first, second)).filter(|&block| block != self.end)
    }
}

/// Trees are equal when they hold the same blocks with the same parents.
impl PartialEq for PostDomTree {
    fn eq(&self, other: &Self) -> bool {
        self.preorder().len() == other.preorder().len()
            && self.preorder().iter().all(|&block| other.contains(block) && self.parent(block) == other.parent(block))
    }
}

impl Eq for PostDomTree {}

fn find_exits(body: &Body, cfg: &Cfg) -> Vec<Block> {
    let order = cfg.reverse_postorder();
    let mut exits: Vec<Block> =
        order.iter().copied().filter(|&block| body.successors(block).next().is_none()).collect();
    let mut ends = vec![false; cfg.bound()];
    exits.iter().for_each(|&exit| _ = mark_ancestors(cfg, exit, &mut ends));
    // A candidate leads to no earlier one. So one that leads to no later one either is in a cycle with no way out.
    let mut tried = ends.clone();
    let candidates: Vec<Block> =
        order.iter().rev().copied().filter(|&block| mark_ancestors(cfg, block, &mut tried)).collect();
    exits.extend(candidates.into_iter().rev().filter(|&block| mark_ancestors(cfg, block, &mut ends)));
    exits
}

/// Marks `start` and all that leads to it, and says whether it was unmarked.
fn mark_ancestors(cfg: &Cfg, start: Block, marked: &mut [bool]) -> bool {
    if std::mem::replace(&mut marked[start.index()], true) {
        return false;
    }
    let mut stack = vec![start];
    while let Some(block) = stack.pop() {
        stack.extend(cfg.predecessors(block).iter().filter(|pred| !std::mem::replace(&mut marked[pred.index()], true)));
    }
    true
}
