//! Running a pipeline. Functions are worked on in parallel, and what they report is gathered in a fixed order.
//!
//! `body_stage` and `module_stage` run one stage of one step, under the guards of `checks`.

mod absorbed;
mod body_stage;
mod checks;
mod function_manager;
mod module_stage;
mod report;
mod ssa;

use std::sync::Arc;

use llathe_ir::{AttrKind, Executor, Function, Global, Module};

pub use function_manager::FunctionPassManager;
pub(super) use report::Log;
pub use report::{Printout, Report, RunOptions};

use super::bodies::BodyPass;
use super::context::Cache;
use super::pass::Runner;
use super::pipeline::Scheduled;
use super::{
    AliasAnalyses, Analyses, Callees, Clock, Event, Listener, Outcome, PassContext, PassError, PassResult, Pipeline,
    RunError, Span, Stage, Step,
};
use crate::analysis::CallGraph;
use crate::analysis::alias::GlobalAccesses;
use crate::analysis::references::{self, References};
use body_stage::Job;

impl Pipeline {
    /// Runs the passes on a valid module. The result is the same on any executor.
    ///
    /// # Errors
    ///
    /// If a pass fails or breaks a rule. The work of earlier steps stays.
    pub fn run(&self, module: &mut Module, options: &RunOptions, executor: &dyn Executor) -> Result<Report, RunError> {
        self.run_with(module, options, executor, &mut [])
    }

    /// Like [`run`](Self::run), and tells `listeners` when each pass starts and ends.
    ///
    /// With a listener, functions are worked on one at a time on the calling thread, so that events come in a fixed
    /// order and can show the whole module. The resulting IR is the same.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run), and if a listener fails.
    pub fn run_with(
        &self,
        module: &mut Module,
        options: &RunOptions,
        executor: &dyn Executor,
        listeners: &mut [&mut dyn Listener],
    ) -> Result<Report, RunError> {
        let listeners = listeners.iter_mut().map(|listener| &mut **listener as _).collect();
        let mut run = Run { listeners, ..Run::new(self, options, executor) };
        module.apply_flags();
        forget_simplifications(module);
        let mut groups = self.groups().peekable();
        while let Some(group) = groups.next() {
            run.precedes_deletion = groups.peek().is_some_and(|next| next[0].step.name() == "globaldce");
            run.group(module, group)?;
            if run.log.completed_by.is_some() {
                break;
            }
        }
        Ok(run.finish())
    }
}

/// Has the peephole rules tried on everything again, as anything outside the bodies may have changed.
fn forget_simplifications(module: &mut Module) {
    module.editors().for_each(|mut ed| ed.mark_simplified(false));
}

/// What the manager remembers of one function between passes.
#[derive(Default)]
pub(super) struct FunctionState {
    pub analyses: Analyses,
    /// Each idempotent pass that has run, as its steps' `twin`, with the edit count that it left.
    settled: Vec<(usize, u64)>,
    /// Whether the latest group has left it for its only caller to absorb.
    is_postponed: bool,
}

/// The part of a run that every thread reads.
#[derive(Clone, Copy)]
struct Shared<'a> {
    pipeline: &'a str,
    options: &'a RunOptions,
    executor: &'a dyn Executor,
    clock: Option<&'a dyn Clock>,
}

struct Run<'a> {
    shared: Shared<'a>,
    listeners: Vec<&'a mut dyn Listener>,
    /// By function id.
    states: Vec<FunctionState>,
    log: Log,
    /// What `globals-aa` found before the group that is running.
    global_accesses: Option<Arc<GlobalAccesses>>,
    /// Whether unused functions are deleted right after that group, so that nobody sees what is in them.
    precedes_deletion: bool,
}

impl<'a> Run<'a> {
    fn new(pipeline: &'a Pipeline, options: &'a RunOptions, executor: &'a dyn Executor) -> Self {
        let clock = options.timers.as_ref().and_then(|timers| timers.running_clock());
        let shared = Shared { pipeline: &pipeline.name, options, executor, clock };
        Self {
            shared,
            listeners: Vec::new(),
            states: Vec::new(),
            log: Log::default(),
            global_accesses: None,
            precedes_deletion: false,
        }
    }

    fn finish(self) -> Report {
        self.shared.options.timers.iter().for_each(|timers| timers.add(&self.log.timings));
        self.log
    }

    fn group(&mut self, module: &mut Module, group: &[Scheduled]) -> Result<(), RunError> {
        module.cx.settle();
        let initialized = self.initialize(module, group)?;
        if self.log.completed_by.is_none() {
            let first = &group[0];
            let asks = group.iter().any(|it| it.step.assumptions.aliases.contains(AliasAnalyses::GLOBALS));
            // A pass of the user's might take the address of a variable.
            let holds = !first.step.is_on_module() && group.iter().all(|it| it.step.info.trusted);
            self.global_accesses = (asks && holds).then(|| Arc::new(GlobalAccesses::new(module)));
            if first.step.is_on_module() {
                self.module_stage(module, first, Stage::Run)?;
            } else if first.step.walk.is_some() {
                self.states.resize_with(module.cx.global_id_bound(), FunctionState::default);
                let context = &mut self.shared.context(&first.step, Cache::All(&mut self.states), &mut self.log);
                let graph = CallGraph::from_references(module, references::of_module(module, context));
                graph.levels().try_for_each(|functions| self.bodies(module, functions, group, Some(&graph)))?;
            } else {
                let functions: Vec<_> = module.definitions().map(|f| f.id).collect();
                self.bodies(module, &functions, group, None)?;
            }
        }
        self.finalize(module, initialized)
    }

    /// Gives the steps that were initialized, which are all unless one of them completed the pipeline.
    fn initialize<'s>(&mut self, module: &mut Module, steps: &'s [Scheduled]) -> Result<&'s [Scheduled], RunError> {
        for (index, scheduled) in steps.iter().enumerate() {
            self.module_stage(module, scheduled, Stage::Initialize)?;
            if self.log.completed_by.is_some() {
                return Ok(&steps[..=index]);
            }
        }
        Ok(steps)
    }

    fn finalize(&mut self, module: &mut Module, steps: &[Scheduled]) -> Result<(), RunError> {
        steps.iter().try_for_each(|scheduled| self.module_stage(module, scheduled, Stage::Finalize))
    }

    /// Runs `steps` on functions that do not need each other's bodies.
    fn bodies(
        &mut self,
        module: &mut Module,
        functions: &[Global],
        steps: &[Scheduled],
        graph: Option<&CallGraph>,
    ) -> Result<(), RunError> {
        self.states.resize_with(module.cx.global_id_bound(), FunctionState::default);
        let parallel = steps.iter().map(|Scheduled { step, pass }| match &pass.runner {
            Runner::Parallel(pass) if self.listeners.is_empty() => Some((step, &**pass)),
            _ => None,
        });
        match parallel.collect::<Option<Vec<_>>>() {
            Some(steps) => self.in_parallel(module, functions, &steps, graph),
            None => functions.iter().try_for_each(|&id| self.one_body(module, id, steps, graph).map(drop)),
        }
    }

    fn in_parallel(
        &mut self,
        module: &mut Module,
        functions: &[Global],
        steps: &[(&Step, &(dyn BodyPass + Sync))],
        graph: Option<&CallGraph>,
    ) -> Result<(), RunError> {
        module.cx.settle();
        let mut jobs: Vec<Job> = functions.iter().map(|&id| self.take_job(module, id)).collect();
        let (shared, readable, states) = (self.shared, &*module, &self.states);
        let precedes_deletion = self.precedes_deletion;
        let work = steps.len() * jobs.iter().map(|job| job.body.inst_count()).sum::<usize>();
        let results = shared.executor.for_work(work).map_largest_first(
            &mut jobs,
            |job| job.body.inst_count(),
            |job| {
                let callees = graph.map(|graph| Callees { module: readable, graph, level: graph.level(job.id) });
                let is_optnone = readable.cx.function_has_attr(job.id, AttrKind::OptNone);
                let mut log = Log::default();
                for &(step, pass) in steps {
                    if log.admits(step, is_optnone) {
                        shared.body_stage(&readable.cx, job, (step, pass), callees, &mut log)?;
                    }
                }
                job.state.analyses.drop_stale(Function::new(&readable.cx, job.id, &job.body));
                if shared.options.compact && job.body.compact() {
                    job.state.analyses.keep_graph_only();
                }
                job.state.is_postponed = log.is_postponed;
                let f = Function::new(&readable.cx, job.id, &*job.body);
                // `globaldce` will ask for these, and now the body is in the cache.
                let found = precedes_deletion.then(|| job.state.analyses.get::<References>(f));
                Ok((
                    log,
                    found.zip(graph).map_or_else(Vec::new, |(found, graph)| absorbed::by(f, &found, graph, states)),
                ))
            },
        );
        jobs.into_iter().for_each(|job| self.return_job(module, job));
        for result in results {
            let (log, absorbed) = result?;
            self.log.append(log);
            for id in absorbed {
                self.states[id.as_u32() as usize] = FunctionState::default();
                absorbed::empty(module, id);
            }
        }
        Ok(())
    }

    /// Runs `steps` on one function, whose body is back in the module between them. Says whether it changed.
    fn one_body(
        &mut self,
        module: &mut Module,
        id: Global,
        steps: &[Scheduled],
        graph: Option<&CallGraph>,
    ) -> Result<bool, RunError> {
        let is_optnone = module.cx.function_has_attr(id, AttrKind::OptNone);
        let mut log = Log::default();
        let result = steps.iter().try_for_each(|Scheduled { step, pass }| {
            if !log.admits(step, is_optnone) || !self.announce(module, step, Stage::Run, Some(id)) {
                return Ok(());
            }
            let pass = pass.on_body().expect("a step on the module is a group of its own");
            let mut job = self.take_job(module, id);
            let callees = graph.map(|graph| Callees { module, graph, level: graph.level(id) });
            let result = self.shared.body_stage(&module.cx, &mut job, (step, pass), callees, &mut log);
            self.return_job(module, job);
            self.conclude(module, step, Stage::Run, Some(id), result)
        });
        let changed = log.changed;
        self.log.append(log);
        result.map(|()| changed)
    }

    fn take_job(&mut self, module: &mut Module, id: Global) -> Job {
        let body = module.take_body(id).expect("only definitions are worked on");
        let state = std::mem::take(&mut self.states[id.as_u32() as usize]);
        Job { id, body, state, global_accesses: self.global_accesses.clone() }
    }

    fn return_job(&mut self, module: &mut Module, job: Job) {
        module.set_body(job.id, job.body);
        self.states[job.id.as_u32() as usize] = job.state;
    }

    /// Tells the listeners that a stage starts, unless one of them refuses it.
    fn announce(&mut self, module: &Module, step: &Step, stage: Stage, function: Option<Global>) -> bool {
        let event = self.shared.event(module, step, stage, function);
        let is_optional = stage == Stage::Run && !step.is_mandatory();
        // Every listener is asked, so that what each one counts does not depend on the others.
        let refusals = self.listeners.iter_mut().map(|listener| is_optional && !listener.allow(&event));
        let is_allowed = refusals.filter(|&refused| refused).count() == 0;
        if is_allowed {
            self.listeners.iter_mut().for_each(|listener| listener.start(&event));
        }
        is_allowed
    }

    /// Tells the listeners how a stage ended.
    fn conclude(
        &mut self,
        module: &Module,
        step: &Step,
        stage: Stage,
        function: Option<Global>,
        result: Result<Outcome, RunError>,
    ) -> Result<(), RunError> {
        let event = self.shared.event(module, step, stage, function);
        let outcome = result.inspect_err(|error| self.listeners.iter_mut().for_each(|it| it.failed(&event, error)))?;
        let name = || function.map(|id| module.cx.global_label(id).into_owned());
        let result = self.listeners.iter_mut().try_for_each(|listener| listener.end(&event, outcome));
        result.map_err(|cause| self.shared.error(step, stage, name(), cause))
    }
}

impl<'a> Shared<'a> {
    fn event(self, module: &'a Module, step: &'a Step, stage: Stage, function: Option<Global>) -> Event<'a> {
        Event { pipeline: self.pipeline, step, stage, module, function: function.and_then(|id| module.function(id)) }
    }

    fn context(self, step: &'a Step, cache: Cache<'a>, log: &'a mut Log) -> PassContext<'a> {
        PassContext {
            step,
            options: self.options,
            executor: self.executor,
            cache,
            log,
            global_accesses: None,
            settled_at: 0,
        }
    }

    /// Calls into a pass, and times that. A panic becomes an error if the caller can undo the work.
    fn call(
        self,
        context: &mut PassContext<'_>,
        stage: Stage,
        function: impl FnOnce() -> Option<String>,
        work: impl FnOnce(&mut PassContext<'_>) -> PassResult,
    ) -> PassResult {
        let step = context.step;
        let start = self.clock.map(|clock| (clock, clock.now()));
        let result = if self.guards(step) { checks::catch_panic(|| work(context)) } else { work(context) };
        if let Some((clock, start)) = start {
            let (duration, timings) = (clock.now().saturating_sub(start), &mut context.log.timings);
            timings.record(step, stage, duration);
            if self.options.trace {
                let (position, name, thread) = (step.position, step.name().to_owned(), clock.thread());
                timings.spans.push(Span { position, name, stage, function: function(), start, duration, thread });
            }
        }
        result
    }

    /// Whether a copy of the IR is kept while the step runs.
    fn guards(self, step: &Step) -> bool {
        !step.info.trusted || self.options.enforce && step.kind != super::PassKind::Lowering
    }

    /// Whether what the step declares to keep and preserve is checked.
    fn checks_promises(self, step: &Step) -> bool {
        self.options.enforce || cfg!(debug_assertions) && step.info.trusted
    }

    fn error(self, step: &Step, stage: Stage, function: Option<String>, cause: PassError) -> RunError {
        let (pipeline, pass) = (self.pipeline.to_owned(), step.name().to_owned());
        RunError {
            pipeline,
            pass,
            position: step.position,
            description: step.description.clone(),
            stage,
            function,
            cause,
        }
    }
}
