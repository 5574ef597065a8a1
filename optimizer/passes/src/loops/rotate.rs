//! `loop-rotate`: turns a loop that tests at its top into a guard and a loop that tests at its bottom.
//!
//! The header is copied to the preheader, and then ends each iteration. The body so runs at least once whenever the
//! loop is entered, which lets loads be hoisted from it, and an iteration takes one branch in place of two.

use llathe_ir::{AttrKind, Editor, Function, Inst, Op, Symbol, Value};
use smallvec::SmallVec;

use super::cloning::{ClonedBlocks, declares_scopes, drop_scopes, size_of_copy};
use super::lcssa::form_lcssa;
use super::loop_simplify::{merge_edges, split_edge_to};
use crate::analysis::simplified_loop::{ExitTest, SimplifiedLoop};
use crate::utils::branches::target_for;
use crate::utils::speculate::hoist;
use crate::{PassContext, RemarkKind};

/// The size up to which a header is copied.
pub(crate) const HEADER_LIMIT: usize = 16;

/// With `awaits_inlining`, a header is not copied while it has a call that may yet be inlined.
pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>, header_limit: usize, awaits_inlining: bool) {
    super::each_loop(ed, context, &mut |ed, context, target| {
        let Some(test) = target.exit_test(ed.view(), target.header) else { return };
        let may_be_inlined =
            |inst| ed.call(inst).is_some_and(|call| call.function().is_some() && !call.has_attr(AttrKind::NoInline));
        if tests_at_bottom(ed.view(), target) || awaits_inlining && ed.block_insts(target.header).any(may_be_inlined) {
            return;
        } else if size_of_copy(ed.view(), &[target.header], header_limit).is_none() {
            let why = || "the loop's test is too large to copy".to_owned();
            return context.remark(RemarkKind::Missed, "LargeHeader", ed.view(), test.branch, why);
        }
        if form_lcssa(ed, target, &[target.header]) {
            context.remark(RemarkKind::Passed, "Rotated", ed.view(), test.branch, || "rotated the loop".to_owned());
            context.count("rotated", 1);
            rotate(ed, target, test);
        }
    });
}

fn tests_at_bottom(f: Function<'_>, target: SimplifiedLoop<'_>) -> bool {
    // An exit that only leads to a panic is not the loop's own test.
    let ends_normally = |block| f.op(f.terminator(block)) != Op::Unreachable;
    target.latch == target.header
        || f.op(f.terminator(target.latch)) != Op::Br
            && target.exit_test(f, target.latch).is_none_or(|test| ends_normally(test.outside))
}

fn rotate(ed: &mut Editor<'_>, target: SimplifiedLoop<'_>, test: ExitTest) {
    let SimplifiedLoop { header, preheader, latch, .. } = target;
    let is_own = ed.has_one_use(test.inside) && !ed.has_phis(test.inside);
    let top = if is_own { test.inside } else { split_edge_to(ed, header, test.inside) };
    // A copy of what is invariant would need a phi, which hides that it is.
    let mut insts: SmallVec<[Inst; 16]> = ed.block_insts(header).collect();
    insts.retain(|&mut inst| {
        let is_invariant = |&operand: &Value| target.is_invariant(ed.view(), operand);
        let leaves = ed.effects(inst).is_empty() && ed.operands(inst).iter().all(is_invariant);
        if leaves {
            hoist(ed, ed.terminator(preheader), inst);
        }
        !leaves
    });
    let keeps_scopes = !declares_scopes(ed.view(), &[header]);

    let mut first = ClonedBlocks::default();
    ed.erase(ed.terminator(preheader));
    for &inst in &insts {
        if ed.op(inst) == Op::Phi {
            first.bind(inst, target.first_and_next(ed.view(), inst).0);
        } else {
            first.append(ed, preheader, inst, keeps_scopes);
            if !keeps_scopes {
                drop_scopes(ed, inst);
            }
        }
    }
    first.add_incoming(ed, test.outside, header, preheader);
    ed.remove_incoming_edge(header, preheader);

    // The rest of the loop now sees the header's values from two places.
    let mut merged = SmallVec::<[(Inst, Inst); 4]>::new();
    for &inst in &insts {
        if ed.uses(inst).any(|site| ed.use_block(site) != header) {
            let phi = ed.add_phi(top, ed.result_type(inst));
            ed.inherit_name(phi, inst);
            ed.replace_uses_where(inst.into(), phi.into(), |ed, site| ed.use_block(site) != header);
            ed.push_operands(phi, &[first.value(inst.into()), preheader.into(), Value::from(inst), header.into()]);
            merged.push((inst, phi));
        }
    }
    // So do its debug records, and those just after it, for which no phi is made.
    for &block in target.blocks().iter().chain([&test.outside]).filter(|&&block| block != header) {
        ed.map_debug_values(block, |ed, value| match value.as_inst().filter(|&inst| ed.block_of(inst) == header) {
            Some(inst) => {
                let phi = merged.iter().find(|entry| entry.0 == inst && block != test.outside);
                phi.map_or_else(|| ed.cx.poison(ed.result_type(inst)), |entry| entry.1.into())
            }
            None => value,
        });
    }
    let (guard, back) = (ed.terminator(preheader), ed.terminator(latch));
    ed.set_attachment(test.branch, Symbol::LOOP, ed.attachment(back, Symbol::LOOP));
    ed.set_attachment(back, Symbol::LOOP, None);
    if target_for(ed.view(), guard, ed.operand(guard, 0)) == Some(top) {
        ed.fold_to_branch(preheader, top);
    } else {
        split_edge_to(ed, preheader, top);
        let exits: SmallVec<[_; 4]> = ed.uses(test.outside).filter(|edge| edge.user != guard).collect();
        merge_edges(ed, &exits);
    }
    if ed.op(back) == Op::Br {
        ed.merge_into_predecessor(header);
    } else {
        ed.move_block_after(Some(latch), header);
    }
}
