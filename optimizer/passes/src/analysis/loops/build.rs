//! Finds loops from the inside out. A walk backwards from the latches steps over each finished loop by union-find
//! (Tarjan, "Testing flow graph reducibility"), so every edge is followed once.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use llathe_ir::graph::{Cfg, DomTree};
use llathe_ir::{Block, Body, Op, Sort};
use smallvec::SmallVec;

use super::{LoopData, LoopForest, LoopId};

impl LoopForest {
    /// The loops of `body`, whose graph and dominator tree are given.
    pub fn new(body: &Body, cfg: &Cfg, tree: &DomTree) -> Self {
        let mut forest = Self {
            loops: PrimaryMap::new(),
            outermost: Vec::new(),
            innermost: SecondaryMap::new(),
            order: Vec::new(),
            positions: SecondaryMap::with_default(u32::MAX),
            leaving: Vec::new(),
            irreducible: false,
        };
        let mut enclosing = PrimaryMap::new();
        let mut reentered = Vec::new();
        for &block in cfg.reverse_postorder().iter().rev().filter(|&&block| cfg.is_cycle_head(block)) {
            let (latches, entering): (SmallVec<_>, SmallVec<_>) =
                cfg.predecessors(block).iter().copied().partition(|&pred| tree.dominates(block, pred));
            if entering.iter().any(|&pred| cfg.is_retreating(pred, block)) {
                reentered.push(block);
            }
            if !latches.is_empty() {
                let id = forest.loops.push(LoopData::new(body, block, latches, entering));
                enclosing.push(id);
                forest.gather(id, cfg, &mut enclosing);
            }
        }
        forest.mark_irreducible(&reentered);
        forest.lay_out(cfg);
        forest.list_leaving_edges(body);
        forest
    }

    /// Claims the blocks and outermost finished loops that lead to a latch of `id`. Leaves its size in `span.end`.
    fn gather(&mut self, id: LoopId, cfg: &Cfg, enclosing: &mut PrimaryMap<LoopId, LoopId>) {
        self.innermost[self.loops[id].header] = id.into();
        let mut size = 1;
        let mut work = self.loops[id].latches.to_vec();
        while let Some(block) = work.pop() {
            match self.innermost[block].expand().map(|inner| outermost_so_far(enclosing, inner)) {
                None => {
                    self.innermost[block] = id.into();
                    size += 1;
                    work.extend(cfg.predecessors(block));
                }
                Some(inner) if inner != id => {
                    enclosing[inner] = id;
                    self.loops[inner].parent = Some(id);
                    size += self.loops[inner].span.end;
                    work.extend(&self.loops[inner].entering);
                }
                Some(_) => {}
            }
        }
        self.loops[id].span.end = size;
    }

    /// Each of `reentered` is the target of a retreating edge from a block that it does not dominate. The cycle
    /// through that edge lies in every loop around the target, other than one that the target heads.
    fn mark_irreducible(&mut self, reentered: &[Block]) {
        self.irreducible = !reentered.is_empty();
        for &block in reentered {
            let inner = self.innermost[block].expand();
            let mut around =
                inner.and_then(|id| if self.loops[id].header == block { self.loops[id].parent } else { inner });
            while let Some(id) = around.filter(|&id| !self.loops[id].irreducible) {
                self.loops[id].irreducible = true;
                around = self.loops[id].parent;
            }
        }
    }

    /// Follows reverse postorder, but reserves the room for a whole loop when its header is met.
    fn lay_out(&mut self, cfg: &Cfg) {
        let mut next_free = SecondaryMap::<LoopId, u32>::new();
        for &block in cfg.reverse_postorder() {
            let Some(id) = self.innermost[block].expand() else { continue };
            if self.loops[id].header == block {
                let size = self.loops[id].span.end;
                let (start, depth) = match self.loops[id].parent {
                    Some(parent) => {
                        self.loops[parent].children.push(id);
                        next_free[parent] += size;
                        (next_free[parent] - size, self.loops[parent].depth + 1)
                    }
                    None => {
                        self.outermost.push(id);
                        self.order.resize(self.order.len() + size as usize, block);
                        (self.order.len() as u32 - size, 1)
                    }
                };
                (self.loops[id].span, self.loops[id].depth, next_free[id]) = (start..start + size, depth, start);
            }
            self.positions[block] = next_free[id];
            self.order[next_free[id] as usize] = block;
            next_free[id] += 1;
        }
    }

    fn list_leaving_edges(&mut self, body: &Body) {
        let edges = self.order.iter().flat_map(|&from| body.successors(from).map(move |to| (from, to)));
        self.leaving = edges.filter(|&(from, to)| self.innermost(from).is_some_and(|own| !own.contains(to))).collect();
    }
}

impl LoopData {
    fn new(body: &Body, header: Block, mut latches: SmallVec<[Block; 2]>, mut entering: SmallVec<[Block; 2]>) -> Self {
        for blocks in [&mut latches, &mut entering] {
            blocks.sort_values();
            blocks.dedup();
        }
        let preheader = match entering[..] {
            [only] if body.op(body.terminator(only)) == Op::Br => Some(only),
            _ => None,
        };
        let children = Vec::new();
        Self { header, parent: None, children, depth: 0, span: 0..0, latches, entering, preheader, irreducible: false }
    }
}

/// The root of `id` in the union-find forest, with path halving.
fn outermost_so_far(enclosing: &mut PrimaryMap<LoopId, LoopId>, mut id: LoopId) -> LoopId {
    while enclosing[id] != id {
        enclosing[id] = enclosing[enclosing[id]];
        id = enclosing[id];
    }
    id
}
