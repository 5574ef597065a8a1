//! The passes that every default pipeline is built on, and those for Numba and mypyc.

use llathe_ir::graph::{DomTree, PostDomTree};
use llathe_ir::{Module, verify};

use super::{Configured, Plain, register_tables};
use crate::analysis::LoopForest;
use crate::module::{globaldce, inline, internalize, switch_tables};
use crate::scalar::{dce, gvn, instcombine, mem2reg, sccp, simplifycfg, sroa};
use crate::{
    OptLevel, Outcome, Parameters, Pass, PassContext, PassInfo, PassKind, PassResult, PipelineError, Registry,
};

const PLAIN: &[Plain] = &[
    Plain {
        name: "mem2reg",
        description: "Promotes allocas that are only loaded and stored to SSA values",
        run: mem2reg::run,
        ignored: &[],
    },
    Plain {
        name: "sroa",
        description: "Splits allocas of aggregates, and their memcpys, into SSA values",
        run: sroa::run,
        ignored: &["modify-cfg", "preserve-cfg"],
    },
    Plain {
        name: "instcombine",
        description: "Rewrites short patterns of instructions into fewer or more canonical ones",
        run: instcombine::run,
        ignored: &["verify-fixpoint", "max-iterations", "use-loop-info"],
    },
    Plain {
        name: "gvn",
        description: "Removes repeated computations and loads whose value is known",
        run: gvn::run,
        ignored: &["pre", "load-pre", "split-backedge-load-pre", "memdep", "memoryssa"],
    },
    Plain { name: "dce", description: "Removes unused instructions that have no effect", run: dce::run, ignored: &[] },
];

const CONFIGURED: &[Configured] = &[
    Configured {
        name: "inline",
        kind: PassKind::CallGraph,
        description: "Replaces calls with the callee's body where that costs little",
        make: make_inline,
    },
    Configured {
        name: "globaldce",
        kind: PassKind::Module,
        description: "Deletes globals that nothing public can reach",
        make: |_| Ok(Pass::module(globaldce::run).only_deleting()),
    },
    Configured {
        name: "internalize",
        kind: PassKind::Module,
        description: "Makes every definition internal but those listed as public",
        make: make_internalize,
    },
    Configured {
        name: "replace-calls",
        kind: PassKind::Module,
        description: "Makes every call of the function `from` call `to`",
        make: crate::module::replace_calls::make,
    },
    Configured {
        name: "copy-propagation",
        kind: PassKind::Function,
        description: "Uses the original in place of a copy made through a stack slot, a phi or an aggregate",
        make: |_| Ok(Pass::function(crate::scalar::copy_propagation::run)),
    },
    Configured {
        name: "flag-elimination",
        kind: PassKind::Function,
        description: "Branches directly where a flag is set, in place of testing it afterwards",
        make: |_| Ok(Pass::function(crate::scalar::flag_elimination::run)),
    },
    Configured {
        name: "refprune",
        kind: PassKind::Function,
        description: "Removes calls of Numba's NRT_incref and NRT_decref that cancel out",
        make: crate::refprune::make,
    },
];

/// The passes above that leave blocks and edges alone.
const KEEP_CFG: &[&str] =
    &["dce", "mem2reg", "globaldce", "internalize", "replace-calls", "copy-propagation", "refprune"];

pub(super) fn register(registry: &mut Registry) -> Result<(), PipelineError> {
    register_tables(registry, PLAIN, CONFIGURED, KEEP_CFG)?;
    let description = "Merges, removes and bypasses blocks, and turns small branches into selects; \
                       with `switch-to-lookup`, switches into tables";
    registry.register(PassInfo::new("simplifycfg", PassKind::Function, description).idempotent(), make_simplifycfg)?;
    let description = "Propagates constants, and unless `no-ranges` also ranges, along the branches that can be taken";
    registry.register(PassInfo::new("sccp", PassKind::Function, description).idempotent(), make_sccp)?;
    let info = PassInfo::new("verify", PassKind::Module, "Checks that the IR is well formed").analysis_only();
    registry.register(info, |parameters| Ok(make_verify(parameters)))?;
    registry.register_analysis::<DomTree>("domtree", "Finds the blocks that lie on every path to each block")?;
    registry
        .register_analysis::<PostDomTree>("postdomtree", "Finds the blocks that lie on every path from each block")?;
    registry.register_analysis::<LoopForest>("loops", "Finds the natural loops and how they nest")?;
    Ok(())
}

fn make_simplifycfg(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    parameters.ignore(&[
        "bonus-inst-threshold",
        "forward-switch-cond",
        "switch-range-to-icmp",
        "switch-to-arithmetic",
        "keep-loops",
        "hoist-common-insts",
        "hoist-loads-stores-with-cond-faulting",
        "sink-common-insts",
        "speculate-blocks",
        "simplify-cond-branch",
        "speculate-unpredictables",
    ]);
    let pass = super::function_pass(simplifycfg::run).uniform();
    Ok(if parameters.flag("switch-to-lookup") == Some(true) { pass.on_finalize(switch_tables::run) } else { pass })
}

fn make_sccp(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let uses_conditions = parameters.flag("ranges").unwrap_or(true);
    let pass = super::function_pass(move |ed, context| sccp::run(ed, context, uses_conditions));
    Ok(if uses_conditions { pass.on_finalize(crate::module::attributes::state_ranges) } else { pass })
}

fn make_inline(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let threshold = parameters.value("threshold")?.or(parameters.tuning.inline_threshold);
    let pass = Pass::call_graph(inline::Inline {
        threshold: threshold.unwrap_or(OptLevel::O2.inline_threshold()),
        only_mandatory: parameters.flag("only-mandatory").unwrap_or(false),
        marks_lifetimes: true,
        postpones: parameters.flag("postpone").unwrap_or(false),
    });
    Ok(pass.on_initialize(inline::progress::weaken_callers))
}

fn make_internalize(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let public = parameters.values("preserve-gv").into_iter().chain(parameters.tuning.public_symbols.iter().cloned());
    Ok(Pass::module(internalize::Internalize::new(public)))
}

fn make_verify(parameters: &Parameters<'_>) -> Pass {
    if parameters.is_nested() { Pass::inspection(|f, _| Ok(verify::function(f)?)) } else { Pass::module(verify_module) }
}

fn verify_module(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    verify::module(module, context.executor())?;
    Ok(Outcome::Unchanged)
}
