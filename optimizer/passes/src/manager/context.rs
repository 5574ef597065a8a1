//! What the manager hands to a running pass.

use std::sync::Arc;

use llathe_ir::{Executor, Function, Global, Inst, Module};

use super::run::{FunctionState, Log};
use super::{Analyses, Analysis, Printout, Remark, RemarkKind, RunOptions, SourceLocation, Step};
use crate::analysis::CallGraph;
use crate::analysis::alias::{Aliases, GlobalAccesses};
use crate::analysis::library::Library;

/// The cached analyses that a pass can reach.
pub(super) enum Cache<'a> {
    One(Global, &'a mut Analyses),
    /// Those of every function, by id.
    All(&'a mut [FunctionState]),
}

/// A running pass's access to analyses, statistics and remarks.
pub struct PassContext<'a> {
    pub(super) step: &'a Step,
    pub(super) options: &'a RunOptions,
    pub(super) executor: &'a dyn Executor,
    pub(super) cache: Cache<'a>,
    pub(super) log: &'a mut Log,
    pub(super) global_accesses: Option<Arc<GlobalAccesses>>,
    pub(super) settled_at: u64,
}

impl<'a> PassContext<'a> {
    /// An analysis of `f`. It is cached if `f` is the function that the pass is running on, or the pass is running on
    /// the module.
    pub fn analysis<A: Analysis>(&mut self, f: Function<'_>) -> Arc<A> {
        self.with_analyses(f.id, |analyses| analyses.get(f))
    }

    pub(crate) fn with_analyses<T>(&mut self, id: Global, work: impl FnOnce(&mut Analyses) -> T) -> T {
        let cached = match &mut self.cache {
            Cache::One(own, analyses) => (*own == id).then_some(&mut **analyses),
            Cache::All(states) => states.get_mut(id.as_u32() as usize).map(|state| &mut state.analyses),
        };
        work(cached.unwrap_or(&mut Analyses::default()))
    }

    /// A fresh session of the alias analyses that the pipeline has chosen.
    pub(crate) fn aliases(&self) -> Aliases {
        Aliases::new(self.step.assumptions.aliases, self.global_accesses.clone())
    }

    /// The C library that the pipeline has chosen.
    pub(crate) fn library(&self) -> Library<'a> {
        Library(self.step.assumptions.library.as_ref())
    }

    /// The edit count that this idempotent pass last left the function with, or 0. What has not changed since has been
    /// seen.
    pub(crate) fn settled_at(&self) -> u64 {
        self.settled_at
    }

    /// Spares the function the optional passes that follow in this walk, as they will see its code in a caller.
    pub(crate) fn postpone(&mut self) {
        self.log.is_postponed = true;
    }

    /// The threads that a module pass may use.
    pub fn executor(&self) -> &'a dyn Executor {
        self.executor
    }

    /// The step of the pipeline that is running.
    pub fn step(&self) -> &'a Step {
        self.step
    }

    /// Ends the pipeline early, with success, once this pass returns.
    ///
    /// If the pass is running on a function, no further pass runs on that function. The others still get the rest of
    /// the enclosing `function(…)` or `cgscc(…)`, so that the result does not depend on threads. Every pass that was
    /// initialized is finalized.
    pub fn complete_pipeline(&mut self) {
        self.log.completed_by.get_or_insert(self.step.position);
    }

    /// Adds to one of the pass's counters.
    #[inline]
    pub fn count(&mut self, counter: &str, amount: usize) {
        if self.options.statistics && amount > 0 {
            self.log.statistics.increase(format!("{}.{counter}", self.step.name()), amount as u64);
        }
    }

    /// Whether someone listens to this pass's remarks.
    #[inline]
    fn wants_remarks(&self) -> bool {
        self.options.remarks && self.options.remark_filter.as_ref().is_none_or(|only| only.matches(self.step.name()))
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
        if self.wants_remarks() {
            self.log.remarks.push(Remark {
                kind,
                pass: self.step.name().to_owned(),
                name,
                function: f.cx.global_label(f.id).into_owned(),
                location: SourceLocation::of(f, inst),
                position: f.pos(inst),
                message: message(),
            });
        }
    }

    /// Hands the host text to show. It arrives in [`Report::printouts`](super::Report::printouts), in an order that
    /// does not depend on threads.
    pub fn print(&mut self, text: impl Into<String>) {
        self.log.printouts.push(Printout { file: None, text: text.into(), is_picture: false });
    }

    /// Hands the host text to save under a file name.
    pub(crate) fn print_to_file(&mut self, file: impl Into<String>, text: impl Into<String>) {
        self.log.printouts.push(Printout { file: Some(file.into()), text: text.into(), is_picture: false });
    }

    /// Hands the host an SVG picture to save under a file name and to open.
    pub(crate) fn show_picture(&mut self, file: impl Into<String>, svg: impl Into<String>) {
        self.log.printouts.push(Printout { file: Some(file.into()), text: svg.into(), is_picture: true });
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
    /// The body of `id`, if it has one and is finished. In an SCC of the call graph, some callee is not.
    pub fn function(&self, id: Global) -> Option<Function<'a>> {
        self.module.function(id).filter(|_| self.graph.level(id) < self.level)
    }

    /// The call graph as it was before the first function was worked on.
    pub fn graph(&self) -> &'a CallGraph {
        self.graph
    }
}
