//! Removes instructions that nothing uses and that have no visible effect.
//!
//! Erasing one may leave its operands unused, so they are looked at again. Keeps the CFG, and is linear in the size
//! of the function. Dead cycles through phis stay.

use llathe_ir::{Editor, Inst};

use crate::PassContext;

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    let before = ed.inst_count();
    let dead: Vec<Inst> = ed.insts().filter(|&inst| ed.is_dead(inst)).collect();
    dead.into_iter().for_each(|inst| ed.erase_if_dead(inst));
    context.count("removed", before - ed.inst_count());
}
