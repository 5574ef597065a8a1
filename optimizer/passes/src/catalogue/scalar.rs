//! The further passes over one function, and the steps that choose what passes may assume.

use llathe_ir::Editor;

use super::{Configured, Plain, register_tables};
use crate::module::function_attrs::state_ranges;
use crate::scalar::{
    adce, aggressive_instcombine, correlated_propagation, dse, early_cse, instsimplify, jump_threading, lower,
    memcpyopt, newgvn, normalize, reassociate, reg2mem, sink, tailcallelim,
};
use crate::{AliasAnalyses, LibraryInfo, Parameters, Pass, PassContext, PassKind, PipelineError, Registry};

const fn plain(name: &'static str, description: &'static str, run: fn(&mut Editor<'_>, &mut PassContext<'_>)) -> Plain {
    Plain { name, description, run }
}

const PLAIN: &[Plain] = &[
    plain("instsimplify", "Replaces instructions with constants or values that are already there", instsimplify::run),
    plain("newgvn", "Finds equal values optimistically, also through the phis of loops", newgvn::run),
    plain("adce", "Removes all that is not proved to matter, branches included", adce::run),
    plain(
        "aggressive-instcombine",
        "Narrows whole expressions, joins accesses of neighbouring bytes and recognizes bit tricks",
        aggressive_instcombine::run,
    ),
    plain("reassociate", "Regroups sums and products so that constants fold and terms cancel", reassociate::run),
    plain("sink", "Moves instructions down to the blocks that need them", sink::run),
    plain("tailcallelim", "Marks tail calls, and turns tail recursion into loops", tailcallelim::run),
    plain("dse", "Removes or shortens writes that nothing reads", dse::run),
    plain("memcpyopt", "Removes copies of memory, and joins stores into memsets", memcpyopt::run),
    plain("break-crit-edges", "Puts a block on each edge from a branch to a join", normalize::break_critical_edges),
    plain("mergereturn", "Leaves one `ret` and one `unreachable`", normalize::merge_returns),
    plain("reg2mem", "Puts phis, and values used outside their block, in stack slots", reg2mem::run),
    plain("lower-switch", "Turns switches into binary searches", lower::switches::run),
    plain(
        "lower-atomic",
        "Turns atomic operations into plain ones, for a program with one thread",
        lower::atomics::run,
    ),
    plain("lower-invoke", "Turns invokes into calls, for a target where nothing unwinds", lower::invokes),
    plain("instnamer", "Names each value that has only a number", normalize::name_values),
];

const CONFIGURED: &[Configured] = &[
    Configured {
        name: "correlated-propagation",
        kind: PassKind::Function,
        description: "Uses the range that each value has where it is used, and states that of each function's result",
        make: |_| Ok(super::function_pass(correlated_propagation::run).on_finalize(state_ranges)),
    },
    Configured {
        name: "early-cse",
        kind: PassKind::Function,
        description: "Removes repeated computations and loads in one cheap walk; with `memssa`, also past other writes",
        make: make_early_cse,
    },
    Configured {
        name: "jump-threading",
        kind: PassKind::Function,
        description: "Sends edges past branches that they decide, copying up to `threshold=N` instructions",
        make: make_jump_threading,
    },
    Configured {
        name: "basic-aa",
        kind: PassKind::Analysis,
        description: "Lets later passes tell accesses apart by their objects and offsets",
        make: |_| Ok(enable(AliasAnalyses::BASIC)),
    },
    Configured {
        name: "tbaa",
        kind: PassKind::Analysis,
        description: "Lets later passes tell accesses apart by `!tbaa` metadata",
        make: |_| Ok(enable(AliasAnalyses::TYPE_BASED)),
    },
    Configured {
        name: "scoped-noalias-aa",
        kind: PassKind::Analysis,
        description: "Lets later passes tell accesses apart by `noalias` scopes",
        make: |_| Ok(enable(AliasAnalyses::SCOPED)),
    },
    Configured {
        name: "globals-aa",
        kind: PassKind::Analysis,
        description: "Lets later passes know which calls can reach a variable whose address is never taken",
        make: |_| Ok(enable(AliasAnalyses::GLOBALS)),
    },
    Configured {
        name: "target-library-info",
        kind: PassKind::Analysis,
        description: "Makes later passes assume the C library of `triple=T`, or else that of the module",
        make: make_library_info,
    },
];

const KEEP_CFG: &[&str] =
    &["instsimplify", "early-cse", "reassociate", "sink", "dse", "memcpyopt", "lower-atomic", "instnamer"];

pub(super) fn register(registry: &mut Registry) -> Result<(), PipelineError> {
    register_tables(registry, PLAIN, CONFIGURED, KEEP_CFG)
}

fn make_early_cse(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let uses_aliases = parameters.flag("memssa").unwrap_or(false);
    Ok(super::function_pass(move |ed, context| early_cse::run(ed, context, uses_aliases)))
}

fn make_jump_threading(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    // A negative threshold asks for the default, as in llvmlite.
    let threshold = parameters.value::<i32>("threshold")?.and_then(|threshold| threshold.try_into().ok());
    let threshold = threshold.unwrap_or(jump_threading::DEFAULT_THRESHOLD);
    Ok(super::function_pass(move |ed, context| jump_threading::run(ed, context, threshold)))
}

fn enable(analysis: AliasAnalyses) -> Pass {
    Pass::amending(move |assumptions| assumptions.aliases |= analysis)
}

fn make_library_info(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let library = parameters.value::<String>("triple")?.map(|triple| LibraryInfo::for_triple(&triple));
    Ok(Pass::amending(move |assumptions| assumptions.library.clone_from(&library)))
}
