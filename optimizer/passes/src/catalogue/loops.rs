//! The passes on loops, the vectorizers, and the reports on loops.
//!
//! Each walks the loops of a function by itself, so that one forest and dominator tree serve them all.

use llathe_ir::Function;

use super::{Configured, Plain, function_pass, register_idempotent, register_tables};
use crate::loops::{deletion, idiom, indvars, lcssa, licm, loop_simplify, lsr, reports, rotate, unroll, unswitch};
use crate::vectorize::{loops, slp};
use crate::{AliasAnalyses, Parameters, Pass, PassContext, PassKind, PipelineError, Registry};

const PLAIN: &[Plain] = &[
    Plain {
        name: "loop-simplify",
        description: "Gives each loop a preheader, one latch and dedicated exits",
        run: loop_simplify::run,
    },
    Plain {
        name: "lcssa",
        description: "Puts loops in LCSSA form, where values leave a loop only through phis in its exits",
        run: lcssa::run,
    },
    Plain {
        name: "loop-idiom",
        description: "Replaces loops that fill or copy by `memset`, `memcpy` and `memmove`",
        run: idiom::run,
    },
    Plain { name: "loop-deletion", description: "Removes loops that have no effect", run: deletion::run },
    Plain {
        name: "loop-reduce",
        description: "Loop strength reduction (LSR): gives addresses and products induction variables of their own",
        run: lsr::run,
    },
    Plain {
        name: "slp-vectorizer",
        description: "Does like statements of one block in the lanes of a vector",
        run: slp::run,
    },
];

const IDEMPOTENT: &[Configured] = &[
    Configured {
        name: "licm",
        kind: PassKind::Function,
        description: "Moves invariant code out of loops, and keeps memory in values",
        make: |parameters| {
            let speculates = parameters.flag("allowspeculation").unwrap_or(true);
            Ok(function_pass(move |ed, context| licm::run(ed, context, speculates)))
        },
    },
    Configured {
        name: "indvars",
        kind: PassKind::Function,
        description: "Removes tests that a loop's induction variables decide, and computes their exit values",
        make: |parameters| parameters.lacks(&["widen"]).map(|()| function_pass(indvars::run)),
    },
];

const CONFIGURED: &[Configured] = &[
    Configured {
        name: "loop-unroll-and-jam",
        kind: PassKind::Function,
        description: "Unrolls an outer loop and fuses the copies of its inner loop",
        make: |parameters| {
            let max_size = unrolled_size(parameters) / 2;
            let only_when_forced = parameters.flag("forced-only") == Some(true);
            Ok(function_pass(move |ed, context| unroll::jam::run(ed, context, max_size, only_when_forced)))
        },
    },
    Configured {
        name: "loop-rotate",
        kind: PassKind::Function,
        description: "Moves a loop's test to its bottom; `no-header-duplication` copies only a test of no size",
        make: make_rotate,
    },
    Configured {
        name: "simple-loop-unswitch",
        kind: PassKind::Function,
        description: "Moves invariant tests out of loops; `nontrivial` copies a loop for that, unless `optimize-for-size`",
        make: make_unswitch,
    },
    Configured {
        name: "loop-unroll",
        kind: PassKind::Function,
        description: "Unrolls loops fully (up to `full-unroll-max=N` iterations), `partial`ly, and with a `runtime` remainder",
        make: make_unroll,
    },
    Configured {
        name: "loop-vectorize",
        kind: PassKind::Function,
        description: "Does several iterations in the lanes of a vector; `vectorize-forced-only`, `interleave-forced-only`",
        make: make_vectorize,
    },
    Configured {
        name: "scev-aa",
        kind: PassKind::Analysis,
        description: "Lets later passes tell addresses apart by their scalar evolution",
        make: |_| Ok(Pass::amending(|assumptions| assumptions.aliases |= AliasAnalyses::SCEV)),
    },
    Configured {
        name: "print<scalar-evolution>",
        kind: PassKind::Analysis,
        description: "Prints the SCEV of each value in a loop, and the backedge-taken count of each exit",
        make: |_| Ok(report("Scalar evolution", reports::scalar_evolution)),
    },
    Configured {
        name: "print<iv-users>",
        kind: PassKind::Analysis,
        description: "Prints the uses of each loop's induction variables",
        make: |_| Ok(report("Induction variable users", reports::users)),
    },
    Configured {
        name: "print<da>",
        kind: PassKind::Analysis,
        description: "Prints the dependences between the accesses of each loop",
        make: |_| Ok(report("Dependences", reports::dependences)),
    },
];

pub(super) fn register(registry: &mut Registry) -> Result<(), PipelineError> {
    register_idempotent(registry, IDEMPOTENT)?;
    register_tables(registry, PLAIN, CONFIGURED, &["slp-vectorizer"])
}

fn report(title: &'static str, describe: reports::Describe) -> Pass {
    Pass::inspection(move |f: Function<'_>, context: &mut PassContext<'_>| {
        reports::print(f, context, title, describe);
        Ok(())
    })
}

fn make_rotate(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    parameters.lacks(&["check-exit-count"])?;
    let awaits_inlining = parameters.flag("prepare-for-lto") == Some(true);
    let limit = if parameters.flag("header-duplication").unwrap_or(true) { rotate::HEADER_LIMIT } else { 1 };
    Ok(function_pass(move |ed, context| rotate::run(ed, context, limit, awaits_inlining)))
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
    };
    Ok(function_pass(move |ed, context| unroll::run(ed, context, options)))
}

fn make_vectorize(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let tuning = parameters.tuning;
    let (vectorizes, interleaves) = (tuning.loop_vectorization, tuning.loop_interleaving);
    let options = loops::Options {
        only_when_forced: parameters.flag("vectorize-forced-only").unwrap_or(vectorizes == Some(false)),
        interleaves: !parameters.flag("interleave-forced-only").unwrap_or(interleaves == Some(false)),
    };
    Ok(function_pass(move |ed, context| loops::run(ed, context, options)))
}
