//! The dominator tree, by the Semi-NCA algorithm (Georgiadis, "Linear-time algorithms for dominators and related
//! problems"), with intervals that answer dominance in constant time.
//!
//! An unreachable block is dominated by every block, and dominates only unreachable ones.

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;

use super::Cfg;
use super::cfg::{BlockLists, UNREACHED};
use crate::{Block, Function, Inst, Op, Use, Value};

#[derive(Clone, Copy, Debug)]
struct Node {
    parent: PackedOption<Block>,
    depth: u32,
    /// The subtree is `size` entries of the preorder from `start`.
    start: u32,
    size: u32,
}

const ABSENT: u32 = 0;

/// Which blocks lie on every path from the entry to which others.
#[derive(Clone, Debug)]
pub struct DomTree {
    nodes: Vec<Node>,
    children: BlockLists,
    preorder: Vec<Block>,
}

/// Trees are equal when each block has the same parent in both.
impl PartialEq for DomTree {
    fn eq(&self, other: &Self) -> bool {
        let agree = |&block: &Block| other.is_reachable(block) && self.parent(block) == other.parent(block);
        self.preorder.len() == other.preorder.len() && self.preorder.iter().all(agree)
    }
}

impl DomTree {
    /// The dominator tree of a graph.
    pub fn new(cfg: &Cfg) -> Self {
        let mut nodes = vec![Node { parent: None.into(), depth: 0, start: UNREACHED, size: ABSENT }; cfg.bound()];
        for (&(block, _), parent) in cfg.preorder.iter().zip(immediate_dominators(cfg)).skip(1) {
            nodes[block.index()].parent = cfg.preorder[parent as usize].0.into();
        }
        let order = cfg.reverse_postorder();
        for block in order.iter().rev() {
            nodes[block.index()].size += 1;
            let Node { parent, size, .. } = nodes[block.index()];
            if let Some(parent) = parent.expand() {
                nodes[parent.index()].size += size;
            }
        }
        let edges = order.iter().filter_map(|&block| Some((nodes[block.index()].parent.expand()?, block)));
        let children = BlockLists::group(cfg.bound(), edges);
        let mut preorder = order.to_vec();
        nodes[order[0].index()].start = 0;
        for &block in order {
            let Node { start, depth, .. } = nodes[block.index()];
            preorder[start as usize] = block;
            let mut next = start + 1;
            for child in children.get(block) {
                let node = &mut nodes[child.index()];
                (node.start, node.depth) = (next, depth + 1);
                next += node.size;
            }
        }
        Self { nodes, children, preorder }
    }

    #[inline]
    fn node(&self, block: Block) -> Option<&Node> {
        self.nodes.get(block.index()).filter(|node| node.size != ABSENT)
    }

    /// Whether a path leads from the entry to `block`.
    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.node(block).is_some()
    }

    /// The immediate dominator; none for the entry and for unreachable blocks.
    #[inline]
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.node(block)?.parent.expand()
    }

    /// The blocks that `block` immediately dominates, in reverse postorder.
    #[inline]
    pub fn children(&self, block: Block) -> &[Block] {
        self.children.get(block)
    }

    /// The number of blocks that strictly dominate a reachable block.
    #[inline]
    pub fn depth(&self, block: Block) -> u32 {
        self.node(block).map_or(0, |node| node.depth)
    }

    /// The reachable blocks, each followed by all that it dominates.
    #[inline]
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }

    /// The positions in [`preorder`](Self::preorder) of the reachable blocks that `block` dominates.
    #[inline]
    pub fn subtree(&self, block: Block) -> std::ops::Range<usize> {
        self.node(block).map_or(0..0, |node| node.start as usize..(node.start + node.size) as usize)
    }

    /// Whether every path from the entry to `block` passes `dominator`. A block dominates itself.
    #[inline]
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        self.node(block).is_none_or(|node| self.subtree(dominator).contains(&(node.start as usize)))
    }

    /// The deepest block that dominates two reachable blocks.
    pub fn common_dominator(&self, mut first: Block, second: Block) -> Block {
        while let Some(parent) = self.parent(first).filter(|_| !self.dominates(first, second)) {
            first = parent;
        }
        first
    }

    /// Whether every path from the entry to `block` takes the edge from `from` to `to`, and there is only one such edge.
    pub fn edge_dominates(&self, f: Function<'_>, from: Block, to: Block, block: Block) -> bool {
        let mut entering = f.predecessors(to).filter(|&pred| pred == from || !self.dominates(to, pred));
        !self.is_reachable(block)
            || self.dominates(to, block) && entering.next() == Some(from) && entering.next().is_none()
    }

    /// Whether `value` is available just before `inst`.
    pub fn value_dominates(&self, f: Function<'_>, value: Value, inst: Inst) -> bool {
        let Some(def) = value.as_inst() else { return true };
        let (home, block) = (f.block_of(def), f.block_of(inst));
        match normal_target(f, def) {
            Some(target) => self.edge_dominates(f, home, target, block),
            None if home == block => f.comes_before(def, inst) || !self.is_reachable(block),
            None => self.dominates(home, block),
        }
    }

    /// Whether `value` may be the operand at `site`.
    pub fn value_dominates_use(&self, f: Function<'_>, value: Value, site: Use) -> bool {
        let Some(def) = value.as_inst().filter(|_| f.op(site.user) == Op::Phi) else {
            return self.value_dominates(f, value, site.user);
        };
        let (home, origin) = (f.block_of(def), f.use_block(site));
        match normal_target(f, def) {
            Some(target) if home == origin && target == f.block_of(site.user) => true,
            Some(target) => self.edge_dominates(f, home, target, origin),
            None => self.dominates(home, origin),
        }
    }
}

/// The result of an `invoke` exists only on the edge to its normal target.
fn normal_target(f: Function<'_>, inst: Inst) -> Option<Block> {
    matches!(f.op(inst), Op::Invoke(_)).then(|| f.block_operand(inst, f.operands(inst).len() - 2))
}

/// The immediate dominator of each block, all by preorder number.
fn immediate_dominators(cfg: &Cfg) -> Vec<u32> {
    let count = cfg.preorder.len() as u32;
    let mut numbers = vec![0; cfg.bound()];
    for (number, (block, _)) in (0..).zip(&cfg.preorder) {
        numbers[block.index()] = number;
    }
    let mut dominators: Vec<u32> = cfg.preorder.iter().map(|entry| entry.1).collect();
    let mut ancestors = dominators.clone();
    let mut semis: Vec<u32> = (0..count).collect();
    // The lowest semidominator on the compressed path from each node to its ancestor.
    let mut lowest = semis.clone();
    let mut path = Vec::new();
    for node in (1..count as usize).rev() {
        for pred in cfg.predecessors(cfg.preorder[node].0) {
            let start = numbers[pred.index()] as usize;
            let mut top = start;
            while ancestors[top] as usize > node {
                path.push(top);
                top = ancestors[top] as usize;
            }
            while let Some(below) = path.pop() {
                lowest[below] = lowest[below].min(lowest[top]);
                ancestors[below] = ancestors[top];
                top = below;
            }
            semis[node] = semis[node].min(lowest[start]);
        }
        lowest[node] = semis[node];
    }
    for node in 1..count as usize {
        while dominators[node] > semis[node] {
            dominators[node] = dominators[dominators[node] as usize];
        }
    }
    dominators
}
