//! Where a branch on a constant goes, and removing edges and blocks.

use std::sync::Arc;

use llathe_ir::graph::Cfg;
use llathe_ir::{Block, Editor, Function, Inst, Op, Symbol, Value};

use crate::PassContext;

/// Edges into a block with phis are only rewired while it has this few, as each change searches the phis.
pub(crate) const MAX_PHI_EDGES: usize = 512;

/// Where a `br` or `switch` goes if its condition is `constant`.
pub(crate) fn target_for(f: Function<'_>, terminator: Inst, constant: Value) -> Option<Block> {
    f.cx.as_int(constant)?;
    match f.op(terminator) {
        Op::CondBr => Some(f.block_operand(terminator, if constant == Value::TRUE { 1 } else { 2 })),
        Op::Switch => Some(
            f.cases(terminator).find(|case| case.0 == constant).map_or(f.block_operand(terminator, 1), |case| case.1),
        ),
        _ => None,
    }
}

/// Whether the phis of `block` are small enough to search for each rewired edge.
pub(crate) fn has_few_phi_edges(f: Function<'_>, block: Block) -> bool {
    f.phis(block).next().is_none_or(|phi| f.incoming(phi).len() <= MAX_PHI_EDGES)
}

/// Deletes the blocks that the entry does not reach, and returns the graph of what remains.
pub(crate) fn delete_unreachable_blocks(ed: &mut Editor<'_>, context: &mut PassContext<'_>) -> Arc<Cfg> {
    let cfg = context.analysis::<Cfg>(ed.view());
    let is_emptied = |block| ed.is_address_taken(block) && is_dead_end(ed.view(), block);
    let unreachable: Vec<Block> = ed.blocks().filter(|&block| !cfg.is_reachable(block) && !is_emptied(block)).collect();
    if !unreachable.is_empty() {
        ed.delete_blocks(&unreachable);
    }
    cfg
}

/// Whether entering `block` is undefined at once.
pub(crate) fn is_dead_end(f: Function<'_>, block: Block) -> bool {
    f.first_inst(block).is_some_and(|first| f.op(first) == Op::Unreachable)
}

/// Removes the cases of a switch that `is_removed` picks by value and target.
pub(crate) fn remove_cases(
    ed: &mut Editor<'_>,
    block: Block,
    switch: Inst,
    is_removed: impl Fn(Function<'_>, Value, Block) -> bool,
) -> bool {
    let before = ed.operands(switch).len();
    for index in (2..before).step_by(2).rev() {
        let target = ed.block_operand(switch, index + 1);
        if is_removed(ed.view(), ed.operand(switch, index), target) && has_few_phi_edges(ed.view(), target) {
            ed.remove_incoming_edge(target, block);
            ed.swap_remove_pair(switch, index);
            ed.set_attachment(switch, Symbol::PROF, None);
        }
    }
    ed.operands(switch).len() != before
}
