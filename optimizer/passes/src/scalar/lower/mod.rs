//! Passes that rewrite one kind of instruction into simpler ones, for targets that lack it.

pub(crate) mod atomics;
pub(crate) mod expectations;
pub(crate) mod switches;

use llathe_ir::{Editor, Inst, Op};

use crate::PassContext;

/// Turns each `invoke` into a `call`, for a target where nothing unwinds. The landing pads go.
pub(crate) fn invokes(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    let ends = ed.blocks().map(|block| ed.terminator(block));
    let invokes: Vec<Inst> = ends.filter(|&end| matches!(ed.op(end), Op::Invoke(_))).collect();
    context.count("lowered", invokes.len());
    if !invokes.is_empty() {
        invokes.into_iter().for_each(|invoke| ed.invoke_to_call(invoke));
        crate::utils::branches::delete_unreachable_blocks(ed, context);
    }
}
