//! The passes that look at more than one function.

use llathe_ir::Module;

use super::{Builtin, cgscc, module};
use crate::module::outline::{loop_extract, partial_inliner};
use crate::module::{
    argpromotion, constmerge, deadargelim, function_attrs, globaldce, globalopt, inline, internalize, ipsccp,
    mergefunc, replace_calls, size_attrs, specialize, strip,
};
use crate::{OptLevel, Parameters, Pass, PassContext, PassResult, PipelineError};

pub(super) const PASSES: &[Builtin] = &[
    // Inlining and outlining.
    (cgscc("inline", "Replaces calls with the callee's body where that costs little").enters_optnone(), make_inline),
    (
        cgscc(
            "always-inline",
            "Inlines only what is marked `alwaysinline`; with `no-insert-lifetime`, adding no lifetime markers",
        )
        .mandatory(),
        make_always_inline,
    ),
    (module("partial-inliner", "Inlines a function's early return, and calls the rest of it"), |_| {
        Ok(plain(partial_inliner::run))
    }),
    (
        module("loop-extract", "Moves each outermost loop, or with `single` the first, into a function of its own"),
        make_loop_extract,
    ),
    // Across calls.
    (
        module("ipsccp", "Propagates constants through parameters and results, and unless `no-ranges` states ranges"),
        make_ipsccp,
    ),
    (
        module(
            "specialize",
            "Puts in the constants that all calls pass, and copies a function for each of its callbacks",
        )
        .keeps_cfg(),
        |_| Ok(plain(specialize::run).editing_in_place()),
    ),
    (module("deadargelim", "Removes the parameters and results that nothing needs").keeps_cfg(), |_| {
        Ok(plain(deadargelim::run).editing_in_place())
    }),
    (
        module("argpromotion", "Passes up to `max-elements=N` values in place of a pointer that is only loaded from")
            .keeps_cfg(),
        make_argpromotion,
    ),
    (
        module("function-attrs", "Infers what each function does to memory and to its pointers, and how it can end")
            .keeps_cfg(),
        make_function_attrs,
    ),
    (module("rpo-function-attrs", "Marks as `norecurse` what only such functions call").keeps_cfg(), |_| {
        Ok(plain(function_attrs::top_down))
    }),
    (module("prune-eh", "Removes the handlers of calls that cannot unwind"), |_| {
        Ok(plain(function_attrs::prune_exceptions))
    }),
    (module("replace-calls", "Makes every call of the function `from` call `to`").keeps_cfg(), replace_calls::make),
    // Globals.
    (module("internalize", "Makes every definition internal but those listed as public").keeps_cfg(), make_internalize),
    (module("globaldce", "Deletes globals that nothing public can reach").keeps_cfg(), |_| {
        Ok(plain(globaldce::run).editing_in_place())
    }),
    (
        module("globalopt", "Makes unwritten variables constant, drops unread ones and runs simple constructors")
            .keeps_cfg(),
        |_| Ok(plain(globalopt::run)),
    ),
    (module("constmerge", "Keeps one of each set of equal constants").keeps_cfg(), |_| Ok(plain(constmerge::run))),
    (module("mergefunc", "Keeps one of each set of equal functions"), |_| Ok(plain(mergefunc::run))),
    (
        module("size-attrs", "Marks functions `optsize`, and with `minsize` that too, for later passes to heed")
            .keeps_cfg(),
        |parameters| {
            Ok(Pass::module(size_attrs::SizeAttrs { is_smallest: parameters.flag("minsize").unwrap_or(false) }))
        },
    ),
    // Names and debug information.
    (
        module("strip", "Removes debug information, and unless `only-debug` the names that linking does not need")
            .keeps_cfg(),
        make_strip,
    ),
    (module("strip-nondebug", "Removes the names of values, blocks and local globals").keeps_cfg(), |_| {
        Ok(plain(|module, context| Ok(strip::names(module, context).into())))
    }),
    (module("strip-debug-declare", "Removes each `#dbg_declare`").keeps_cfg(), |_| Ok(plain(strip::debug_declares))),
    (
        module("strip-dead-debug-info", "Removes the debug information of variables and units that are gone")
            .keeps_cfg(),
        |_| Ok(plain(strip::dead_debug_info)),
    ),
    (module("strip-dead-prototypes", "Removes unused declarations").keeps_cfg(), |_| Ok(plain(strip::dead_prototypes))),
];

/// A module pass without parameters. Taking a pointer lets all such passes share one wrapper.
fn plain(run: fn(&mut Module, &mut PassContext<'_>) -> PassResult) -> Pass {
    Pass::module(run)
}

fn make_inline(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let threshold = parameters.value("threshold")?.or(parameters.tuning.inline_threshold);
    let only_callbacks = parameters.flag("only-callbacks").unwrap_or(false);
    let pass = Pass::call_graph(inline::Inline {
        threshold: threshold.unwrap_or(OptLevel::O2.inline_threshold()),
        only_mandatory: parameters.flag("only-mandatory").unwrap_or(false),
        marks_lifetimes: true,
        postpones: parameters.flag("postpone").unwrap_or(false),
        weighs: parameters.flag("weigh").unwrap_or(false),
        only_callbacks,
    });
    // Which functions those calls lead to is not known beforehand.
    Ok(if only_callbacks { pass } else { pass.on_initialize(inline::progress::weaken_callers).only_annotating() })
}

fn make_always_inline(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let marks_lifetimes = parameters.flag("insert-lifetime").unwrap_or(true);
    let pass = Pass::call_graph(inline::Inline { only_mandatory: true, marks_lifetimes, ..Default::default() });
    Ok(pass.on_initialize(inline::progress::weaken_callers).on_finalize(inline::remove_inlined))
}

fn make_loop_extract(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let limit = if parameters.flag("single") == Some(true) { 1 } else { usize::MAX };
    Ok(Pass::module(loop_extract::LoopExtract { limit }))
}

fn make_ipsccp(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    parameters.lacks(&["func-spec"])?;
    Ok(Pass::module(ipsccp::Ipsccp { uses_ranges: parameters.flag("ranges").unwrap_or(true) }))
}

fn make_argpromotion(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let max_elements = parameters.value("max-elements")?.unwrap_or(argpromotion::DEFAULT_MAX_ELEMENTS);
    Ok(Pass::bottom_up(argpromotion::ArgumentPromotion { max_elements }).editing_in_place())
}

fn make_function_attrs(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let skips_non_recursive = parameters.flag("skip-non-recursive-function-attrs").unwrap_or(false);
    Ok(Pass::bottom_up(move |module: &mut Module, context: &mut PassContext<'_>| {
        function_attrs::run(module, context, skips_non_recursive)
    })
    .only_annotating())
}

fn make_internalize(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let public = parameters.values("preserve-gv").into_iter().chain(parameters.tuning.public_symbols.iter().cloned());
    Ok(Pass::module(internalize::Internalize::new(public)))
}

fn make_strip(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let only_debug = parameters.flag("only-debug").unwrap_or(false);
    Ok(Pass::module(move |module: &mut Module, context: &mut PassContext<'_>| {
        Ok((strip::debug_info(module, context) | (!only_debug && strip::names(module, context))).into())
    }))
}
