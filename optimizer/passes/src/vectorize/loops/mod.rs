//! `loop-vectorize`: does several iterations of an innermost loop at once, one in each lane of a vector.
//!
//! `plan` decides whether that keeps the loop's meaning, with `header_phis` for its phis and `memory` for its accesses.
//! `emit` writes the vector loop, with branches turned into selects. The old loop stays for the last iterations, and
//! for arrays that turn out to overlap. Interleaving is a vector of several registers, or for a loop that
//! stays scalar, copies of its body.

mod emit;
mod header_phis;
mod memory;
mod plan;

use llathe_ir::{Editor, Function, Inst};

use super::costs;
use crate::analysis::scev::ScalarEvolution;
use crate::analysis::{Loop, LoopForest};
use crate::loops::hints::{self, Done, Hints};
use crate::loops::lcssa::form_lcssa;
use crate::{PassContext, RemarkKind};
use plan::Plan;

/// A vector loop of up to this cost is interleaved.
const MAX_INTERLEAVED_COST: u32 = 16;
const MAX_LANES: u64 = 64;

#[derive(Clone, Copy)]
pub(crate) struct Options {
    pub only_when_forced: bool,
    pub interleaves: bool,
}

/// Why a loop is not vectorized: a short name, and words for the user.
type Refusal = (&'static str, &'static str);

const NO_VECTORS: Refusal =
    ("NoVectors", "the function's target has no vectors; for WebAssembly, compile with -msimd128");

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>, options: Options) {
    let register = costs::register_bits(ed.view());
    // Putting loops in loop-simplify form is a change that later passes would have to look at.
    let (f, forest) = (ed.view(), context.analysis::<LoopForest>(ed.view()));
    let verdict = |natural: Loop<'_>| {
        let latch = Some(natural.latches()[0]).filter(|&latch| asked_copies(Hints::of(f, latch)).is_none())?;
        Some((f.terminator(latch), register.ok_or(NO_VECTORS).and(plan::screen(f, natural)).err()?))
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
        let decided = decide(f, context, scev, register, options).and_then(|(plan, shape)| {
            let is_lcssa = !plan.is_exact || form_lcssa(ed, target, target.blocks());
            is_lcssa.then_some((plan, shape)).ok_or(("UsedAfter", "its results are used too far from it"))
        });
        match decided {
            Err(refusal) => {
                explain(ed.view(), context, place, refusal);
                if let Some(copies) = asked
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
                emit::vector_loop(ed, scev, &plan, lanes * copies);
            }
        }
    });
}

/// How many times a hint asks for the loop to be interleaved, if it does.
fn asked_copies(hints: Hints<'_>) -> Option<u64> {
    hints.number("interleave.count").filter(|&count| count > 1).map(|count| count.min(MAX_LANES))
}

fn explain(f: Function<'_>, context: &mut PassContext<'_>, place: Inst, (name, why): Refusal) {
    context.remark(RemarkKind::Missed, name, f, place, || format!("the loop was not vectorized: {why}"));
}

/// The plan, the lanes of a vector, and the interleave count.
fn decide(
    f: Function<'_>,
    context: &mut PassContext<'_>,
    scev: &mut ScalarEvolution<'_>,
    register: Option<u32>,
    options: Options,
) -> Result<(Plan, (u32, u32)), Refusal> {
    let hints = Hints::of(f, scev.target.latch);
    let power = |name| hints.number(name).filter(|&count| count > 0).map(|count| 1 << count.min(MAX_LANES).ilog2());
    let (width, interleave) = (power("vectorize.width"), power("interleave.count"));
    let is_forced = hints.is_set("vectorize.enable") || width > Some(1);
    if hints.number("vectorize.enable") == Some(0) || width == Some(1) || hints.only_forced() && !is_forced {
        return Err(("Disabled", "a hint on it forbids that"));
    } else if options.only_when_forced && !is_forced {
        return Err(("Disabled", "at this level only a loop with a hint is"));
    }
    let register = register.ok_or(NO_VECTORS)?;
    let plan = Plan::new(f, scev, &mut context.aliases())?;
    let trip_count = scev.at_most(f, &plan.count).saturating_add(plan.is_exact.into());
    let most = plan.memory.most_lanes.min(trip_count).min(MAX_LANES) as u32;
    let lanes = width.unwrap_or(register / plan.widest).min(1 << most.max(1).ilog2());
    if lanes < 2 {
        return Err(("FewIterations", "it does not run often enough to fill a vector"));
    }
    let (scalar, vector) = plan.costs(f, scev.target, (lanes, register));
    // The runtime checks are paid for once, and have to be earned back in a few vector iterations.
    let setup = 4 + 4 * plan.memory.checks.len() as u32;
    let gain = u64::from((scalar * lanes).saturating_sub(vector));
    if !is_forced
        && (5 * vector > 4 * scalar * lanes || gain.saturating_mul(trip_count / u64::from(lanes)) < setup.into())
    {
        return Err((
            "NotBeneficial",
            "it would not be faster; scattered accesses, divisions and calls are done lane by lane",
        ));
    }
    let is_small =
        options.interleaves && width.is_none() && vector <= MAX_INTERLEAVED_COST && trip_count >= 8 * u64::from(lanes);
    // A higher interleave count leaves more iterations to the old loop, which pays only where an accumulator is the
    // bottleneck.
    let is_apt = is_small && (lanes <= 4 || plan.has_reduction());
    let copies = interleave.unwrap_or(if is_apt { 2 } else { 1 }).min(1 << (most / lanes).ilog2());
    Ok((plan, (lanes, copies)))
}
