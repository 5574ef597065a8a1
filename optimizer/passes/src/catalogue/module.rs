//! The further passes over the whole module.

use llathe_ir::Module;

use super::{Configured, register_tables};
use crate::module::outline::{loop_extract, partial_inliner};
use crate::module::{
    argpromotion, constmerge, deadargelim, function_attrs, globalopt, inline, ipsccp, mergefunc, strip,
};
use crate::{Parameters, Pass, PassContext, PassInfo, PassKind, PassResult, PipelineError, Registry};

type Run = fn(&mut Module, &mut PassContext<'_>) -> PassResult;

/// Those that take no parameters.
const SIMPLE: &[(&str, &str, Run)] = &[
    ("partial-inliner", "Inlines a function's early return, and calls the rest of it", partial_inliner::run),
    ("deadargelim", "Removes the parameters and results that nothing needs", deadargelim::run),
    ("rpo-function-attrs", "Marks as `norecurse` what only such functions call", function_attrs::top_down),
    ("prune-eh", "Removes the handlers of calls that cannot unwind", function_attrs::prune_exceptions),
    ("globalopt", "Makes unwritten variables constant, drops unread ones and runs simple constructors", globalopt::run),
    ("constmerge", "Keeps one of each set of equal constants", constmerge::run),
    ("mergefunc", "Keeps one of each set of equal functions", mergefunc::run),
    ("strip-nondebug", "Removes the names of values, blocks and local globals", |module, context| {
        Ok(strip::names(module, context).into())
    }),
    ("strip-debug-declare", "Removes each `#dbg_declare`", strip::debug_declares),
    (
        "strip-dead-debug-info",
        "Removes the debug information of variables and units that are gone",
        strip::dead_debug_info,
    ),
    ("strip-dead-prototypes", "Removes unused declarations", strip::dead_prototypes),
];

const CONFIGURED: &[Configured] = &[
    Configured {
        name: "always-inline",
        kind: PassKind::CallGraph,
        description: "Inlines only what is marked `alwaysinline`; with `no-insert-lifetime`, adding no lifetime markers",
        make: make_always_inline,
    },
    Configured {
        name: "ipsccp",
        kind: PassKind::Module,
        description: "Propagates constants through parameters and results, and unless `no-ranges` states ranges",
        make: make_ipsccp,
    },
    Configured {
        name: "argpromotion",
        kind: PassKind::Module,
        description: "Passes up to `max-elements=N` values in place of a pointer that is only loaded from",
        make: make_argpromotion,
    },
    Configured {
        name: "function-attrs",
        kind: PassKind::Module,
        description: "Infers what each function does to memory and to its pointers, and how it can end",
        make: |parameters| {
            let skips_non_recursive = parameters.flag("skip-non-recursive-function-attrs").unwrap_or(false);
            Ok(Pass::bottom_up(move |module: &mut Module, context: &mut PassContext<'_>| {
                function_attrs::run(module, context, skips_non_recursive)
            }))
        },
    },
    Configured {
        name: "strip",
        kind: PassKind::Module,
        description: "Removes debug information, and unless `only-debug` the names that linking does not need",
        make: make_strip,
    },
    Configured {
        name: "loop-extract",
        kind: PassKind::Module,
        description: "Moves each outermost loop, or with `single` the first, into a function of its own",
        make: |parameters| {
            let limit = if parameters.flag("single") == Some(true) { 1 } else { usize::MAX };
            Ok(Pass::module(loop_extract::LoopExtract { limit }))
        },
    },
];

pub(super) fn register(registry: &mut Registry) -> Result<(), PipelineError> {
    register_tables(registry, &[], CONFIGURED, &[])?;
    for &(name, description, run) in SIMPLE {
        registry.register(PassInfo::new(name, PassKind::Module, description), move |_| Ok(Pass::module(run)))?;
    }
    Ok(())
}

fn make_always_inline(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let marks_lifetimes = parameters.flag("insert-lifetime").unwrap_or(true);
    let pass =
        Pass::call_graph(inline::Inline { threshold: 0, only_mandatory: true, marks_lifetimes, postpones: false });
    Ok(pass.on_initialize(inline::progress::weaken_callers).on_finalize(inline::remove_inlined))
}

fn make_ipsccp(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    parameters.lacks(&["func-spec"])?;
    Ok(Pass::module(ipsccp::Ipsccp { uses_ranges: parameters.flag("ranges").unwrap_or(true) }))
}

fn make_argpromotion(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let max_elements = parameters.value("max-elements")?.unwrap_or(argpromotion::DEFAULT_MAX_ELEMENTS);
    Ok(Pass::bottom_up(argpromotion::ArgumentPromotion { max_elements }))
}

fn make_strip(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let only_debug = parameters.flag("only-debug").unwrap_or(false);
    Ok(Pass::module(move |module: &mut Module, context: &mut PassContext<'_>| {
        Ok((strip::debug_info(module, context) | (!only_debug && strip::names(module, context))).into())
    }))
}
