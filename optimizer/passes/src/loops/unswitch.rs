//! `simple-loop-unswitch`: moves a test that the loop does not change to before the loop.
//!
//! A trivial test leaves the loop before anything has happened, so moving it costs nothing. With `nontrivial`, the
//! loop is copied for any other test, and each copy keeps one side.

use llathe_ir::{BinOp, Block, Editor, Function, Inst, Op, Value};
use smallvec::SmallVec;

use super::cloning::{ClonedBlocks, size_of_copy};
use super::hints::Hints;
use super::lcssa::form_lcssa;
use super::loop_simplify::split_edge_to;
use crate::analysis::known_bits::is_well_defined;
use crate::analysis::simplified_loop::SimplifiedLoop;
use crate::{PassContext, RemarkKind};

/// The size up to which a loop is copied.
const MAX_COPIED: usize = 60;
/// How many blocks from the header on are looked at for trivial tests.
const MAX_PREFIX: usize = 16;

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>, is_trivial: bool, is_nontrivial: bool) {
    super::each_loop(ed, context, &mut |ed, context, target| {
        let moved = if is_trivial { move_trivial_tests(ed, context, target) } else { 0 };
        context.count("trivial", moved);
        if moved == 0 && is_nontrivial && target.is_innermost() && !Hints::of(ed.view(), target.latch).only_forced() {
            let copied = copy_for_test(ed, context, target);
            context.count("copied", copied.is_some().into());
        }
    });
}

fn move_trivial_tests(ed: &mut Editor<'_>, context: &mut PassContext<'_>, target: SimplifiedLoop<'_>) -> usize {
    let (mut preheader, mut block, mut moved) = (target.preheader, target.header, 0);
    for _ in 0..MAX_PREFIX {
        let (f, branch) = (ed.view(), ed.terminator(block));
        if !f.block_insts(block).all(|inst| inst == branch || f.effects(inst).can_drop()) {
            break;
        }
        let next = if f.op(branch) == Op::Br {
            f.block_operand(branch, 0)
        } else {
            let Some(test) = target.exit_test(f, block) else { break };
            let Some((fixed, rest)) = invariant_part(f, target, test.condition, test.leaves_on) else { break };
            // Once a test has moved, the exits are shared, and it is too late to form LCSSA.
            if moved == 0 && !form_lcssa(ed, target, target.blocks()) {
                break;
            }
            let first = |value: Value| match value
                .as_inst()
                .filter(|&inst| ed.op(inst) == Op::Phi && ed.block_of(inst) == target.header)
            {
                Some(phi) => ed.incoming_from(phi, preheader),
                None => target.is_invariant(ed.view(), value).then_some(value),
            };
            let results = ed.phis(test.outside).map(|phi| Some((phi, first(ed.incoming_from(phi, block)?)?)));
            let Some(results) = results.collect::<Option<SmallVec<[_; 4]>>>() else { break };
            context.remark(RemarkKind::Passed, "Unswitched", ed.view(), branch, || {
                "moved a test out of the loop".to_owned()
            });
            let entry = split_edge_to(ed, preheader, target.header);
            guard(
                ed,
                preheader,
                branch,
                fixed,
                if test.leaves_on { [test.outside, entry] } else { [entry, test.outside] },
            );
            results.into_iter().for_each(|(phi, value)| ed.add_incoming(phi, value, preheader));
            (preheader, moved) = (entry, moved + 1);
            match rest {
                Some(rest) => ed.set_operand(branch, 0, rest),
                None => ed.fold_to_branch(block, test.inside),
            }
            if rest.is_some() { continue } else { test.inside }
        };
        if next == target.header || !target.contains(next) || !ed.has_one_use(next) {
            break;
        }
        block = next;
    }
    moved
}

/// An invariant value that makes the loop leave by itself, and what else the condition depends on.
fn invariant_part(
    f: Function<'_>,
    target: SimplifiedLoop<'_>,
    condition: Value,
    leaves_on: bool,
) -> Option<(Value, Option<Value>)> {
    let is_fixed = |value: Value| !value.is_const() && target.is_invariant(f, value);
    match (f.def(condition), leaves_on) {
        _ if is_fixed(condition) => Some((condition, None)),
        (Some((Op::Binary(BinOp::Or), &[a, b])), true) | (Some((Op::Binary(BinOp::And), &[a, b])), false) => {
            [(a, b), (b, a)].into_iter().find(|parts| is_fixed(parts.0)).map(|(fixed, rest)| (fixed, Some(rest)))
        }
        (Some((Op::Select, &[a, Value::TRUE, b])), true) | (Some((Op::Select, &[a, b, Value::FALSE])), false) => {
            let parts =
                [(a, b), (b, a)].into_iter().find(|parts| is_fixed(parts.0) && (parts.0 == a || is_well_defined(f, b)));
            parts.map(|(fixed, rest)| (fixed, Some(rest)))
        }
        _ => None,
    }
}

/// Ends `block` with a test in place of its plain branch.
fn guard(ed: &mut Editor<'_>, block: Block, like: Inst, condition: Value, [yes, no]: [Block; 2]) {
    ed.erase(ed.terminator(block));
    ed.at_end(block).like(like).cond_br(condition, yes, no);
}

fn copy_for_test(ed: &mut Editor<'_>, context: &mut PassContext<'_>, target: SimplifiedLoop<'_>) -> Option<()> {
    let f = ed.view();
    size_of_copy(f, target.blocks(), MAX_COPIED)?;
    let is_fixed = |&branch: &Inst| {
        f.op(branch) == Op::CondBr && !f.operand(branch, 0).is_const() && target.is_invariant(f, f.operand(branch, 0))
    };
    let branch = target.blocks().iter().map(|&block| f.terminator(block)).find(is_fixed)?;
    let (condition, point) = (f.operand(branch, 0), target.entry_point(f));
    form_lcssa(ed, target, target.blocks()).then_some(())?;
    context.remark(RemarkKind::Passed, "Unswitched", ed.view(), branch, || {
        "copied the loop for each side of a test".to_owned()
    });
    // The loop might never have reached the test, so it may be poison.
    let frozen = if is_well_defined(ed.view(), condition) { condition } else { ed.before(point).freeze(condition) };
    let entry = split_edge_to(ed, target.preheader, target.header);
    let blocks: Vec<Block> = [entry].into_iter().chain(target.blocks().iter().copied()).collect();
    let (mut cloned, first_copy) = (ClonedBlocks::default(), ed.inst_id_bound());
    cloned.copy(ed, &blocks, *blocks.last()?);
    let is_copy = |inst: Inst| inst.as_u32() as usize >= first_copy;
    ed.replace_uses_where(condition, Value::FALSE, |_, site| is_copy(site.user));
    ed.replace_uses_where(condition, Value::TRUE, |ed, site| target.contains(ed.block_of(site.user)));
    guard(ed, target.preheader, branch, frozen, [entry, cloned.block(entry)]);
    Some(())
}
