//! Sends an edge straight to where the next branch is sure to go, copying the code in between.
//!
//! Beyond what `simplifycfg` threads, it decides by [value ranges](crate::analysis::value_ranges), copies up to
//! `threshold` instructions, and opens a `select` that feeds a branch into edges. No loop gains a second entry.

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
/// Each round can thread an edge past one more join that the round before has made.
const MAX_ROUNDS: usize = 3;

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>, threshold: usize) {
    let max_copied = if ed.has_attr(AttrKind::MinSize) { threshold.min(2) } else { threshold };
    let cfg = tidy(ed, context);
    for &block in cfg.reverse_postorder() {
        if ed.has_block(block) && !cfg.is_cycle_head(block) {
            context.count("selects", open_selects(ed, block, max_copied));
        }
    }
    for _ in 0..MAX_ROUNDS {
        let (ranges, before) = (context.analysis::<ValueRanges>(ed.view()), ed.graph_edit_count());
        let decided: Vec<_> = ed.blocks().filter_map(|block| decide_branch(ed.view(), &ranges, block)).collect();
        context.count("folded", decided.len());
        decided.into_iter().for_each(|(block, range)| narrow_branch(ed, block, range));
        Threader { max_copied, ranges: Some(&ranges) }.run(ed, context);
        if ed.graph_edit_count() == before {
            break;
        }
        tidy(ed, context);
    }
}

/// Removes the blocks that would hide an edge from a branch. Gives the graph as it was before that.
fn tidy(ed: &mut Editor<'_>, context: &mut PassContext<'_>) -> std::sync::Arc<Cfg> {
    let cfg = delete_unreachable_blocks(ed, context);
    for &block in cfg.reverse_postorder() {
        while ed.has_block(block)
            && (blocks::fold_trivial_phis(ed, block)
                || blocks::absorb_successor(ed, block)
                || blocks::bypass(ed, &cfg, block))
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
