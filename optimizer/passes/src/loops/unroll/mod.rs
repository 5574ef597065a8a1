//! `loop-unroll`: replaces a short loop by copies of its body, or does several iterations between two tests.

pub(crate) mod jam;

use llathe_ir::{Block, Editor, Function, Inst, Value};
use smallvec::SmallVec;

use super::cloning::{ClonedBlocks, size_of_copy};
use super::hints::{self, Done, Hints};
use super::lcssa::form_lcssa;
use super::loop_simplify::redirect;
use super::skeleton::LoopSkeleton;
use crate::analysis::scev::{Expr, ScalarEvolution};
use crate::analysis::simplified_loop::SimplifiedLoop;
use crate::scalar::{gvn, simplifycfg};
use crate::{PassContext, RemarkKind};

/// The size that a hint may make a loop grow to.
const FORCED_SIZE: usize = 8000;
/// The size that a loop is partly unrolled to. Only very small loops gain.
const PARTIAL_SIZE: usize = 32;
const MAX_FACTOR: usize = 4;
/// The induction variable's step, test and branch, which a copy does without.
const OVERHEAD: usize = 3;

#[derive(Clone, Copy)]
pub(crate) struct Options {
    /// The size that a loop may have when it is fully unrolled.
    pub full_size: usize,
    pub max_full_count: u64,
    /// Whether a loop is partly unrolled if its trip count is a constant, and if it is not.
    pub partial: bool,
    pub runtime: bool,
    pub only_when_forced: bool,
    /// Whether `simplifycfg` and `gvn` then run on a function in which a loop was unrolled.
    pub tidies: bool,
}

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>, options: Options) {
    // A function grows by no more than it has, with some room for a small one.
    let (limit, mut has_copies) = (2 * ed.inst_count() + FORCED_SIZE, false);
    super::each_loop(ed, context, &mut |ed, context, target| {
        let (f, scev) = (ed.view(), &mut ScalarEvolution::new(target));
        let (hints, place) = (Hints::of(f, target.latch), f.terminator(target.latch));
        let asked = hints.number("unroll.count");
        let is_forced = asked.is_some() || hints.is_set("unroll.full") || hints.is_set("unroll.enable");
        let is_barred = hints.is_set("unroll.disable")
            || asked == Some(1)
            || !is_forced && (options.only_when_forced || hints.only_forced());
        if is_barred || !target.is_innermost() && !is_forced || f.inst_count() > limit {
            return;
        }
        let room = if is_forced { FORCED_SIZE } else { options.full_size };
        let Some(size) = size_of_copy(f, target.blocks(), room) else { return };
        scev.wants_constant_counts = !is_forced && !options.runtime;
        let count = scev.exit_count(f, target.latch).filter(|found| found.is_exact).map(|found| found.count);
        let trip_count = count.as_ref().and_then(Expr::as_unsigned).map(|count| count.saturating_add(1));
        let fits = |&trip_count: &u64| {
            let is_wanted =
                asked.map_or(is_forced || trip_count <= options.max_full_count, |asked| asked >= trip_count);
            is_wanted && trip_count <= (room / size.saturating_sub(OVERHEAD).max(1)) as u64
        };
        let factor = match asked {
            Some(asked) => asked.min((FORCED_SIZE / size.max(1)) as u64),
            None if hints.is_set("unroll.full") => 1,
            None if is_forced => MAX_FACTOR as u64,
            None if has_call(f, target) || !if trip_count.is_some() { options.partial } else { options.runtime } => 1,
            None => 1 << (PARTIAL_SIZE / size.max(1)).clamp(1, MAX_FACTOR).ilog2(),
        };
        let can_split =
            factor.is_power_of_two() && target.single_exit_edge().is_some() && !hints.is_set("unroll.runtime.disable");
        let (full, count) = (trip_count.filter(fits), count.filter(|_| can_split));
        if full.is_none() && (factor < 2 || count.is_none() && !is_forced) || !form_lcssa(ed, target, target.blocks()) {
            if is_forced {
                context.remark(RemarkKind::Missed, "NotUnrolled", ed.view(), place, || {
                    "the loop is too large to unroll, or its trip count is not known".to_owned()
                });
            }
            return;
        }
        has_copies = true;
        if let Some(trip_count) = full {
            context.remark(RemarkKind::Passed, "FullyUnrolled", ed.view(), place, || {
                format!("replaced the loop by {trip_count} copies of its body")
            });
            context.count("full", 1);
            unroll_fully(ed, target, trip_count);
        } else {
            context.remark(RemarkKind::Passed, "PartialUnrolled", ed.view(), place, || {
                format!("unrolled the loop {factor} times")
            });
            context.count("partial", 1);
            unroll_partly(ed, scev, count, factor);
        }
    });
    if has_copies && options.tidies {
        simplifycfg::run(ed, context, simplifycfg::Options::default());
        gvn::run(ed, context, gvn::Options { follows_memory: true, moves_loads: true });
    }
}

/// Interleaves a loop that stays scalar: does `factor` iterations between two tests, unless it is too large for that.
pub(crate) fn interleave(ed: &mut Editor<'_>, scev: &mut ScalarEvolution<'_>, factor: u64) -> bool {
    let (f, target) = (ed.view(), scev.target);
    let count = scev.exit_count(f, target.latch).filter(|found| found.is_exact && target.single_exit_edge().is_some());
    if size_of_copy(f, target.blocks(), FORCED_SIZE / factor as usize).is_none()
        || !form_lcssa(ed, target, target.blocks())
    {
        return false;
    }
    hints::mark(ed, target.latch, Done::Vectorized);
    unroll_partly(ed, scev, count.filter(|_| factor.is_power_of_two()).map(|found| found.count), factor);
    true
}

/// With the number of backedges, the rest is left to the old loop. Without, every copy keeps its tests.
fn unroll_partly(ed: &mut Editor<'_>, scev: &mut ScalarEvolution<'_>, count: Option<Expr>, factor: u64) {
    hints::mark(ed, scev.target.latch, Done::Unrolled);
    match count {
        Some(count) => unroll_with_remainder(ed, scev, &count, factor),
        None => unroll_with_tests(ed, scev.target, factor),
    }
}

fn has_call(f: Function<'_>, target: SimplifiedLoop<'_>) -> bool {
    target.insts(f).any(|inst| f.call(inst).is_some() && f.intrinsic(inst).is_none())
}

/// The phis of a loop's header, each with a value.
type HeaderValues = SmallVec<[(Inst, Value); 4]>;

fn header_values(ed: &Editor<'_>, target: SimplifiedLoop<'_>, pick: impl Fn((Value, Value)) -> Value) -> HeaderValues {
    ed.phis(target.header).map(|phi| (phi, pick(target.first_and_next(ed.view(), phi)))).collect()
}

/// Makes `count` copies of the body of a loop in LCSSA form, of which the first starts with `values`. Each latch leads
/// to the next copy, and the last to its own header. `values` becomes what the last hands on.
fn chain(
    ed: &mut Editor<'_>,
    target: SimplifiedLoop<'_>,
    values: &mut HeaderValues,
    count: u64,
    mut after: Block,
    new: fn() -> ClonedBlocks,
) -> Vec<ClonedBlocks> {
    let mut copies: Vec<ClonedBlocks> = Vec::new();
    for _ in 0..count {
        let mut cloned = new();
        values.iter().for_each(|&(phi, value)| cloned.bind(phi, value));
        cloned.copy(ed, target.blocks(), after);
        after = cloned.block(*target.blocks().last().expect("a loop has a header"));
        *values = header_values(ed, target, |(_, next)| cloned.value(next));
        ed.set_attachment(ed.terminator(cloned.block(target.latch)), llathe_ir::Symbol::LOOP, None);
        if let Some(last) = copies.last() {
            redirect(ed, last.block(target.latch), last.block(target.header), cloned.block(target.header));
        }
        copies.push(cloned);
    }
    copies
}

/// Makes the latch of each copy go on without a test, or for the last one leave.
fn remove_tests(ed: &mut Editor<'_>, target: SimplifiedLoop<'_>, copies: &[ClonedBlocks]) {
    let exit = target.exit_test(ed.view(), target.latch).expect("the latch has been counted").outside;
    for (index, cloned) in copies.iter().enumerate() {
        ed.fold_to_branch(
            cloned.block(target.latch),
            copies.get(index + 1).map_or(exit, |next| next.block(target.header)),
        );
    }
}

fn unroll_fully(ed: &mut Editor<'_>, target: SimplifiedLoop<'_>, trip_count: u64) {
    let copies = chain(
        ed,
        target,
        &mut header_values(ed, target, |(first, _)| first),
        trip_count,
        target.preheader,
        ClonedBlocks::default,
    );
    remove_tests(ed, target, &copies);
    redirect(ed, target.preheader, target.header, copies[0].block(target.header));
    ed.remove_incoming_edge(target.header, target.preheader);
    ed.delete_blocks(target.blocks());
}

/// Each copy keeps its tests, so nothing has to be known of the count.
fn unroll_with_tests(ed: &mut Editor<'_>, target: SimplifiedLoop<'_>, factor: u64) {
    let (mut values, hints) = (
        header_values(ed, target, |(_, next)| next),
        ed.attachment(ed.terminator(target.latch), llathe_ir::Symbol::LOOP),
    );
    let copies = chain(ed, target, &mut values, factor - 1, target.latch, ClonedBlocks::literal);
    let last = &copies[copies.len() - 1];
    redirect(ed, target.latch, target.header, copies[0].block(target.header));
    redirect(ed, last.block(target.latch), last.block(target.header), target.header);
    ed.set_attachment(ed.terminator(target.latch), llathe_ir::Symbol::LOOP, None);
    ed.set_attachment(ed.terminator(last.block(target.latch)), llathe_ir::Symbol::LOOP, hints);
    ed.rename_incoming(target.header, target.latch, last.block(target.latch));
    values
        .into_iter()
        .for_each(|(phi, value)| super::loop_simplify::set_incoming(ed, phi, last.block(target.latch), value));
}

fn unroll_with_remainder(ed: &mut Editor<'_>, scev: &mut ScalarEvolution<'_>, count: &Expr, factor: u64) {
    let (target, skeleton) = (scev.target, LoopSkeleton::new(ed, scev, count, true, factor));
    let phis: SmallVec<[Inst; 4]> =
        header_values(ed, target, |(first, _)| first).into_iter().map(|(_, first)| skeleton.phi(ed, first)).collect();
    let mut values: HeaderValues = ed.phis(target.header).zip(&phis).map(|(old, &new)| (old, new.into())).collect();
    let copies = chain(ed, target, &mut values, factor, skeleton.body, ClonedBlocks::literal);
    ed.at_end(skeleton.body).br(copies[0].block(target.header));

    let last = &copies[copies.len() - 1];
    let (latch, results) = (last.block(target.latch), skeleton.results(ed));
    phis.iter().zip(&values).for_each(|(&phi, &(_, next))| ed.add_incoming(phi, next, latch));
    remove_tests(ed, target, &copies);
    ed.remove_incoming_edge(ed.block_operand(ed.terminator(latch), 0), latch);
    ed.erase(ed.terminator(latch));
    let results: Vec<_> = results.into_iter().map(|(phi, value)| (phi, last.value(value))).collect();
    let goes_on = skeleton.add_induction(ed, latch);
    skeleton.finish(ed, (latch, goes_on), None, &values, &results);
}
