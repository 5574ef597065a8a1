//! What the manager hands to a running pass.

use std::sync::Arc;

use llathe_ir::{Executor, Function, Global, Inst, Module};

use super::log::{Log, source_location};
use super::{Analyses, Analysis, PassInfo, Remark, RemarkKind, RunOptions};
use crate::analysis::CallGraph;

/// A running pass's access to analyses, statistics and remarks.
pub struct PassContext<'a> {
    pub(super) info: &'a PassInfo,
    pub(super) options: &'a RunOptions,
    pub(super) executor: &'a dyn Executor,
    pub(super) analyses: &'a mut Analyses,
    pub(super) log: &'a mut Log,
}

impl<'a> PassContext<'a> {
    /// An analysis of the function that the pass is running on.
    pub fn analysis<A: Analysis>(&mut self, f: Function<'_>) -> Arc<A> {
        self.analyses.get(f)
    }

    /// The threads that a module pass may use.
    pub fn executor(&self) -> &'a dyn Executor {
        self.executor
    }

    /// Adds to one of the pass's counters.
    #[inline]
    pub fn count(&mut self, counter: &str, amount: usize) {
        if self.options.statistics && amount > 0 {
            self.log.statistics.add(format!("{}.{counter}", self.info.name), amount as u64);
        }
    }

    /// Makes a remark about `inst`. `message` is called only if someone listens.
    #[inline]
    pub fn remark(
        &mut self,
        kind: RemarkKind,
        name: &'static str,
        f: Function<'_>,
        inst: Inst,
        message: impl FnOnce() -> String,
    ) {
        if self.options.remarks {
            self.log.remarks.push(Remark {
                kind,
                pass: self.info.name.to_string(),
                name,
                function: f.cx.global_name(f.id).into_owned(),
                location: source_location(f, inst),
                message: message(),
            });
        }
    }
}

/// The functions that a call-graph pass has finished, seen from one that it is working on.
#[derive(Clone, Copy)]
pub struct Callees<'a> {
    pub(super) module: &'a Module,
    pub(super) graph: &'a CallGraph,
    pub(super) level: u32,
}

impl<'a> Callees<'a> {
    /// The body of `id`, if it has one and is finished. In a cycle of calls, some callee is not.
    pub fn function(&self, id: Global) -> Option<Function<'a>> {
        self.module.function(id).filter(|_| self.graph.level(id) < self.level)
    }

    /// The call graph as it was before the first function was worked on.
    pub fn graph(&self) -> &'a CallGraph {
        self.graph
    }
}
