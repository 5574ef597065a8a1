//! Rules that remove a block which adds nothing to the graph.

use llathe_ir::graph::Cfg;
use llathe_ir::{Block, Editor, Function, Inst, Op, Symbol, Use, Value};
use smallvec::SmallVec;

use super::{MAX_PHI_EDGES, has_few_phi_edges};
use crate::utils::promote::sole_incoming;

/// Removes the phis that merge one value or are unused.
pub(crate) fn fold_trivial_phis(ed: &mut Editor<'_>, block: Block) -> bool {
    if !ed.has_phis(block) {
        return false;
    }
    let before = ed.inst_count();
    let phis: SmallVec<[Inst; 8]> = ed.phis(block).collect();
    for phi in phis {
        if !ed.is_placed(phi) {
            continue;
        }
        // A value from the block itself only arrives by the backedge of a loop that can no longer be entered.
        let is_outside = |value: &Value| value.as_inst().is_none_or(|def| ed.block_of(def) != block);
        match sole_incoming(ed.view(), phi).filter(is_outside) {
            Some(value) => ed.replace(phi, value),
            None => ed.erase_if_dead(phi),
        }
    }
    ed.inst_count() != before
}

/// Joins a block with the successor that only it leads to.
pub(crate) fn absorb_successor(ed: &mut Editor<'_>, block: Block) -> bool {
    let terminator = ed.terminator(block);
    if ed.op(terminator) != Op::Br {
        return false;
    }
    let next = ed.block_operand(terminator, 0);
    let can_absorb = next != block && ed.has_one_use(next) && !ed.is_address_taken(next);
    if can_absorb {
        ed.merge_into_predecessor(next);
    }
    can_absorb
}

/// Sends the edges into a block that holds only phis and a `br` straight to its target. `keeps_loops` is as in
/// [`Options`](super::Options).
pub(crate) fn bypass(ed: &mut Editor<'_>, cfg: &Cfg, block: Block, keeps_loops: Option<bool>) -> bool {
    let branch = ed.first_non_phi(block);
    if ed.op(branch) != Op::Br || block == ed.entry() || ed.is_address_taken(block) {
        return false;
    }
    let target = ed.block_operand(branch, 0);
    let heads_loop = |block| cfg.is_reachable(block) && cfg.is_cycle_head(block);
    let is_kept = keeps_loops == Some(true) && !ed.has_one_use(block) && (heads_loop(block) || heads_loop(target));
    if target == block || is_kept || !can_bypass(ed.view(), cfg, block, target, keeps_loops != Some(false)) {
        return false;
    }
    let edges: SmallVec<[Use; 4]> = ed.uses(block).collect();
    ed.for_each_phi(target, |ed, phi| {
        for edge in &edges {
            let pred = ed.block_of(edge.user);
            ed.add_incoming(phi, value_through(ed.view(), phi, block, pred), pred);
        }
    });
    let loop_hints = ed.attachment(branch, Symbol::LOOP);
    for edge in edges {
        ed.set_operand(edge.user, edge.index, target);
        if loop_hints.is_some()
            && ed.op(edge.user).is_plain_branch()
            && ed.attachment(edge.user, Symbol::LOOP).is_none()
        {
            ed.set_attachment(edge.user, Symbol::LOOP, loop_hints);
        }
    }
    ed.remove_incoming_edge(target, block);
    ed.forget_variables(&[block], &[target]);
    ed.erase(branch);
    ed.delete_blocks(&[block]);
    true
}

fn can_bypass(f: Function<'_>, cfg: &Cfg, block: Block, target: Block, keeps_preheader: bool) -> bool {
    if f.users(block).any(|user| !f.op(user).is_plain_branch() && !matches!(f.op(user), Op::Invoke(_))) {
        return false;
    }
    let feeds_target =
        |site: Use| f.op(site.user) == Op::Phi && f.block_of(site.user) == target && f.use_block(site) == block;
    if !f.phis(block).all(|phi| f.uses(phi).all(feeds_target)) {
        return false;
    }
    if !f.has_phis(target) {
        return true;
    }
    // The block before a loop is where code that leaves the loop can go.
    let enters_loop = || {
        keeps_preheader
            && cfg.is_reachable(block)
            && cfg.is_reachable(target)
            && !cfg.is_retreating(block, target)
            && cfg.is_cycle_head(target)
    };
    if !has_few_phi_edges(f, target) || f.uses(block).nth(MAX_PHI_EDGES).is_some() || enters_loop() {
        return false;
    }
    // A predecessor that already has an edge to the target must bring the same values on both.
    f.predecessors(block).all(|pred| {
        f.phis(target)
            .all(|phi| f.incoming_from(phi, pred).is_none_or(|direct| direct == value_through(f, phi, block, pred)))
    })
}

/// The value of `phi` when its block is entered from `pred` by way of `middle`.
fn value_through(f: Function<'_>, phi: Inst, middle: Block, pred: Block) -> Value {
    let value = f.incoming_from(phi, middle).expect("a phi has an entry for each edge");
    match value.as_inst().filter(|&inner| f.block_of(inner) == middle) {
        Some(inner) => f.incoming_from(inner, pred).expect("a phi has an entry for each edge"),
        None => value,
    }
}
