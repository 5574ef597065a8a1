//! Replaces instructions with constants or with values that are already there, and creates none.
//!
//! Keeps the CFG. An instruction is looked at again only when one of its operands has been replaced.

use llathe_ir::graph::Cfg;
use llathe_ir::{Editor, Inst, Sort};

use crate::PassContext;
use crate::simplify::simplify;

/// Bounds the visits to an instruction with many operands.
const MAX_ITERATIONS: usize = 16;

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    let cfg = context.analysis::<Cfg>(ed.view());
    let mut work: Vec<Inst> = cfg.reverse_postorder().iter().flat_map(|&block| ed.block_insts(block)).collect();
    for _ in 0..MAX_ITERATIONS {
        let mut again = Vec::new();
        for &inst in &work {
            if !ed.is_placed(inst) || !ed.effects(inst).can_drop() {
                continue;
            }
            if let Some(value) = (!ed.is_unused(inst)).then(|| simplify(ed.view(), inst)).flatten() {
                context.count("simplified", 1);
                again.extend(ed.users(inst).filter(|&user| cfg.is_reachable(ed.block_of(user))));
                ed.replace_all_uses(inst, value);
            }
            ed.erase_if_dead(inst);
        }
        again.sort_values();
        again.dedup();
        work = again;
    }
}
