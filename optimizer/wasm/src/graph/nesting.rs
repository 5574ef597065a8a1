//! Dominators and natural loops of a reducible graph.
//!
//! Backward edges do not change the dominators of a reducible graph, so one pass over the forward edges finds them.
//! Each node also points to a far ancestor (Myers, "An applicative random-access stack"), which makes the search for
//! a common dominator logarithmic however deep the tree is.

use super::{Groups, NONE, UnionFind};

#[derive(Clone, Copy, Default)]
struct Node {
    parent: u32,
    far: u32,
    depth: u32,
}

/// How the nodes of a reducible graph nest. A loop is named by its header.
pub(crate) struct Nesting {
    tree: Vec<Node>,
    /// The innermost loop around each node, not counting one that the node heads.
    around: Vec<u32>,
    is_header: Vec<bool>,
}

impl Nesting {
    /// Returns `None` if some loop has several entries.
    pub fn new(predecessors: &Groups) -> Option<Self> {
        let count = predecessors.len();
        let mut this =
            Self { tree: Vec::with_capacity(count), around: vec![NONE; count], is_header: vec![false; count] };
        this.tree.push(Node::default());
        for node in 1..count as u32 {
            let forward = predecessors.of(node).iter().copied().take_while(|&source| source < node);
            let parent = forward.reduce(|a, b| this.common_dominator(a, b)).expect("nodes are in reverse postorder");
            this.add_leaf(parent);
        }
        this.find_loops(predecessors).then_some(this)
    }

    fn add_leaf(&mut self, parent: u32) {
        let near = self.tree[parent as usize];
        let far = self.tree[near.far as usize];
        let doubles = near.depth - far.depth == far.depth - self.tree[far.far as usize].depth;
        self.tree.push(Node { parent, far: if doubles { far.far } else { parent }, depth: near.depth + 1 });
    }

    /// Walks back from each latch, inner loops first, stepping over the loops already found.
    fn find_loops(&mut self, predecessors: &Groups) -> bool {
        let mut outermost = UnionFind::new(self.tree.len());
        let mut work = Vec::new();
        for header in (0..self.tree.len() as u32).rev() {
            work.extend(predecessors.of(header).iter().rev().take_while(|&&source| source >= header));
            self.is_header[header as usize] = !work.is_empty();
            while let Some(node) = work.pop() {
                let node = outermost.find(node);
                // Only a path that avoids the header leads to an earlier node.
                if node < header {
                    return false;
                }
                if node != header {
                    self.around[node as usize] = header;
                    outermost.attach(node, header);
                    work.extend(predecessors.of(node));
                }
            }
        }
        true
    }

    /// The immediate dominator; the entry's is itself.
    pub fn dominator(&self, node: u32) -> u32 {
        self.tree[node as usize].parent
    }

    /// The nearest node that dominates both.
    pub fn common_dominator(&self, mut a: u32, mut b: u32) -> u32 {
        while a != b {
            let (x, y) = (self.tree[a as usize], self.tree[b as usize]);
            if x.depth == y.depth {
                (a, b) = if x.far == y.far { (x.parent, y.parent) } else { (x.far, y.far) };
            } else {
                let (deep, other, depth) = if x.depth > y.depth { (x, b, y.depth) } else { (y, a, x.depth) };
                a = if self.tree[deep.far as usize].depth >= depth { deep.far } else { deep.parent };
                b = other;
            }
        }
        a
    }

    pub fn is_header(&self, node: u32) -> bool {
        self.is_header[node as usize]
    }

    /// The innermost loop that holds `node` and is not headed by it, or `NONE`.
    pub fn loop_around(&self, node: u32) -> u32 {
        self.around[node as usize]
    }

    /// The innermost loop that holds `node`, or `NONE`.
    pub fn loop_of(&self, node: u32) -> u32 {
        if self.is_header(node) { node } else { self.loop_around(node) }
    }
}
