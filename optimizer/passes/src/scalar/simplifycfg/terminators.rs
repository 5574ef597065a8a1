//! Rules that turn a terminator into a simpler one.

use llathe_ir::{AttrKind, BinOp, Block, Const, Editor, Function, Inst, IntPredicate, Op, Symbol, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Options, has_few_phi_edges};
use crate::analysis::conditions::{sole_edge, value_on_edge};
use crate::utils::branches::{remove_cases, target_for};

pub(super) fn fold(ed: &mut Editor<'_>, block: Block, options: Options) -> bool {
    let terminator = ed.terminator(block);
    let op = ed.op(terminator);
    if matches!(op, Op::CondBr | Op::Switch | Op::IndirectBr) {
        if ed.cx.is_undef_or_poison(ed.operand(terminator, 0)) {
            ed.cut_block_at(terminator);
            return true;
        }
        if let Some(target) = only_target(ed.view(), block, terminator, op != Op::CondBr || options.simplifies_branches)
        {
            ed.fold_to_branch(block, target);
            return true;
        }
    }
    match op {
        Op::Switch => {
            drop_default_cases(ed, block, terminator)
                || drop_excluded_cases(ed, block, terminator)
                || (options.checks_ranges || ed.cases(terminator).len() == 1) && switch_to_branch(ed, block, terminator)
                || options.forwards_selector && forward_selector(ed, block, terminator)
        }
        Op::Invoke(_) if is_needless_invoke(ed.view(), terminator) => {
            ed.invoke_to_call(terminator);
            true
        }
        _ => false,
    }
}

/// Whether `inst` is an `invoke` that cannot unwind.
pub(crate) fn is_needless_invoke(f: Function<'_>, inst: Inst) -> bool {
    matches!(f.op(inst), Op::Invoke(_))
        && f.call(inst).is_some_and(|call| call.has_attr(AttrKind::NoUnwind))
        && !catches_faults(f)
}

/// Windows' structured exceptions also catch hardware faults, which `nounwind` says nothing about.
fn catches_faults(f: Function<'_>) -> bool {
    let personality = f.global().as_function().and_then(|info| info.personality?.as_global());
    f.cx.has_asynchronous_exceptions
        || personality.is_some_and(|id| {
            matches!(&*f.cx.global_name(id), "__C_specific_handler" | "_except_handler3" | "_except_handler4")
        })
}

/// The block that a branch always goes to.
fn only_target(f: Function<'_>, block: Block, terminator: Inst, looks_back: bool) -> Option<Block> {
    let mut targets = f.successors(block);
    let first = targets.next()?;
    if targets.all(|target| target == first) {
        return Some(first);
    }
    let selector = f.operand(terminator, 0);
    match f.cx.constant(selector) {
        Some(Const::BlockAddress(function, label)) if function == f.id => {
            f.labelled(label).filter(|&target| f.successors(block).any(|listed| listed == target))
        }
        Some(_) => target_for(f, terminator, selector),
        None if looks_back => target_for(f, terminator, decided_by_predecessor(f, block, selector)?),
        None => None,
    }
}

/// The value that `selector` must have for the only edge into `block` to be taken.
fn decided_by_predecessor(f: Function<'_>, block: Block, selector: Value) -> Option<Value> {
    value_on_edge(f, sole_edge(f, block).filter(|edge| f.block_of(edge.user) != block)?, selector)
}

fn drop_default_cases(ed: &mut Editor<'_>, block: Block, switch: Inst) -> bool {
    let default = ed.block_operand(switch, 1);
    remove_cases(ed, block, switch, |_, _, target| target == default)
}

/// Drops the cases that the test before this one has sent elsewhere.
fn drop_excluded_cases(ed: &mut Editor<'_>, block: Block, switch: Inst) -> bool {
    let (f, selector) = (ed.view(), ed.operand(switch, 0));
    let Some(edge) = sole_edge(f, block).filter(|edge| edge.user != switch) else { return false };
    let excluded: FxHashSet<Value> = match (f.op(edge.user), edge.index) {
        (Op::Switch, 1) if f.operand(edge.user, 0) == selector => f.cases(edge.user).map(|case| case.0).collect(),
        (Op::CondBr, side) => match (f.match_icmp(f.operand(edge.user, 0)), side) {
            (Some((IntPredicate::Ne, tested, case)), 1) | (Some((IntPredicate::Eq, tested, case)), 2)
                if tested == selector =>
            {
                [case].into_iter().collect()
            }
            _ => return false,
        },
        _ => return false,
    };
    remove_cases(ed, block, switch, |_, case, _| excluded.contains(&case))
}

/// Gives a phi the selector where it takes the number of the case that leads to it, so that such cases become alike.
fn forward_selector(ed: &mut Editor<'_>, block: Block, switch: Inst) -> bool {
    let (selector, before) = (ed.operand(switch, 0), ed.edit_count());
    let mut edges = FxHashMap::<Block, usize>::default();
    ed.successors(block).for_each(|target| *edges.entry(target).or_default() += 1);
    for (case, target) in ed.cases(switch).filter(|case| edges[&case.1] == 1).collect::<Vec<_>>() {
        let (origin, join) = match ed.first_inst(target).filter(|&first| ed.op(first) == Op::Br) {
            Some(branch) if ed.has_one_use(target) => (target, ed.block_operand(branch, 0)),
            _ => (block, target),
        };
        if case != selector && has_few_phi_edges(ed.view(), join) {
            ed.for_each_phi(join, |ed, phi| {
                let position = ed.incoming(phi).position(|entry| entry == (case, origin));
                position.into_iter().for_each(|position| ed.set_operand(phi, 2 * position, selector));
            });
        }
    }
    ed.edit_count() != before
}

/// A switch whose cases are one run of numbers with one target is a range check.
fn switch_to_branch(ed: &mut Editor<'_>, block: Block, switch: Inst) -> bool {
    let Some((low, count, target)) = single_run(ed.view(), switch) else { return false };
    let (cx, selector, default) = (ed.cx, ed.operand(switch, 0), ed.operand(switch, 1));
    let mut b = ed.before(switch);
    let condition = if count == 1 {
        b.icmp(IntPredicate::Eq, selector, b.ed.operand(switch, 2))
    } else {
        let offset = if low == 0 { selector } else { b.binary_imm(BinOp::Add, selector, low.wrapping_neg()) };
        b.icmp(IntPredicate::Ule, offset, cx.int(b.ed.type_of(selector), count as i64 - 1))
    };
    (1..count).for_each(|_| ed.remove_incoming_edge(target, block));
    ed.rewrite(switch, Op::CondBr, &[condition, target.into(), default]);
    ed.set_attachment(switch, Symbol::PROF, None);
    true
}

fn single_run(f: Function<'_>, switch: Inst) -> Option<(i64, usize, Block)> {
    let (count, (_, target)) = (f.cases(switch).len(), f.cases(switch).next()?);
    if count == 1 {
        return Some((0, 1, target));
    }
    let (mut low, mut high) = (i64::MAX, i64::MIN);
    for (case, to) in f.cases(switch) {
        let case = f.cx.as_i64(case).filter(|_| to == target)?;
        (low, high) = (low.min(case), high.max(case));
    }
    let is_run = high.abs_diff(low) == count as u64 - 1 && low != i64::MIN;
    (is_run && has_few_phi_edges(f, target)).then_some((low, count, target))
}
