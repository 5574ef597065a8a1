//! Removes calls of Numba's `NRT_incref` and `NRT_decref` that cancel out.
//!
//! Without an incref and its decref, the count is one lower in between. The object is alive at the incref, so it stays
//! alive as long as nothing in between can drop a reference to it. Any other decref can, since one object may have
//! many names, and so can most calls; [`events`] says which. Keeps the CFG.

mod events;
mod per_block;
mod regions;
mod statistics;

pub use statistics::RefPruneStats;

use llathe_ir::Editor;
use llathe_ir::graph::Cfg;

use crate::{FunctionPass, Parameters, Pass, PassContext, PassResult, PipelineError};
use events::Events;
use regions::Regions;

/// A removed decref may have been in the way of another pair, which the next iteration then finds.
const MAX_ITERATIONS: usize = 32;

bitflags::bitflags! {
    /// The patterns that [`RefPrune`] removes.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct RefPruneSubpasses: u8 {
        /// A pair in one block, and any call on a null pointer.
        const PER_BLOCK = 1;
        /// An incref that dominates a decref, which post-dominates it.
        const DIAMOND = 1 << 1;
        /// An incref and the one decref on each path from it.
        const FANOUT = 1 << 2;
        /// The same, where a path may end by raising an exception instead.
        const FANOUT_RAISE = 1 << 3;
    }
}

/// The `refprune` pass, which removes pairs of `NRT_incref` and `NRT_decref` calls from Numba's IR.
///
/// It never frees an object before its last use, given Numba's convention that a caller keeps its arguments alive
/// unless it hands them on. [`RefPruneStats`] reads what a run removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RefPrune {
    /// What to look for.
    pub subpasses: RefPruneSubpasses,
    /// The most blocks that a fanout may span, the block of the incref included.
    pub subgraph_limit: usize,
}

impl Default for RefPrune {
    /// All four subpasses, and a limit of 1,000 blocks.
    fn default() -> Self {
        Self::new(RefPruneSubpasses::all(), 1000)
    }
}

impl RefPrune {
    /// The pass with these settings.
    pub fn new(subpasses: RefPruneSubpasses, subgraph_limit: usize) -> Self {
        Self { subpasses, subgraph_limit }
    }

    fn prune(&self, ed: &mut Editor<'_>, context: &mut PassContext<'_>) -> RefPruneStats {
        let mut stats = RefPruneStats::default();
        let Some(runtime) = events::Runtime::find(ed.view()) else { return stats };
        let cfg = context.analysis::<Cfg>(ed.view());
        let mut events = Events::collect(ed.view(), &cfg, runtime);
        let mut regions = Regions::new(ed.view(), *self);
        for iteration in 0..MAX_ITERATIONS {
            if self.subpasses.contains(RefPruneSubpasses::PER_BLOCK) {
                stats.basicblock += per_block::prune(ed, &cfg, &mut events);
            }
            // Going backwards unwraps nested pairs in one iteration, and going forwards those that overlap in order.
            let found = regions.prune(ed, context, &mut events, iteration % 2 == 0);
            if found.total() == 0 {
                break;
            }
            stats += found;
        }
        stats
    }
}

impl FunctionPass for RefPrune {
    fn run(&self, ed: &mut Editor<'_>, context: &mut PassContext<'_>) -> PassResult {
        let stats = self.prune(ed, context);
        stats.counters().into_iter().for_each(|(name, count)| context.count(name, count as usize));
        Ok((stats.total() > 0).into())
    }
}

/// Naming subpasses picks just those. With none named, all run but those switched off with `no-`.
pub(crate) fn make(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let (mut picked, mut allowed) = (RefPruneSubpasses::empty(), RefPruneSubpasses::all());
    for (name, subpass) in ["per-bb", "diamond", "fanout", "fanout-raise"].into_iter().zip(RefPruneSubpasses::all()) {
        match parameters.flag(name) {
            Some(true) => picked |= subpass,
            Some(false) => allowed -= subpass,
            None => {}
        }
    }
    let limit = parameters.value("subgraph-limit")?.unwrap_or(RefPrune::default().subgraph_limit);
    Ok(Pass::function(RefPrune::new(if picked.is_empty() { allowed } else { picked }, limit)))
}
