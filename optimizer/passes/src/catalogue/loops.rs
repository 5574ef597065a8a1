//! The passes on loops, and the vectorizers.
//!
//! Each walks the loops of a function by itself, so that one forest and dominator tree serve them all. That walk first
//! puts them in loop-simplify form, so no loop pass keeps the CFG.

use super::{Builtin, function, function_pass, plain};
use crate::loops::{deletion, idiom, indvars, lcssa, licm, loop_simplify, lsr, rotate, unroll, unswitch};
use crate::vectorize::{loops, slp};
use crate::{Parameters, Pass, PipelineError};

pub(super) const PASSES: &[Builtin] = &[
    (function("loop-simplify", "Gives each loop a preheader, one latch and dedicated exits").idempotent(), |_| {
        Ok(plain(loop_simplify::run))
    }),
    (
        function("lcssa", "Puts loops in LCSSA form, where values leave a loop only through phis in its exits")
            .idempotent(),
        |_| Ok(plain(lcssa::run)),
    ),
    (
        function(
            "loop-rotate",
            "Moves a loop's test to its bottom; `no-header-duplication` copies only a test of no size",
        ),
        make_rotate,
    ),
    (function("licm", "Moves invariant code out of loops, and keeps memory in values").idempotent(), make_licm),
    (
        function(
            "simple-loop-unswitch",
            "Moves invariant tests out of loops; `nontrivial` copies a loop for that, unless `optimize-for-size`",
        ),
        make_unswitch,
    ),
    (
        function("indvars", "Removes tests that a loop's induction variables decide, and computes their exit values")
            .idempotent(),
        |parameters| parameters.lacks(&["widen"]).map(|()| plain(indvars::run)),
    ),
    (
        function("loop-idiom", "Replaces loops that fill or copy by `memset`, `memcpy` and `memmove`").idempotent(),
        |_| Ok(plain(idiom::run)),
    ),
    (function("loop-deletion", "Removes loops that have no effect").idempotent(), |_| Ok(plain(deletion::run))),
    (
        function(
            "loop-unroll",
            "Unrolls loops fully (up to `full-unroll-max=N` iterations), `partial`ly, and with a `runtime` remainder; `tidy`",
        ),
        make_unroll,
    ),
    (
        function("loop-unroll-and-jam", "Unrolls an outer loop and fuses the copies of its inner loop"),
        make_unroll_and_jam,
    ),
    (
        function(
            "loop-reduce",
            "Loop strength reduction (LSR): gives addresses and products induction variables of their own",
        )
        .idempotent(),
        |_| Ok(plain(lsr::run)),
    ),
    (
        function(
            "loop-vectorize",
            "Does several iterations in the lanes of a vector; `vectorize-forced-only`, `interleave-forced-only`, `sparing`",
        ),
        make_vectorize,
    ),
    (
        function("slp-vectorizer", "Does like statements of one block in the lanes of a vector")
            .keeps_cfg()
            .idempotent(),
        |_| Ok(plain(slp::run)),
    ),
];

fn make_rotate(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    parameters.lacks(&["check-exit-count"])?;
    let awaits_inlining = parameters.flag("prepare-for-lto") == Some(true);
    let limit = if parameters.flag("header-duplication").unwrap_or(true) { rotate::HEADER_LIMIT } else { 1 };
    Ok(function_pass(move |ed, context| rotate::run(ed, context, limit, awaits_inlining)))
}

fn make_licm(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let speculates = parameters.flag("allowspeculation").unwrap_or(true);
    Ok(function_pass(move |ed, context| licm::run(ed, context, speculates)))
}

fn make_unswitch(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    // Where the threads of a GPU take different sides, both copies would run.
    let is_dear =
        ["optimize-for-size", "has-branch-divergence"].map(|name| parameters.flag(name) == Some(true)).contains(&true);
    let (trivial, nontrivial) =
        (parameters.flag("trivial").unwrap_or(true), parameters.flag("nontrivial") == Some(true));
    Ok(function_pass(move |ed, context| unswitch::run(ed, context, trivial, nontrivial && !is_dear)))
}

/// The size that the level among the parameters lets an unrolled loop have.
fn unrolled_size(parameters: &mut Parameters<'_>) -> usize {
    parameters.choice(&["O1", "O2", "O3"]).map_or(120, |level| [60, 120, 240][level])
}

fn make_unroll(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    parameters.lacks(&["peeling", "profile-peeling", "upperbound"])?;
    let options = unroll::Options {
        full_size: parameters.value("threshold")?.unwrap_or(unrolled_size(parameters)),
        max_full_count: parameters.value("full-unroll-max")?.unwrap_or(32),
        partial: parameters.flag("partial").unwrap_or(true),
        runtime: parameters.flag("runtime").unwrap_or(true),
        only_when_forced: parameters.flag("forced-only") == Some(true)
            || parameters.tuning.loop_unrolling == Some(false),
        tidies: parameters.flag("tidy").unwrap_or(false),
    };
    Ok(function_pass(move |ed, context| unroll::run(ed, context, options)))
}

fn make_unroll_and_jam(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let max_size = unrolled_size(parameters) / 2;
    let only_when_forced = parameters.flag("forced-only") == Some(true);
    Ok(function_pass(move |ed, context| unroll::jam::run(ed, context, max_size, only_when_forced)))
}

fn make_vectorize(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let tuning = parameters.tuning;
    let (vectorizes, interleaves) = (tuning.loop_vectorization, tuning.loop_interleaving);
    let options = loops::Options {
        only_when_forced: parameters.flag("vectorize-forced-only").unwrap_or(vectorizes == Some(false)),
        interleaves: !parameters.flag("interleave-forced-only").unwrap_or(interleaves == Some(false)),
        is_sparing: parameters.flag("sparing").unwrap_or(false),
    };
    Ok(function_pass(move |ed, context| loops::run(ed, context, options)))
}
