//! From sources to a result: read, verify, link, optimize, and then print, compile, run, check or reduce.

mod check;
mod compile;
mod program;
mod reduce;

use std::cell::RefCell;
use std::time::Duration;

use llathe_ir::{AttrKind, Executor, Global, Module, Serial, text};
use llathe_passes::{
    Clock, FunctionPipeline, Listener, Pipeline, PipelineBuilder, PipelineError, Registry, RunError, RunOptions,
    Timers, Tuning,
};

pub use check::Checked;
pub use compile::Compiled;
pub use program::{Ending, Program, WrittenMemory};
pub use reduce::Reduced;

use crate::host::Bare;
use crate::lowering::{self, Codegen};
use crate::options::Spelling;
use crate::source::{Detail, Sources};
use crate::summary::Before;
use crate::{Error, Host, Options, Source, Summary};

/// What a pipeline is built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// [`Session::optimize`] or [`Session::check`].
    Optimize,
    /// [`Session::compile`].
    Compile,
    /// [`Session::run`].
    Run,
}

/// The result of [`Session::optimize`].
#[non_exhaustive]
pub struct Optimized {
    /// The module after the passes. It displays as IR text.
    pub module: Module,
    /// What the passes did, and the warnings.
    pub summary: Summary,
}

type Registration<'a> = Box<dyn Fn(&mut Registry) -> Result<(), PipelineError> + 'a>;

/// Options, and the surroundings in which they are carried out. Wrong options are refused before any source is read.
pub struct Session<'a> {
    options: Options,
    host: &'a dyn Host,
    executor: &'a dyn Executor,
    spell: Spelling,
    registrations: Vec<Registration<'a>>,
    listeners: RefCell<Vec<Box<dyn Listener + 'a>>>,
}

impl Default for Session<'_> {
    fn default() -> Self {
        Self::new(Options::default())
    }
}

impl<'a> Session<'a> {
    /// A session on the calling thread, with the built-in passes, and with no clock, engine or Binaryen.
    pub fn new(options: Options) -> Self {
        let (registrations, listeners) = Default::default();
        Self { options, host: &Bare, executor: &Serial, spell: str::to_owned, registrations, listeners }
    }

    /// Takes a clock, an engine and Binaryen from `host`.
    #[must_use]
    pub fn with_host(self, host: &'a dyn Host) -> Self {
        Self { host, ..self }
    }

    /// Works on several functions at once. The results stay the same.
    #[must_use]
    pub fn with_executor(self, executor: &'a dyn Executor) -> Self {
        Self { executor, ..self }
    }

    /// Has errors and warnings name an option as `spell` writes the name of its field.
    #[must_use]
    pub fn with_spelling(self, spell: fn(&str) -> String) -> Self {
        Self { spell, ..self }
    }

    /// Lets the pipeline's text name the passes that `register` adds.
    #[must_use]
    pub fn with_passes(mut self, register: impl Fn(&mut Registry) -> Result<(), PipelineError> + 'a) -> Self {
        self.registrations.push(Box::new(register));
        self
    }

    /// Tells `listener` of each step. The passes then work on one function at a time.
    #[must_use]
    pub fn with_listener(mut self, listener: impl Listener + 'a) -> Self {
        self.listeners.get_mut().push(Box::new(listener));
        self
    }

    /// Reads and verifies the sources, and links them into one module.
    ///
    /// # Errors
    ///
    /// If one cannot be read or is not valid IR, or they cannot be linked.
    pub fn load<'s>(&self, sources: impl IntoIterator<Item = Source<'s>>) -> Result<Module, Error> {
        self.read(&mut Sources::new(sources), Detail::Everything)
    }

    /// Reads one source without verifying it. No pass may run on the module before it has been verified.
    ///
    /// # Errors
    ///
    /// If it cannot be read.
    pub fn parse(&self, source: Source<'_>) -> Result<Module, Error> {
        self.read(&mut Sources::new([source]), Detail::Unverified)
    }

    /// Runs the pipeline, which is `default<O2>` unless the options name another.
    ///
    /// # Errors
    ///
    /// If an option, the pipeline or a source is wrong, or a pass fails.
    pub fn optimize<'s>(&self, sources: impl IntoIterator<Item = Source<'s>>) -> Result<Optimized, Error> {
        let (pipeline, mut sources) = (self.pipeline(Task::Optimize)?, Sources::new(sources));
        let mut module = self.read(&mut sources, Detail::Everything)?;
        let summary = self.run_passes(&pipeline, &mut module, &sources, None)?;
        Ok(Optimized { module, summary })
    }

    /// The text of a module.
    pub fn print(&self, module: &Module) -> Vec<u8> {
        text::print(module, self.executor)
    }

    /// The pipeline that a task runs.
    ///
    /// # Errors
    ///
    /// If its text or an option of that task is wrong.
    pub fn pipeline(&self, task: Task) -> Result<Pipeline, Error> {
        self.build_pipeline(task, self.codegen(task)?.as_ref())
    }

    /// The options' tuning, for a pipeline that is built by hand.
    ///
    /// # Errors
    ///
    /// If one of those options is wrong.
    pub fn tuning(&self) -> Result<Tuning, Error> {
        self.options.pipeline.tuning.resolve(self.spell)
    }

    /// Runs a pipeline that was built by hand on a valid module, or on one of its functions. Listeners are told only of
    /// a run on the whole module.
    ///
    /// # Errors
    ///
    /// If a pass fails, or there is a function and the pipeline has passes that need more.
    pub fn apply(&self, pipeline: Pipeline, module: &mut Module, function: Option<Global>) -> Result<Summary, Error> {
        self.drop_optnone(module);
        let (before, options) = (Before::new(module), self.run_options()?);
        let report = match function {
            None => self.run_watched(&pipeline, module, &options, None)?,
            Some(function) => {
                let pipeline = FunctionPipeline::try_from(pipeline)?;
                let mut manager = pipeline.initialize(module, &options, self.executor)?;
                manager.run(function)?;
                manager.finalize()?
            }
        };
        Ok(before.summarize(report, module, &Sources::new([]), self.spell))
    }

    fn codegen(&self, task: Task) -> Result<Option<Codegen>, Error> {
        let options = match task {
            Task::Optimize => None,
            Task::Compile => Some(self.options.code.resolve(self.spell)?),
            Task::Run => self.options.program.code(self.spell)?,
        };
        Ok(options.map(Codegen::new))
    }

    /// With `codegen`, the pipeline ends in WebAssembly.
    fn build_pipeline(&self, task: Task, codegen: Option<&Codegen>) -> Result<Pipeline, Error> {
        // This only finds a wrong option early.
        self.run_options()?;
        // Undefined behaviour is looked for in the program as it was written.
        let usual = if task == Task::Run && codegen.is_none() { "default<O0>" } else { "default<O2>" };
        let text = self.options.pipeline.passes.as_deref().unwrap_or(usual);
        let mut registry = Registry::default();
        self.registrations.iter().try_for_each(|register| register(&mut registry))?;
        codegen.map(|codegen| codegen.register(&mut registry)).transpose()?;
        let mut builder = PipelineBuilder::new(text, &registry, self.tuning()?);
        builder.append(text)?;
        if codegen.is_some() && !builder.steps().any(|step| step.name() == lowering::PASS_NAME) {
            builder.append(lowering::PASS_NAME)?;
        }
        Ok(builder.finalize()?)
    }

    pub(crate) fn read(&self, sources: &mut Sources<'_>, detail: Detail) -> Result<Module, Error> {
        let mut module = sources.load(detail, self.executor)?;
        module.cx.label_unnamed_globals();
        self.drop_optnone(&mut module);
        Ok(module)
    }

    /// If the options ask for it, removes `optnone` and the `noinline` that has to stand beside it.
    fn drop_optnone(&self, module: &mut Module) {
        if !self.options.pipeline.ignore_optnone {
            return;
        }
        let marked: Vec<Global> =
            module.definitions().filter(|f| f.has_attr(AttrKind::OptNone)).map(|f| f.id).collect();
        for id in marked {
            module.cx.map_function_attrs(id, |cx, set| cx.without_attrs(set, &[AttrKind::OptNone, AttrKind::NoInline]));
        }
    }

    /// Runs a pipeline on a module that nobody else holds ids of. `listener` comes after the session's own.
    pub(crate) fn run_passes(
        &self,
        pipeline: &Pipeline,
        module: &mut Module,
        sources: &Sources<'_>,
        listener: Option<&mut dyn Listener>,
    ) -> Result<Summary, Error> {
        let (before, mut options) = (Before::new(module), self.run_options()?);
        options.compact = true;
        match self.run_watched(pipeline, module, &options, listener) {
            Ok(report) => Ok(before.summarize(report, module, sources, self.spell)),
            Err(failure) => Err(lowering::explain(failure, sources)),
        }
    }

    fn run_watched(
        &self,
        pipeline: &Pipeline,
        module: &mut Module,
        options: &RunOptions,
        last: Option<&mut dyn Listener>,
    ) -> Result<llathe_passes::Report, RunError> {
        let mut own = self.listeners.borrow_mut();
        let mut listeners: Vec<&mut dyn Listener> = own.iter_mut().map(|it| &mut **it as _).collect();
        listeners.extend(last.map(|it| it as &mut dyn Listener));
        pipeline.run_with(module, options, self.executor, &mut listeners)
    }

    fn run_options(&self) -> Result<RunOptions, Error> {
        let (given, mut options) = (&self.options.pipeline, RunOptions::default());
        (options.verify_each, options.enforce) = (given.verify_each, given.enforce);
        (options.statistics, options.remarks, options.trace) = (given.statistics, given.remarks, given.spans);
        if given.timings || given.spans {
            let timers = Timers::new(HostClock(self.clock()?));
            timers.set_enabled(true);
            options.timers = Some(timers);
        }
        Ok(options)
    }

    pub(crate) fn clock(&self) -> Result<Box<dyn Clock>, Error> {
        self.host.clock().ok_or_else(|| {
            Error::usage("there is no clock here to time passes with")
                .with_help("give the session a host such as `native::Native`")
        })
    }
}

struct HostClock(Box<dyn Clock>);

impl Clock for HostClock {
    fn now(&self) -> Duration {
        self.0.now()
    }

    fn thread(&self) -> usize {
        self.0.thread()
    }
}
