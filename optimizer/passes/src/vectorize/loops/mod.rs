//! `loop-vectorize`: does several iterations of an innermost loop at once, one in each lane of a vector.
//!
//! `plan` decides whether that keeps the loop's meaning, with `exits` for its ends, `header_phis` for its phis and
//! `memory` for its accesses. `estimate` says what each number of lanes would cost. `emit` writes the vector loop, with
//! branches turned into selects and masks. The old loop stays for the last iterations, and for arrays that turn out to
//! overlap. Interleaving is a vector of several registers, or for a loop that stays scalar, copies of its body.

mod emit;
mod estimate;
mod exits;
mod extrema;
mod frequency;
mod header_phis;
mod interleaved;
mod memory;
mod plan;
mod widths;

use llathe_ir::graph::DomTree;
use llathe_ir::{Editor, Function, Inst};

use super::costs;
use crate::analysis::scev::ScalarEvolution;
use crate::analysis::{Loop, LoopForest};
use crate::loops::hints::{self, Done, Hints};
use crate::loops::lcssa::form_lcssa;
use crate::loops::memory::plain_access;
use crate::pattern::require;
use crate::{PassContext, RemarkKind};
use estimate::OVERHEAD;
use frequency::Frequency;
use plan::Plan;

/// A vector loop of up to this cost is interleaved.
const MAX_INTERLEAVED_COST: u32 = 16;
/// A scalar loop of up to this many instructions may be, so many times.
const MAX_SCALAR_SIZE: usize = 14;
const SCALAR_COPIES: u64 = 4;
const MAX_LANES: u64 = 64;
/// The most iterations that are counted on, and the instructions that join a vector loop to the old one.
const LONGEST_TRIPS: u64 = 512;
const SKELETON: u32 = 12;

#[derive(Clone, Copy)]
pub(crate) struct Options {
    pub only_when_forced: bool,
    pub interleaves: bool,
    /// Whether a loop has to be likely to run often.
    pub is_sparing: bool,
}

/// Why a loop is not vectorized: a short name, and words for the user.
type Refusal = (&'static str, &'static str);

const NO_VECTORS: Refusal =
    ("NoVectors", "the function's target has no vectors; for WebAssembly, compile with -msimd128");
const RARE: Refusal =
    ("Rare", "it is unlikely to run often enough to pay for more code; -O3 or a hint vectorizes it anyway");

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>, options: Options) {
    let register = costs::register_bits(ed.view());
    // Putting loops in loop-simplify form is a change that later passes would have to look at.
    let (f, forest) = (ed.view(), context.analysis::<LoopForest>(ed.view()));
    if forest.is_empty() {
        return;
    }
    let tree = context.analysis::<DomTree>(f);
    let verdict = |natural: Loop<'_>| {
        let latch = Some(natural.latches()[0]).filter(|&latch| asked_copies(Hints::of(f, latch)).is_none())?;
        Some((f.terminator(latch), screen(f, (natural, &tree), register, options).err()?))
    };
    if let Some(refused) =
        forest.inner_first().filter(|natural| natural.is_innermost()).map(verdict).collect::<Option<Vec<_>>>()
    {
        return refused.into_iter().for_each(|(place, refusal)| explain(f, context, place, refusal));
    }
    crate::loops::each_loop(ed, context, &mut |ed, context, target| {
        let (f, scev) = (ed.view(), &mut ScalarEvolution::new(target));
        let (hints, place) = (Hints::of(f, target.latch), f.terminator(target.latch));
        if !target.is_innermost() || hints.is_set("isvectorized") {
            return;
        }
        let asked = asked_copies(hints);
        let screened = screen(f, (*target, target.tree), register, options);
        let decided = screened.and_then(|it| decide(f, context, scev, it, options)).and_then(|(plan, shape)| {
            let is_lcssa = !plan.is_exact || form_lcssa(ed, target, target.blocks());
            is_lcssa.then_some((plan, shape)).ok_or(("UsedAfter", "its results are used too far from it"))
        });
        match decided {
            Err(refusal) => {
                explain(ed.view(), context, place, refusal);
                if let Some(copies) = asked.or_else(|| scalar_copies(ed.view(), scev, screened.ok()?.1, options))
                    && crate::loops::unroll::interleave(ed, scev, copies)
                {
                    let said = || format!("interleaved the loop {copies} times");
                    context.remark(RemarkKind::Passed, "Interleaved", ed.view(), ed.terminator(target.latch), said);
                    context.count("interleaved", 1);
                }
            }
            Ok((plan, (lanes, copies))) => {
                let said = || format!("vectorized the loop with {lanes} lanes, interleaved {copies} times");
                context.remark(RemarkKind::Passed, "Vectorized", ed.view(), place, said);
                context.count("vectorized", 1);
                hints::mark(ed, target.latch, Done::Vectorized);
                hints::mark(ed, target.latch, Done::Unrolled);
                emit::vector_loop(ed, scev, &plan, (lanes * copies, register.unwrap_or_default()));
            }
        }
    });
}

/// How many times a hint asks for the loop to be interleaved, if it does.
fn asked_copies(hints: Hints<'_>) -> Option<u64> {
    hints.number("interleave.count").filter(|&count| count > 1).map(|count| count.min(MAX_LANES))
}

/// How many times to interleave a loop that stays scalar, if its step and test are much of a program's time.
fn scalar_copies(
    f: Function<'_>,
    scev: &mut ScalarEvolution<'_>,
    frequency: Option<Frequency>,
    options: Options,
) -> Option<u64> {
    let (target, hints) = (scev.target, Hints::of(f, scev.target.latch));
    let is_barred = hints.is_set("unroll.disable") || hints.number("interleave.count").is_some();
    let size = f.block_insts(target.header).take(MAX_SCALAR_SIZE + 1).count();
    require(
        options.interleaves
            && !f.is_for_size()
            && !is_barred
            && target.latch == target.header
            && size <= MAX_SCALAR_SIZE,
    )?;
    // Each copy of an access with a variable stride would need a pointer of its own.
    let pointers = target.insts(f).filter_map(|inst| plain_access(f, inst)).map(|access| access.pointer);
    require(pointers.filter_map(|pointer| scev.of(f, pointer)).all(|moving| moving.step.as_constant().is_some()))?;
    let count = scev.backedge_taken_count(f)?;
    let frequency = frequency.unwrap_or_else(|| Frequency::of(f, *target, size as u32, target.tree));
    let saved =
        (scev.at_most(f, &count) / 2).min(frequency.trips) * u64::from(OVERHEAD) * (SCALAR_COPIES - 1) / SCALAR_COPIES;
    frequency.is_worth(saved, size as u32 * SCALAR_COPIES as u32 + SKELETON).then_some(SCALAR_COPIES)
}

fn explain(f: Function<'_>, context: &mut PassContext<'_>, place: Inst, (name, why): Refusal) {
    context.remark(RemarkKind::Missed, name, f, place, || format!("the loop was not vectorized: {why}"));
}

/// A count that a hint gives, as a power of two.
fn asked_power(hints: Hints<'_>, name: &str) -> Option<u32> {
    hints.number(name).filter(|&count| count > 0).map(|count| 1 << count.min(MAX_LANES).ilog2())
}

fn is_forced(hints: Hints<'_>) -> bool {
    hints.is_set("vectorize.enable") || asked_power(hints, "vectorize.width") > Some(1)
}

/// The tests that need neither loop-simplify form nor scalar evolution, which most loops fail. Gives the bits of a
/// register, and how often the loop runs if that matters.
fn screen(
    f: Function<'_>,
    (natural, tree): (Loop<'_>, &DomTree),
    register: Option<u32>,
    options: Options,
) -> Result<(u32, Option<Frequency>), Refusal> {
    let hints = Hints::of(f, natural.latches()[0]);
    let is_off = hints.number("vectorize.enable") == Some(0) || hints.number("vectorize.width") == Some(1);
    if is_off || hints.only_forced() && !is_forced(hints) {
        return Err(("Disabled", "a hint on it forbids that"));
    } else if options.only_when_forced && !is_forced(hints) {
        return Err(("Disabled", "at this level only a loop with a hint is"));
    }
    let (register, size) = (register.ok_or(NO_VECTORS)?, plan::screen(f, natural)?);
    exits::screen(f, natural)?;
    let frequency = (options.is_sparing && !is_forced(hints)).then(|| Frequency::of(f, natural, size, tree));
    if frequency.as_ref().is_some_and(|it| !it.is_worth(LONGEST_TRIPS * u64::from(size), size)) {
        return Err(RARE);
    }
    Ok((register, frequency))
}

/// The plan, the lanes of a vector, and the interleave count.
fn decide(
    f: Function<'_>,
    context: &mut PassContext<'_>,
    scev: &mut ScalarEvolution<'_>,
    (register, frequency): (u32, Option<Frequency>),
    options: Options,
) -> Result<(Plan, (u32, u32)), Refusal> {
    let is_worth = |saved, added| frequency.as_ref().is_none_or(|it| it.is_worth(saved, added));
    let hints = Hints::of(f, scev.target.latch);
    let (width, interleave) = (asked_power(hints, "vectorize.width"), asked_power(hints, "interleave.count"));
    let plan = Plan::new(f, scev, &mut context.aliases())?;
    let trip_count = plan.exits.at_most(f, scev).saturating_add(plan.is_exact.into());
    let most = plan.memory.most_lanes.min(trip_count).min(MAX_LANES) as u32;
    let lanes = width.unwrap_or_else(|| plan.best_lanes(f, scev.target, most, register)).min(1 << most.max(1).ilog2());
    if lanes < 2 {
        return Err(("FewIterations", "it does not run often enough to fill a vector"));
    }
    let (scalar, vector) = (plan.scalar_cost(f, scev.target), plan.vector_cost(f, scev.target, (lanes, register)));
    // What is done once has to be earned back. The old loop could be interleaved, so its own overhead is no gain.
    let (setup, gain) = (plan.setup_cost(), u64::from((scalar * lanes).saturating_sub(vector)));
    // An early exit comes half way, and the old loop repeats the last vector iteration.
    let rounds = |trips: u64| match trips / u64::from(lanes) {
        rounds if plan.exits.tests.is_empty() => rounds,
        rounds => (rounds / 2).saturating_sub(1),
    };
    let saved = |trips| gain.saturating_mul(rounds(trips)).saturating_sub(setup.into());
    let is_faster = 5 * (vector - OVERHEAD) <= 4 * scalar.saturating_sub(OVERHEAD) * lanes;
    if !is_forced(hints) && (!is_faster || saved(trip_count) == 0 || plan.has_like_fields(f, register)) {
        return Err((
            "NotBeneficial",
            "it would not be faster; scattered accesses, divisions and calls are done lane by lane",
        ));
    }
    // With a constant count, little or nothing is left of the old loop.
    let added = vector + setup + plan.extra_code((lanes, register));
    let (trips, added) = match frequency.as_ref().filter(|_| !plan.exits.is_constant()) {
        Some(frequency) => ((trip_count / 2).min(frequency.trips), added + SKELETON),
        None => (trip_count.min(LONGEST_TRIPS), added),
    };
    if !is_worth(saved(trips), added) {
        return Err(RARE);
    }
    let is_small =
        options.interleaves && width.is_none() && vector <= MAX_INTERLEAVED_COST && trip_count >= 8 * u64::from(lanes);
    // A higher interleave count leaves more iterations to the old loop, which pays only where an accumulator is the
    // bottleneck.
    let is_apt = is_small && plan.memory.groups.is_empty() && (lanes <= 4 || plan.has_reduction());
    // A search of two lanes waits as long for each comparison as the old loop does.
    let is_needed = lanes == 2 && plan.header_phis.iter().any(|(_, kind)| kind.stamped().is_some());
    let copies = interleave.unwrap_or(if is_apt && (is_needed || is_worth(saved(trips) / 2, added)) { 2 } else { 1 });
    Ok((plan, (lanes, copies.min(1 << (most / lanes).ilog2()))))
}
