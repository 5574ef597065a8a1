//! Sends an edge straight to where the next branch is sure to go, copying the code in between.
//!
//! Beyond what `simplifycfg` threads, it decides by [value ranges](crate::analysis::value_ranges), copies up to
//! `threshold` instructions, opens a `select` that feeds a branch into edges, and moves a branch on a phi of
//! comparisons to where those are made. No loop gains a second entry.

use llathe_ir::graph::Cfg;
use llathe_ir::{AttrKind, Block, Editor, Function, Inst, Op, Symbol, Value};

use super::correlated_propagation::{decide_branch, narrow_branch};
use super::simplifycfg::blocks;
use crate::PassContext;
use crate::analysis::known_bits::is_well_defined;
use crate::analysis::value_ranges::ValueRanges;
use crate::utils::branches::{delete_unreachable_blocks, has_few_phi_edges};
use crate::utils::threading::Threader;

pub(crate) const DEFAULT_THRESHOLD: usize = 6;
/// Each iteration can thread an edge past one more join that the iteration before has made.
const MAX_ITERATIONS: usize = 3;

#[inline(never)]
pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>, threshold: usize) {
    let max_copied = if ed.has_attr(AttrKind::MinSize) { threshold.min(2) } else { threshold };
    let cfg = tidy(ed, context);
    let mut moved = 0;
    for &block in cfg.reverse_postorder() {
        if ed.has_block(block) && !cfg.is_cycle_head(block) {
            context.count("selects", open_selects(ed, block, max_copied));
            moved += branch_at_origins(ed, &cfg, block);
        }
    }
    if moved > 0 {
        context.count("moved", moved);
        tidy(ed, context);
    }
    if ed.next_block(ed.entry()).is_none() {
        return;
    }
    let measure = |f: Function<'_>, context: &mut PassContext<'_>| {
        context.with_analyses(f.id, |analyses| ValueRanges::for_branches(f, analyses))
    };
    let (mut ranges, mut since) = (measure(ed.view(), context), 0);
    for _ in 0..MAX_ITERATIONS {
        let (edits, graph_edits) = (ed.edit_count(), ed.graph_edit_count());
        let due = ed.blocks().filter(|&block| ed.block_changed_since(block, since));
        let decided: Vec<_> = due.filter_map(|block| decide_branch(ed.view(), &ranges, block)).collect();
        context.count("folded", decided.len());
        decided.into_iter().for_each(|(block, range)| narrow_branch(ed, block, range));
        Threader { max_copied, ranges: Some(&ranges), since }.run(ed, context);
        if ed.graph_edit_count() == graph_edits {
            break;
        }
        since = edits;
        tidy(ed, context);
        // Threading only copies paths within one iteration of a loop, so the ranges still hold. But a cycle with several
        // entries may have had an iteration peeled off, and what was known of its values is then known of others.
        if !ranges.is_of_reducible_graph() {
            ranges = measure(ed.view(), context);
        }
    }
}

/// Removes the blocks that would hide an edge from a branch. Gives the graph as it was before that.
fn tidy(ed: &mut Editor<'_>, context: &mut PassContext<'_>) -> std::sync::Arc<Cfg> {
    let cfg = delete_unreachable_blocks(ed, context);
    for &block in cfg.reverse_postorder() {
        while ed.has_block(block)
            && (blocks::fold_trivial_phis(ed, block)
                || blocks::absorb_successor(ed, block)
                || blocks::bypass(ed, &cfg, block, None))
        {}
    }
    cfg
}

/// The phi of `block` that its branch tests, alone or against a constant.
fn tested_phi(f: Function<'_>, block: Block) -> Option<Inst> {
    let branch = Some(f.terminator(block)).filter(|&branch| matches!(f.op(branch), Op::CondBr | Op::Switch))?;
    let selector = f.operand(branch, 0);
    let subject = f.match_icmp(selector).filter(|compare| compare.2.is_const()).map_or(selector, |compare| compare.1);
    subject.as_inst().filter(|&phi| f.op(phi) == Op::Phi && f.block_of(phi) == block)
}

/// Where `block` only branches on a phi of conditions, branches on each comparison right where it is made. Counts them.
fn branch_at_origins(ed: &mut Editor<'_>, cfg: &Cfg, block: Block) -> usize {
    let branch = ed.terminator(block);
    let (Op::CondBr, &[condition, if_true, if_false]) = (ed.op(branch), ed.operands(branch)) else { return 0 };
    let is_all = |&phi: &Inst| ed.op(phi) == Op::Phi && ed.has_one_use(phi) && ed.block_insts(block).eq([phi, branch]);
    let Some(phi) = condition.as_inst().filter(is_all) else { return 0 };
    let targets = [1, 2].map(|index| ed.block_operand(branch, index));
    // A loop keeps its one backedge.
    let is_onward = |&target: &Block| {
        cfg.is_reachable(target) && !cfg.is_retreating(block, target) && has_few_phi_edges(ed.view(), target)
    };
    if if_true == if_false || !has_few_phi_edges(ed.view(), block) || !targets.iter().all(is_onward) {
        return 0;
    }
    let is_made_there = |&(value, pred): &(Value, Block)| {
        value
            .as_inst()
            .is_some_and(|test| matches!(ed.op(test), Op::ICmp(_) | Op::FCmp(_)) && ed.block_of(test) == pred)
            && ed.op(ed.terminator(pred)) == Op::Br
    };
    let origins: Vec<_> = ed.incoming(phi).filter(is_made_there).collect();
    for &(test, pred) in &origins {
        ed.remove_incoming_edge(block, pred);
        ed.rewrite(ed.terminator(pred), Op::CondBr, &[test, if_true, if_false]);
        targets.iter().for_each(|&target| ed.copy_incoming_edge(target, block, pred));
    }
    origins.len()
}

/// Gives its own edge to each constant that a `select` sends into the phi that `block` tests. Counts them.
fn open_selects(ed: &mut Editor<'_>, block: Block, max_copied: usize) -> usize {
    let is_small =
        || ed.block_insts(block).filter(|&inst| ed.op(inst) != Op::Phi).nth(max_copied.saturating_add(2)).is_none();
    let Some(phi) = tested_phi(ed.view(), block).filter(|_| has_few_phi_edges(ed.view(), block) && is_small()) else {
        return 0;
    };
    let mut opened = 0;
    for (index, (value, pred)) in ed.incoming(phi).enumerate().collect::<Vec<_>>() {
        let (Some(select), Some((Op::Select, &[condition, if_true, if_false]))) = (value.as_inst(), ed.def(value))
        else {
            continue;
        };
        let branch = ed.terminator(pred);
        let is_last = ed.op(branch) == Op::Br && ed.block_of(select) == pred && ed.has_one_use(select);
        let is_known = |arm: Value| ed.cx.as_int(arm).is_some() || arm == Value::NULL;
        if !is_last || !is_known(if_true) && !is_known(if_false) {
            continue;
        }
        // A `select` tolerates an undefined condition, and a branch does not.
        let condition =
            if is_well_defined(ed.view(), condition) { condition } else { ed.before(branch).freeze(condition) };
        let side = ed.add_block_after(pred);
        ed.at_end(side).like(select).br(block);
        ed.set_operand(phi, 2 * index, if_true);
        ed.copy_incoming_edge(block, pred, side);
        ed.set_operand(phi, 2 * index, if_false);
        ed.rewrite(branch, Op::CondBr, &[condition, side.into(), block.into()]);
        ed.set_attachment(branch, Symbol::PROF, ed.attachment(select, Symbol::PROF));
        ed.erase(select);
        opened += 1;
    }
    opened
}
