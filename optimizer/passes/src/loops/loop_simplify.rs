//! `loop-simplify`: gives each loop a preheader, one backedge, and exits that only the loop leads to.
//!
//! Edges that cannot be split (those of `indirectbr` and `callbr`, and those to exception pads) stay as they are.

use std::sync::{Arc, OnceLock};

use llathe_ir::graph::Cfg;
use llathe_ir::{Block, Editor, Function, Op, Sort, Symbol, Use, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::analysis::{Loop, LoopForest};
use crate::utils::branches::delete_unreachable_blocks;
use crate::{Analyses, Analysis, Dependence, PassContext};

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    let before = ed.block_id_bound();
    simplify_loops(ed, context);
    context.count("blocks", ed.block_id_bound() - before);
}

/// Returns the loops as they are afterwards, if there are any.
pub(crate) fn simplify_loops(ed: &mut Editor<'_>, context: &mut PassContext<'_>) -> Option<Arc<LoopForest>> {
    context.analysis::<Cfg>(ed.view()).has_cycle().then_some(())?;
    if context.analysis::<InSimplifyForm>(ed.view()).0.get().is_none() {
        delete_unreachable_blocks(ed, context);
        let forest = context.analysis::<LoopForest>(ed.view());
        let mut added = AddedBlocks::default();
        for natural in forest.inner_first() {
            added.simplify_loop(ed, natural);
        }
        context.analysis::<InSimplifyForm>(ed.view()).0.get_or_init(|| ());
    }
    Some(context.analysis(ed.view()))
}

/// Is set once the loops are in loop-simplify form, and lapses with any change to the graph.
struct InSimplifyForm(OnceLock<()>);

impl Analysis for InSimplifyForm {
    const DEPENDS_ON: Dependence = Dependence::Graph;

    fn compute(_: Function<'_>, _: &mut Analyses) -> Self {
        Self(OnceLock::new())
    }
}

/// For each new block that lies in a loop, the header of the innermost one.
#[derive(Default)]
struct AddedBlocks(FxHashMap<Block, Block>);

impl AddedBlocks {
    fn contains(&self, natural: Loop<'_>, block: Block) -> bool {
        natural.contains(block) || self.0.get(&block).is_some_and(|&header| natural.contains(header))
    }

    fn edges(&self, f: Function<'_>, natural: Loop<'_>, to: Block, from_inside: bool) -> SmallVec<[Use; 4]> {
        f.uses(to).filter(|edge| self.contains(natural, f.block_of(edge.user)) == from_inside).collect()
    }

    fn add(&mut self, block: Option<Block>, home: Option<Loop<'_>>) {
        self.0.extend(block.zip(home.map(Loop::header)));
    }

    fn simplify_loop(&mut self, ed: &mut Editor<'_>, natural: Loop<'_>) {
        let header = natural.header();
        let entries = self.edges(ed.view(), natural, header, false);
        if !matches!(entries[..], [only] if ed.op(only.user) == Op::Br) {
            self.add(merge_edges(ed, &entries), natural.parent());
        }
        let back_edges = self.edges(ed.view(), natural, header, true);
        if back_edges.len() > 1 {
            let latch = merge_edges(ed, &back_edges);
            self.add(latch, Some(natural));
            for edge in back_edges.iter().filter(|_| latch.is_some()) {
                if let Some((latch, hints)) = latch.zip(ed.attachment(edge.user, Symbol::LOOP))
                    && natural.children().all(|inner| !inner.latches().contains(&ed.block_of(edge.user)))
                {
                    ed.set_attachment(ed.terminator(latch), Symbol::LOOP, Some(hints));
                    ed.set_attachment(edge.user, Symbol::LOOP, None);
                }
            }
        }
        let mut seen = FxHashSet::default();
        let targets = natural.exiting_blocks().flat_map(|block| ed.successors(block));
        let exits: SmallVec<[Block; 4]> =
            targets.filter(|&to| !self.contains(natural, to) && seen.insert(to)).collect();
        for exit in exits {
            if ed.predecessors(exit).any(|pred| !self.contains(natural, pred)) {
                let mut around = std::iter::successors(natural.parent(), |outer| outer.parent());
                let home = around.find(|&outer| self.contains(outer, exit));
                self.add(merge_edges(ed, &self.edges(ed.view(), natural, exit, true)), home);
            }
        }
    }
}

/// Sends edges with one target through a new block. All edges from an origin must be among them, or none.
pub(crate) fn merge_edges(ed: &mut Editor<'_>, edges: &[Use]) -> Option<Block> {
    let first = edges.first()?;
    let target = ed.block_operand(first.user, first.index);
    let can_redirect = |edge: &Use| ed.op(edge.user).is_plain_branch() || matches!(ed.op(edge.user), Op::Invoke(_));
    if !edges.iter().all(can_redirect) || ed.op(ed.first_non_phi(target)).is_pad() {
        return None;
    }
    let mut origins: SmallVec<[Block; 4]> = edges.iter().map(|edge| ed.block_of(edge.user)).collect();
    let middle = ed.add_block_after(origins[0]);
    origins.sort_values();
    ed.at_end(middle).like(first.user).br(target);
    ed.for_each_phi(target, |ed, phi| {
        let mut moved = SmallVec::<[Value; 8]>::new();
        for index in (0..ed.operands(phi).len()).step_by(2).rev() {
            if origins.binary_search(&ed.block_operand(phi, index + 1)).is_ok() {
                moved.extend_from_slice(&ed.operands(phi)[index..index + 2]);
                ed.swap_remove_pair(phi, index);
            }
        }
        let mut value = moved[0];
        if moved.iter().step_by(2).any(|&other| other != value) {
            let merged = ed.add_phi(middle, ed.result_type(phi));
            ed.push_operands(merged, &moved);
            ed.inherit_name(merged, phi);
            value = merged.into();
        }
        ed.add_incoming(phi, value, middle);
    });
    edges.iter().for_each(|edge| ed.set_operand(edge.user, edge.index, middle));
    Some(middle)
}

/// Puts a new block on the edge from `from` to `to`, which is the only one between them.
pub(crate) fn split_edge_to(ed: &mut Editor<'_>, from: Block, to: Block) -> Block {
    let branch = ed.terminator(from);
    let index = ed.operands(branch).iter().position(|&operand| operand == to.into()).expect("the edge exists");
    ed.split_edge(branch, index)
}

/// Makes the edges from `from` to `old` go to `new`. No phi is updated.
pub(crate) fn redirect(ed: &mut Editor<'_>, from: Block, old: Block, new: Block) {
    let branch = ed.terminator(from);
    for index in 0..ed.operands(branch).len() {
        if ed.operand(branch, index) == old.into() {
            ed.set_operand(branch, index, new);
        }
    }
}

/// Changes the value that a phi takes on the edges from `pred`.
pub(crate) fn set_incoming(ed: &mut Editor<'_>, phi: llathe_ir::Inst, pred: Block, value: Value) {
    for index in (0..ed.operands(phi).len()).step_by(2) {
        if ed.operand(phi, index + 1) == pred.into() {
            ed.set_operand(phi, index, value);
        }
    }
}
