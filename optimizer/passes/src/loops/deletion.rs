//! `loop-deletion`: removes a loop that never runs or leaves nothing behind, and the backedge of one that runs once.
//!
//! A loop that may run for ever stays, unless `mustprogress` makes that undefined.

use llathe_ir::{Block, Editor, Function, Op, Value};

use super::loop_simplify::redirect;
use crate::analysis::scev::ScalarEvolution;
use crate::analysis::simplified_loop::SimplifiedLoop;
use crate::utils::branches::target_for;
use crate::{PassContext, RemarkKind};

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    super::each_loop(ed, context, &mut |ed, context, target| {
        let (f, mut scev) = (ed.view(), ScalarEvolution::new(target));
        let place = f.terminator(target.latch);
        if is_never_entered(f, target) {
            context.remark(RemarkKind::Passed, "NeverRuns", f, place, || "deleted a loop that never runs".to_owned());
            context.count("deleted", 1);
            ed.erase(ed.terminator(target.preheader));
            ed.at_end(target.preheader).unreachable();
            ed.remove_incoming_edge(target.header, target.preheader);
            ed.delete_blocks(target.blocks());
        } else if let Some((exit, results)) = fruitless_exit(f, target)
            && ends(f, &mut scev)
        {
            context.remark(RemarkKind::Passed, "Deleted", f, place, || "deleted a loop that has no effect".to_owned());
            context.count("deleted", 1);
            let phis: Vec<_> = ed.phis(exit).collect();
            phis.into_iter().zip(results).for_each(|(phi, value)| ed.add_incoming(phi, value, target.preheader));
            redirect(ed, target.preheader, target.header, exit);
            ed.remove_incoming_edge(target.header, target.preheader);
            ed.delete_blocks(target.blocks());
        } else if let Some(block) = target
            .exiting_blocks()
            .take(16)
            .find(|&block| scev.exit_count(f, block).is_some_and(|found| found.is_exact && found.count.is_zero()))
            && let Some(test) = target.exit_test(f, block)
        {
            context.remark(RemarkKind::Passed, "RunsOnce", f, place, || "the loop runs only once".to_owned());
            context.count("back-edges", 1);
            ed.fold_to_branch(ed.block_of(test.branch), test.outside);
        }
    });
}

fn is_never_entered(f: Function<'_>, target: SimplifiedLoop<'_>) -> bool {
    let goes_elsewhere = |pred| {
        let branch = f.terminator(pred);
        f.op(branch) == Op::CondBr
            && target_for(f, branch, f.operand(branch, 0)).is_some_and(|to| to != target.preheader)
    };
    target.preheader != f.entry() && f.predecessors(target.preheader).all(goes_elsewhere)
}

/// The one block that a loop without effects leads to, with what its phis get however the loop is left.
fn fruitless_exit(f: Function<'_>, target: SimplifiedLoop<'_>) -> Option<(Block, Vec<Value>)> {
    let is_idle =
        |inst| (f.op(inst).is_plain_branch() || f.effects(inst).can_drop()) && !matches!(f.op(inst), Op::Alloca { .. });
    if !target.insts(f).all(|inst| is_idle(inst) && !target.is_used_outside(f, inst)) {
        return None;
    }
    let [exit] = target.dedicated_exits(f)?[..] else { return None };
    let result = |phi| Some(f.operand(phi, 0)).filter(|&first| f.incoming(phi).all(|(value, _)| value == first));
    let results = f.phis(exit).map(result).collect::<Option<_>>()?;
    target.blocks().iter().all(|&block| !f.is_address_taken(block)).then_some((exit, results))
}

/// Inner loops without effects have been deleted by now, if they are known to end.
fn ends(f: Function<'_>, scev: &mut ScalarEvolution<'_>) -> bool {
    scev.target.must_progress(f) || scev.target.is_innermost() && scev.max_backedge_taken_count(f).is_some()
}
