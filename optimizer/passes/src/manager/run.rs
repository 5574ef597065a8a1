//! Running a pipeline. Functions are worked on in parallel, and what they report is gathered in a fixed order.

use llathe_ir::{AttrKind, Editor, Executor, Global, Module, verify};

use super::log::Log;
use super::pass::BodyPass;
use super::pipeline::{Stage, Step};
use super::{Analyses, Callees, ModulePass, Outcome, PassContext, PassError, PassInfo, Pipeline, Remark, Statistics};
use crate::analysis::CallGraph;

/// How a pipeline runs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// Verifies the IR after every pass.
    pub verify_each: bool,
    /// Collects statistics.
    pub statistics: bool,
    /// Collects remarks.
    pub remarks: bool,
}

/// What a run did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Whether any pass changed the IR.
    pub changed: bool,
    /// Whether a function was left alone because it is marked `optnone`.
    pub skipped_optnone: bool,
    /// The counters, if they were asked for.
    pub statistics: Statistics,
    /// The remarks, if they were asked for.
    pub remarks: Vec<Remark>,
}

/// A pass failed, or left invalid IR.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[error("pass `{pass}` of pipeline `{pipeline}` failed{}: {cause}", function.as_ref().map(|name| format!(" on @{name}")).unwrap_or_default())]
pub struct RunError {
    /// The name of the pipeline.
    pub pipeline: String,
    /// The name of the pass.
    pub pass: String,
    /// The function that it was running on.
    pub function: Option<String>,
    /// What went wrong.
    pub cause: PassError,
}

impl Pipeline {
    /// Runs the passes on a valid module. The result is the same on any executor.
    pub fn run(&self, module: &mut Module, options: &RunOptions, executor: &dyn Executor) -> Result<Report, RunError> {
        let shared = Shared { pipeline: &self.name, options, executor };
        let mut run = Run { shared, states: Vec::new(), log: Log::default(), report: Report::default() };
        for stage in &self.stages {
            match stage {
                Stage::Module(step) => run.module_step(module, step)?,
                Stage::Bodies { bottom_up: false, steps } => {
                    let functions = module.definitions().map(|f| f.id).collect::<Vec<_>>();
                    run.body_steps(module, &functions, steps, None)?;
                }
                Stage::Bodies { bottom_up: true, steps } => {
                    let graph = CallGraph::new(module, executor);
                    for functions in graph.levels() {
                        run.body_steps(module, functions, steps, Some(&graph))?;
                    }
                }
            }
        }
        Ok(Report { statistics: run.log.statistics, remarks: run.log.remarks, ..run.report })
    }
}

/// What the manager remembers of one function between passes.
#[derive(Default)]
struct FunctionState {
    analyses: Analyses,
    /// Each idempotent pass that has run, with the edit count that it left.
    settled: Vec<(std::sync::Arc<PassInfo>, u64)>,
}

/// The part of a run that every thread reads.
#[derive(Clone, Copy)]
struct Shared<'a> {
    pipeline: &'a str,
    options: &'a RunOptions,
    executor: &'a dyn Executor,
}

struct Run<'a> {
    shared: Shared<'a>,
    states: Vec<FunctionState>,
    log: Log,
    report: Report,
}

impl Run<'_> {
    fn module_step(&mut self, module: &mut Module, step: &Step<Box<dyn ModulePass>>) -> Result<(), RunError> {
        let shared = self.shared;
        let fail = |cause| shared.error(&step.info, None, cause);
        let mut analyses = Analyses::default();
        let outcome =
            step.pass.run(module, &mut shared.context(&step.info, &mut analyses, &mut self.log)).map_err(fail)?;
        if outcome == Outcome::Changed {
            // It may have replaced bodies, or changed what is known of callees.
            self.states.clear();
            self.report.changed = true;
        }
        if shared.options.verify_each {
            verify::module(module, shared.executor).map_err(|error| fail(error.into()))?;
        }
        Ok(())
    }

    fn body_steps(
        &mut self,
        module: &mut Module,
        functions: &[Global],
        steps: &[Step<BodyPass>],
        graph: Option<&CallGraph>,
    ) -> Result<(), RunError> {
        self.states.resize_with(module.cx.global_id_bound(), FunctionState::default);
        let mut jobs = Vec::with_capacity(functions.len());
        for &id in functions {
            if module.cx.function_has_attr(id, AttrKind::OptNone) {
                self.report.skipped_optnone = true;
            } else if let Some(body) = module.take_body(id) {
                jobs.push((id, body, std::mem::take(&mut self.states[id.as_u32() as usize])));
            }
        }
        let (shared, readable) = (self.shared, &*module);
        let results = shared.executor.map(&mut jobs, |(id, body, state)| {
            let callees = graph.map(|graph| Callees { module: readable, graph, level: graph.level(*id) });
            shared.run_on_body(&mut Editor::new(&readable.cx, *id, body), steps, state, callees)
        });
        for (id, body, state) in jobs {
            module.set_body(id, body);
            self.states[id.as_u32() as usize] = state;
        }
        for result in results {
            let (changed, log) = result?;
            self.report.changed |= changed;
            self.log.append(log);
        }
        Ok(())
    }
}

impl<'a> Shared<'a> {
    fn run_on_body(
        self,
        ed: &mut Editor<'_>,
        steps: &[Step<BodyPass>],
        state: &mut FunctionState,
        callees: Option<Callees<'_>>,
    ) -> Result<(bool, Log), RunError> {
        let (mut changed, mut log) = (false, Log::default());
        let (cx, id) = (ed.cx, ed.id);
        for Step { info, pass } in steps {
            let last_run = state.settled.iter().position(|entry| std::sync::Arc::ptr_eq(&entry.0, info));
            if last_run.is_some_and(|index| state.settled[index].1 == ed.edit_count()) {
                continue;
            }
            let fail = |cause| self.error(info, Some(cx.global_name(id).into_owned()), cause);
            let context = &mut self.context(info, &mut state.analyses, &mut log);
            let outcome = match pass {
                BodyPass::Function(pass) => pass.run(ed, context),
                BodyPass::CallGraph(pass) => pass.run(ed, callees.expect("its stage runs bottom-up"), context),
            };
            changed |= outcome.map_err(fail)? == Outcome::Changed;
            match last_run {
                Some(index) => state.settled[index].1 = ed.edit_count(),
                None if info.idempotent => state.settled.push((info.clone(), ed.edit_count())),
                None => {}
            }
            if self.options.verify_each {
                verify::function(ed.view()).map_err(|error| fail(error.into()))?;
            }
        }
        Ok((changed, log))
    }

    fn context<'c>(self, info: &'c PassInfo, analyses: &'c mut Analyses, log: &'c mut Log) -> PassContext<'c>
    where
        'a: 'c,
    {
        PassContext { info, options: self.options, executor: self.executor, analyses, log }
    }

    fn error(self, info: &PassInfo, function: Option<String>, cause: PassError) -> RunError {
        RunError { pipeline: self.pipeline.to_owned(), pass: info.name.to_string(), function, cause }
    }
}
