//! The passes over one function.

use super::{Builtin, function, function_pass, plain};
use crate::module::function_attrs::state_ranges;
use crate::module::switch_tables;
use crate::scalar::{
    adce, aggressive_instcombine, copy_propagation, correlated_propagation, dce, dse, early_cse, flag_elimination, gvn,
    instcombine, instsimplify, jump_threading, lower, mem2reg, memcpyopt, newgvn, normalize, reassociate, reg2mem,
    sccp, simplifycfg, sink, sroa, tail_merge, tailcallelim,
};
use crate::{Parameters, Pass, PipelineError, refprune};

pub(super) const PASSES: &[Builtin] = &[
    // Memory.
    (
        function("mem2reg", "Promotes allocas that are only loaded and stored to SSA values").keeps_cfg().idempotent(),
        |_| Ok(plain(mem2reg::run)),
    ),
    (
        function("sroa", "Splits allocas of aggregates, and their memcpys, into SSA values").keeps_cfg().idempotent(),
        make_sroa,
    ),
    (function("dse", "Removes or shortens writes that nothing reads").keeps_cfg().idempotent(), |_| {
        Ok(plain(dse::run))
    }),
    (function("memcpyopt", "Removes copies of memory, and joins stores into memsets").keeps_cfg().idempotent(), |_| {
        Ok(plain(memcpyopt::run))
    }),
    // Values.
    (
        function("instsimplify", "Replaces instructions with constants or values that are already there")
            .keeps_cfg()
            .idempotent(),
        |_| Ok(plain(instsimplify::run)),
    ),
    (
        function("instcombine", "Rewrites short patterns of instructions into fewer or more canonical ones")
            .keeps_cfg()
            .idempotent(),
        make_instcombine,
    ),
    (
        function(
            "aggressive-instcombine",
            "Narrows whole expressions, joins accesses of neighbouring bytes and recognizes bit tricks",
        )
        .idempotent(),
        |_| Ok(plain(aggressive_instcombine::run)),
    ),
    (
        function("reassociate", "Regroups sums and products so that constants fold and terms cancel")
            .keeps_cfg()
            .idempotent(),
        |_| Ok(plain(reassociate::run)),
    ),
    (
        function(
            "early-cse",
            "Removes repeated computations and loads in one cheap walk; with `memssa`, also past other writes",
        )
        .keeps_cfg(),
        make_early_cse,
    ),
    (
        function("gvn", "Removes repeated computations and loads whose value is known").keeps_cfg().idempotent(),
        make_gvn,
    ),
    (function("newgvn", "Finds equal values optimistically, also through the phis of loops").idempotent(), |_| {
        Ok(plain(newgvn::run))
    }),
    (
        function(
            "sccp",
            "Propagates constants, and unless `no-ranges` also ranges, along the branches that can be taken",
        )
        .idempotent(),
        make_sccp,
    ),
    (
        function(
            "correlated-propagation",
            "Uses the range that each value has where it is used, and states that of each function's result",
        ),
        |_| Ok(plain(correlated_propagation::run).on_finalize(state_ranges)),
    ),
    (function("dce", "Removes unused instructions that have no effect").keeps_cfg().idempotent(), |_| {
        Ok(plain(dce::run))
    }),
    (function("adce", "Removes all that is not proved to matter, branches included").idempotent(), |_| {
        Ok(plain(adce::run))
    }),
    (function("sink", "Moves instructions down to the blocks that need them").keeps_cfg().idempotent(), |_| {
        Ok(plain(sink::run))
    }),
    // Control flow.
    (
        function(
            "simplifycfg",
            "Merges, removes and bypasses blocks, and turns small branches into selects; \
                      with `switch-to-lookup`, switches into tables",
        )
        .idempotent(),
        make_simplifycfg,
    ),
    (
        function(
            "jump-threading",
            "Sends edges past branches that they decide, copying up to `threshold=N` instructions",
        ),
        make_jump_threading,
    ),
    (function("tail-merge", "Keeps one copy of the code that blocks end with, and phis for what differs"), |_| {
        Ok(plain(tail_merge::run))
    }),
    (function("tailcallelim", "Marks tail calls, and turns tail recursion into loops").idempotent(), |_| {
        Ok(plain(tailcallelim::run))
    }),
    // Forms for other tools and targets.
    (function("break-crit-edges", "Puts a block on each edge from a branch to a join").idempotent(), |_| {
        Ok(plain(normalize::break_critical_edges))
    }),
    (function("mergereturn", "Leaves one `ret` and one `unreachable`").idempotent(), |_| {
        Ok(plain(normalize::merge_returns))
    }),
    (function("instnamer", "Names each value that has only a number").keeps_cfg().idempotent(), |_| {
        Ok(plain(normalize::name_values))
    }),
    (function("reg2mem", "Puts phis, and values used outside their block, in stack slots").idempotent(), |_| {
        Ok(plain(reg2mem::run))
    }),
    (function("lower-expect", "Turns `llvm.expect` into the weights of the branch that tests it").keeps_cfg(), |_| {
        Ok(plain(lower::expectations::run))
    }),
    (function("lower-switch", "Turns switches into binary searches").idempotent(), |_| Ok(plain(lower::switches::run))),
    (
        function("lower-atomic", "Turns atomic operations into plain ones, for a program with one thread")
            .keeps_cfg()
            .idempotent(),
        |_| Ok(plain(lower::atomics::run)),
    ),
    (function("lower-invoke", "Turns invokes into calls, for a target where nothing unwinds").idempotent(), |_| {
        Ok(plain(lower::invokes))
    }),
    // For Numba and mypyc.
    (
        function("refprune", "Removes calls of Numba's NRT_incref and NRT_decref that cancel out").keeps_cfg(),
        refprune::make,
    ),
    (
        function(
            "copy-propagation",
            "Uses the original in place of a copy made through a stack slot, a phi or an aggregate",
        )
        .keeps_cfg(),
        |_| Ok(Pass::function(copy_propagation::run)),
    ),
    (function("flag-elimination", "Branches directly where a flag is set, in place of testing it afterwards"), |_| {
        Ok(Pass::function(flag_elimination::run))
    }),
];

fn make_sroa(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    // It never changes the graph, which the first permits and the second forbids.
    parameters.choice(&["modify-cfg", "preserve-cfg"]);
    Ok(function_pass(sroa::run))
}

fn make_instcombine(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    parameters.lacks(&["use-loop-info"])?;
    Ok(Pass::function(instcombine::InstCombine {
        max_iterations: parameters.value("max-iterations")?.unwrap_or(1),
        verifies_fixpoint: parameters.flag("verify-fixpoint").unwrap_or(false),
    }))
}

fn make_early_cse(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let uses_aliases = parameters.flag("memssa").unwrap_or(false);
    Ok(function_pass(move |ed, context| early_cse::run(ed, context, uses_aliases)))
}

fn make_gvn(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    parameters.lacks(&["pre", "split-backedge-load-pre"])?;
    let [memdep, memoryssa] = ["memdep", "memoryssa"].map(|name| parameters.flag(name));
    let options = gvn::Options {
        follows_memory: memdep != Some(false) || memoryssa == Some(true),
        moves_loads: parameters.flag("load-pre").unwrap_or(true),
    };
    Ok(function_pass(move |ed, context| gvn::run(ed, context, options)))
}

fn make_sccp(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let uses_conditions = parameters.flag("ranges").unwrap_or(true);
    let pass = function_pass(move |ed, context| sccp::run(ed, context, uses_conditions));
    Ok(if uses_conditions { pass.on_finalize(state_ranges) } else { pass })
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
    let mut pass = function_pass(move |ed, context| simplifycfg::run(ed, context, options));
    if options == usual {
        pass = pass.uniform();
    }
    if forms.tables || forms.arithmetic {
        pass = pass.on_finalize(move |module, context| switch_tables::run(module, context, forms));
    }
    Ok(pass)
}

fn make_jump_threading(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    // A negative threshold asks for the default, as in llvmlite.
    let threshold = parameters.value::<i32>("threshold")?.and_then(|threshold| threshold.try_into().ok());
    let threshold = threshold.unwrap_or(jump_threading::DEFAULT_THRESHOLD);
    Ok(function_pass(move |ed, context| jump_threading::run(ed, context, threshold)))
}
