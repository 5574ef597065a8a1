//! Holding a pass to what it reports and declares.

use std::panic::{AssertUnwindSafe, catch_unwind};

use llathe_ir::{Block, Function, Sort};

use crate::manager::analyses::AnyResult;
use crate::{Analyses, Outcome, PassResult, RunOptions, Step, Violation};

/// The editor asserts its preconditions, so a pass that misuses it panics. The caller puts the IR back.
pub(super) fn catch_panic(work: impl FnOnce() -> PassResult) -> PassResult {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        Err(Violation::Panicked(message.unwrap_or("no message").to_owned()).into())
    })
}

/// Whether [`check_outcome`] has anything to check.
pub(super) fn needs_comparison(step: &Step, options: &RunOptions) -> bool {
    options.enforce || step.info.analysis_only
}

/// Compares what a pass `claimed` with whether the IR `differs`.
pub(super) fn check_outcome(
    step: &Step,
    options: &RunOptions,
    claimed: Outcome,
    differs: impl FnOnce() -> bool,
) -> Result<(), Violation> {
    match (step.info.analysis_only, claimed) {
        (true, Outcome::Changed) => Err(Violation::ChangeInAnalysis),
        (analysis_only, Outcome::Unchanged) if needs_comparison(step, options) && differs() => {
            Err(if analysis_only { Violation::ChangeInAnalysis } else { Violation::UnreportedChange })
        }
        _ => Ok(()),
    }
}

/// The facts about one function that a step has declared that it will not change.
pub(super) struct Promises {
    graph: Option<Vec<(Block, Vec<Block>)>>,
    /// The results of the step's preserved analyses, in order.
    results: Vec<AnyResult>,
}

impl Promises {
    /// Computes them afresh, as the cache takes the step at its word.
    pub(super) fn record(step: &Step, f: Function<'_>) -> Self {
        let mut analyses = Analyses::default();
        let results = step.preserved.iter().map(|(_, key)| (key.fetch)(f, &mut analyses)).collect();
        Self { graph: (!step.info.changes_cfg).then(|| graph(f)), results }
    }

    pub(super) fn check(&self, step: &Step, f: Function<'_>) -> Result<(), Violation> {
        let now = Self::record(step, f);
        if now.graph != self.graph {
            return Err(Violation::ChangedCfg);
        }
        let mut pairs = step.preserved.iter().zip(self.results.iter().zip(&now.results));
        let broken = pairs.find(|((_, key), (old, new))| !(key.are_equal)(old, new));
        broken.map_or(Ok(()), |((name, _), _)| Err(Violation::NotPreserved(name.clone())))
    }
}

/// The entry and then every other block, with its successors. Neither the layout nor the order of a branch's targets
/// is part of the graph.
fn graph(f: Function<'_>) -> Vec<(Block, Vec<Block>)> {
    let mut graph: Vec<(Block, Vec<Block>)> = f.blocks().map(|block| (block, f.successors(block).collect())).collect();
    graph.iter_mut().for_each(|(_, successors)| successors.sort_values());
    graph[1..].sort_values();
    graph
}
