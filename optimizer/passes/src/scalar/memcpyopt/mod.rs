//! Removes copies of memory, or makes them cheaper.
//!
//! A copy reads from where its source was copied from, or fills if that was filled (`forward`). A temporary that is
//! only copied onwards shares the memory of its destination (`temporaries`). Neighbouring stores of one byte become
//! a `memset` (`fills`). Every search is bounded. Keeps the CFG.

mod forward;
mod memsets;
mod temporaries;

use llathe_ir::graph::Cfg;
use llathe_ir::{Editor, Inst, Op};

use crate::analysis::alias::Aliases;
use crate::analysis::library::Library;
use crate::utils::mem_intrinsics;
use crate::{PassContext, RemarkKind};

type Rule = fn(&mut Editor<'_>, &mut Aliases, Library<'_>, Inst) -> Option<()>;

/// Each rule for a copy, with its counter and remark. They apply in this order, while the copy is one.
const COPY_RULES: &[(Rule, &str, &str)] = &[
    (forward::copy_of_constant, "filled", "copy of a uniform constant turned into a fill"),
    (temporaries::write_in_place, "in-place", "copy removed: the call before it writes to the destination"),
    (temporaries::share_slot, "shared", "copy removed: its source and destination share one stack slot"),
    (forward::copy_of_known, "forwarded", "copy skips its source, whose content is known"),
    (forward::move_without_overlap, "moves", "memmove turned into memcpy: the two do not overlap"),
];

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    let cfg = context.analysis::<Cfg>(ed.view());
    let (mut aliases, library) = (context.aliases(), context.library());
    for &block in cfg.reverse_postorder() {
        context.count("memsets", memsets::merge_stores(ed, library, block));
        let matters = |&inst: &Inst| match ed.op(inst) {
            Op::Store(_) => ed.type_of(ed.operand(inst, 0)).is_aggregate(),
            op => op.call_info().is_some(),
        };
        for inst in ed.block_insts(block).filter(matters).collect::<Vec<_>>() {
            if !ed.is_placed(inst) {
                continue;
            }
            context.count("aggregates", forward::aggregate_copy(ed, &mut aliases, library, inst).iter().count());
            if ed.intrinsic(inst).is_none() {
                context.count("arguments", forward::copied_arguments(ed, &mut aliases, inst));
            }
            for &(rule, counter, remark) in COPY_RULES {
                let is_copy =
                    ed.is_placed(inst) && mem_intrinsics::operation(ed.view(), inst).is_some_and(|id| id.is_transfer());
                if is_copy && rule(ed, &mut aliases, library, inst).is_some() {
                    context.count(counter, 1);
                    context.remark(RemarkKind::Passed, counter, ed.view(), inst, || remark.into());
                }
            }
        }
    }
}
