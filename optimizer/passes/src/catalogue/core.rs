//! The passes that every default pipeline is built on, and those for Numba and mypyc.

use llathe_ir::graph::{DomTree, PostDomTree};
use llathe_ir::{Module, verify};

use super::{Configured, Plain, register_idempotent, register_tables};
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
    },
    Plain { name: "dce", description: "Removes unused instructions that have no effect", run: dce::run },
];

const IDEMPOTENT: &[Configured] = &[
    Configured {
        name: "sroa",
        kind: PassKind::Function,
        description: "Splits allocas of aggregates, and their memcpys, into SSA values",
        make: make_sroa,
    },
    Configured {
        name: "instcombine",
        kind: PassKind::Function,
        description: "Rewrites short patterns of instructions into fewer or more canonical ones",
        make: make_instcombine,
    },
    Configured {
        name: "gvn",
        kind: PassKind::Function,
        description: "Removes repeated computations and loads whose value is known",
        make: make_gvn,
    },
    Configured {
        name: "simplifycfg",
        kind: PassKind::Function,
        description: "Merges, removes and bypasses blocks, and turns small branches into selects; \
                      with `switch-to-lookup`, switches into tables",
        make: make_simplifycfg,
    },
    Configured {
        name: "sccp",
        kind: PassKind::Function,
        description: "Propagates constants, and unless `no-ranges` also ranges, along the branches that can be taken",
        make: make_sccp,
    },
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
    register_idempotent(registry, IDEMPOTENT)?;
    let info = PassInfo::new("verify", PassKind::Module, "Checks that the IR is well formed").analysis_only();
    registry.register(info, |parameters| Ok(make_verify(parameters)))?;
    registry.register_analysis::<DomTree>("domtree", "Finds the blocks that lie on every path to each block")?;
    registry
        .register_analysis::<PostDomTree>("postdomtree", "Finds the blocks that lie on every path from each block")?;
    registry.register_analysis::<LoopForest>("loops", "Finds the natural loops and how they nest")?;
    Ok(())
}

fn make_sroa(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    // It never changes the graph, which the first permits and the second forbids.
    parameters.choice(&["modify-cfg", "preserve-cfg"]);
    Ok(super::function_pass(sroa::run))
}

fn make_instcombine(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    parameters.lacks(&["use-loop-info"])?;
    Ok(Pass::function(instcombine::InstCombine {
        max_iterations: parameters.value("max-iterations")?.unwrap_or(1),
        verifies_fixpoint: parameters.flag("verify-fixpoint").unwrap_or(false),
    }))
}

fn make_gvn(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    parameters.lacks(&["pre", "split-backedge-load-pre"])?;
    let [memdep, memoryssa] = ["memdep", "memoryssa"].map(|name| parameters.flag(name));
    let options = gvn::Options {
        follows_memory: memdep != Some(false) || memoryssa == Some(true),
        moves_loads: parameters.flag("load-pre").unwrap_or(true),
    };
    Ok(super::function_pass(move |ed, context| gvn::run(ed, context, options)))
}

fn make_simplifycfg(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    parameters.lacks(&["hoist-loads-stores-with-cond-faulting"])?;
    // Two branches are only joined if that takes no bonus instruction, which is within any limit.
    parameters.value::<u32>("bonus-inst-threshold")?;
    let usual = simplifycfg::Options::default();
    let keeps_loops = parameters.flag("keep-loops");
    let mut flag = |name, usual| parameters.flag(name).unwrap_or(usual);
    let options = simplifycfg::Options {
        forwards_selector: flag("forward-switch-cond", usual.forwards_selector),
        checks_ranges: flag("switch-range-to-icmp", usual.checks_ranges),
        hoists: flag("hoist-common-insts", usual.hoists),
        sinks: flag("sink-common-insts", usual.sinks),
        speculates: flag("speculate-blocks", usual.speculates),
        speculates_unpredictable: flag("speculate-unpredictables", usual.speculates_unpredictable),
        simplifies_branches: flag("simplify-cond-branch", usual.simplifies_branches),
        keeps_loops,
    };
    let tables = flag("switch-to-lookup", false);
    let forms = switch_tables::Forms { tables, arithmetic: flag("switch-to-arithmetic", tables) };
    let mut pass = super::function_pass(move |ed, context| simplifycfg::run(ed, context, options));
    if options == usual {
        pass = pass.uniform();
    }
    if forms.tables || forms.arithmetic {
        pass = pass.on_finalize(move |module, context| switch_tables::run(module, context, forms));
    }
    Ok(pass)
}

fn make_sccp(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let uses_conditions = parameters.flag("ranges").unwrap_or(true);
    let pass = super::function_pass(move |ed, context| sccp::run(ed, context, uses_conditions));
    Ok(if uses_conditions { pass.on_finalize(crate::module::function_attrs::state_ranges) } else { pass })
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
