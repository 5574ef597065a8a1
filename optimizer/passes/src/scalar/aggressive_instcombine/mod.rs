//! Rewrites patterns that are too large or too rare for `instcombine` to look for on every visit.
//!
//! One walk narrows whole graphs of operations under a `trunc` (`narrowing`), joins loads and stores of neighbouring
//! bytes (`accesses`), recognizes bit tricks (`idioms`) and expands comparisons with short strings (`strings`).
//! Each pattern has a bounded size.

mod accesses;
mod idioms;
mod narrowing;
mod strings;

use llathe_ir::graph::Cfg;
use llathe_ir::{BinOp, CastOp, Editor, Inst, Op};

use crate::{PassContext, RemarkKind};

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    let cfg = context.analysis::<Cfg>(ed.view());
    let (mut aliases, library) = (context.aliases(), context.library());
    // Users come before their operands, so the largest pattern is found first.
    let blocks = cfg.reverse_postorder().iter().rev();
    let insts: Vec<Inst> = blocks.flat_map(|&block| ed.block_insts_reversed(block)).collect();
    for inst in insts {
        if !ed.is_placed(inst) {
            continue;
        }
        let fired = match ed.op(inst) {
            Op::Cast(CastOp::Trunc) => narrowing::narrow(ed, inst).map(|()| "narrowed"),
            Op::Binary(BinOp::Or) => accesses::join_loads(ed, &mut aliases, inst).map(|()| "loads"),
            Op::Store(_) => accesses::join_stores(ed, &mut aliases, inst).map(|()| "stores"),
            Op::Binary(BinOp::LShr) => idioms::population_count(ed, inst).map(|()| "popcounts"),
            Op::Binary(BinOp::And) => idioms::bit_tests(ed, inst).map(|()| "bit-tests"),
            Op::Call(_) => strings::expand_comparison(ed, library, inst).map(|()| "comparisons"),
            _ => None,
        };
        if let Some(counter) = fired {
            context.count(counter, 1);
            context.remark(RemarkKind::Passed, "Combined", ed.view(), inst, || format!("pattern rewritten: {counter}"));
        }
    }
}

/// Puts `value` in the place of `inst`, and erases what that leaves dead.
fn replace(ed: &mut Editor<'_>, inst: Inst, value: llathe_ir::Value) {
    ed.replace_all_uses(inst, value);
    ed.erase_if_dead(inst);
}
