//! Sparse conditional constant propagation (Wegman and Zadeck).
//!
//! Values are assumed constant and blocks unreachable until shown otherwise, which finds constants that flow around
//! loops. Each field of a small struct has its own state. A state only falls, and a phi is updated one entry at a time,
//! so the cost is linear. Constants then replace their instructions, decided branches fold and dead blocks go.
//! Last come the flags and constants that ranges justify: those under the dominating conditions, or with `no-ranges`
//! only those that the operands show.

pub(super) mod flags;
pub(crate) mod solver;
#[cfg(test)]
mod tests;

use llathe_ir::{Block, Editor, Op};

use crate::PassContext;
use solver::Solver;

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>, uses_conditions: bool) {
    let mut solver = Solver::new(ed.view());
    solver.enter();
    solver.solve();
    let f = ed.view();
    let (live, dead): (Vec<Block>, Vec<Block>) = f.blocks().partition(|&block| solver.is_live(block));
    let insts = live.iter().flat_map(|&block| f.body().block_insts(block)).filter(|&inst| !f.is_unused(inst));
    let constants: Vec<_> = insts.filter_map(|inst| Some((inst, solver.constant(inst.into())?))).collect();
    let branches: Vec<_> = live.iter().filter_map(|&block| Some((block, solver.decided_target(block)?))).collect();
    context.count("constants", constants.len());
    context.count("branches", branches.len());
    for &(inst, constant) in &constants {
        ed.replace_all_uses(inst, constant);
    }
    branches.into_iter().for_each(|(block, target)| ed.fold_to_branch(block, target));
    constants.into_iter().for_each(|(inst, _)| ed.erase_if_dead(inst));
    let is_stub =
        |block| ed.is_address_taken(block) && ed.first_inst(block).is_some_and(|first| ed.op(first) == Op::Unreachable);
    if !dead.iter().copied().all(is_stub) {
        ed.delete_blocks(&dead);
    }
    if uses_conditions {
        super::correlated_propagation::apply_ranges(ed, context, |_, _, _| None);
    }
    flags::strengthen(ed);
}
