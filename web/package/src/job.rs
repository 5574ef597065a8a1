//! Reads the inputs of a call and runs a pipeline on them, with the steps that the command line takes.

use std::path::PathBuf;

use llathe_cli::driver::{self, Detail, Notes, Sources};
use llathe_ir::{Module, Serial, text};
use llathe_passes::{Event, Listener, PassKind, Pipeline, RunError};

use crate::channel::{Channel, Phase, ProgressListener};
use crate::failure::Failure;
use crate::inputs::Inputs;
use crate::options::{CodeOptions, PipelineOptions};
use crate::report::{Finished, Report, instruction_count};

pub(crate) struct Job<'a> {
    pub inputs: &'a Inputs,
    pub options: PipelineOptions,
    pub channel: &'a Channel,
}

impl Job<'_> {
    /// Hands over the optimized text.
    pub(crate) fn optimize(&self) -> Result<Report, Failure> {
        let pipeline = self.pipeline(None)?;
        let mut module = self.load()?;
        let report = self.run_and_report(&pipeline, &mut module, None)?;
        self.print(&module);
        Ok(report)
    }

    /// Hands over the WebAssembly.
    pub(crate) fn compile(&self, code: &CodeOptions) -> Result<Report, Failure> {
        let features =
            code.features.as_deref().map(driver::feature_list).transpose().map_err(|why| Failure::usage(&why))?;
        let mut code = llathe_wasm::Options::try_from(code)?;
        code.features = features.unwrap_or_default();
        let (mut module, sources) = if code.source_map.is_some() {
            self.read(&self.inputs.paths, Detail::Everything)
        } else {
            self.load_code()
        }?;
        driver::prepare_for_wasm(&mut module, &code, &Serial).map_err(|diagnostic| self.inputs.failure(&diagnostic))?;
        self.generate(module, &sources, code)
    }

    pub(crate) fn generate(
        &self,
        mut module: Module,
        sources: &Sources,
        code: llathe_wasm::Options,
    ) -> Result<Report, Failure> {
        let has_source_map = code.source_map.is_some();
        let (inputs, pipeline) = (self.inputs, self.pipeline(Some(code))?);
        let explain = driver::explainer(&module, sources, inputs);
        let (before, mut lowered) = (instruction_count(&module), LoweredCount(0));
        let mut finished = self.run(&pipeline, &mut module, Some(&mut lowered)).map_err(|error| {
            let Some(cause) = error.cause.downcast_ref::<llathe_wasm::Error>() else { return error.into() };
            let function = cause.function.clone();
            let mut failure = inputs.failure(&explain(error));
            failure.0.function = function;
            failure
        })?;
        let mut wasm =
            finished.report.lowered.take().ok_or_else(|| Failure::usage("a pass ended the pipeline early"))?;
        let mut report = Report::new(finished, [before, lowered.0], &|position| inputs.line(position));
        report.source_map = has_source_map.then(|| llathe_wasm::split_source_map(&mut wasm)).flatten();
        self.channel.output(&wasm);
        Ok(report)
    }

    pub(crate) fn pipeline(&self, code: Option<llathe_wasm::Options>) -> Result<Pipeline, Failure> {
        let tuning = (&self.options.tuning).into();
        Ok(driver::pipeline(self.options.pipeline_text(), &driver::registry(code)?, tuning)?)
    }

    /// Reads, verifies and links the inputs.
    pub(crate) fn load(&self) -> Result<Module, Failure> {
        self.load_from(&self.inputs.paths)
    }

    pub(crate) fn load_from(&self, paths: &[PathBuf]) -> Result<Module, Failure> {
        Ok(self.read(paths, Detail::Everything)?.0)
    }

    /// Like `load`, without what the code generator has no use for.
    pub(crate) fn load_code(&self) -> Result<(Module, Sources), Failure> {
        // Remarks take their places from debug information.
        self.read(&self.inputs.paths, if self.options.remarks { Detail::Everything } else { Detail::CodeOnly })
    }

    fn read(&self, paths: &[PathBuf], detail: Detail) -> Result<(Module, Sources), Failure> {
        self.channel.begin(Phase::Read);
        let loaded = driver::load(paths, detail, self.inputs, &Serial);
        let (mut module, sources) = loaded.map_err(|diagnostic| self.inputs.failure(&diagnostic))?;
        if self.options.ignore_optnone {
            driver::remove_optnone(&mut module);
        }
        Ok((module, sources))
    }

    pub(crate) fn run(
        &self,
        pipeline: &Pipeline,
        module: &mut Module,
        listener: Option<&mut dyn Listener>,
    ) -> Result<Finished, RunError> {
        let mut progress = ProgressListener::new(self.channel, pipeline.steps().len());
        let mut listeners: Vec<&mut dyn Listener> = listener.into_iter().map(|listener| listener as _).collect();
        if self.channel.wants_progress() {
            listeners.insert(0, &mut progress);
        }
        let mut options = self.options.run_options();
        options.compact = true;
        let notes = Notes::before(module);
        Ok(Finished::new(pipeline.run_with(module, &options, &Serial, &mut listeners)?, notes))
    }

    pub(crate) fn run_and_report(
        &self,
        pipeline: &Pipeline,
        module: &mut Module,
        listener: Option<&mut dyn Listener>,
    ) -> Result<Report, Failure> {
        let before = instruction_count(module);
        let finished = self.run(pipeline, module, listener)?;
        Ok(Report::new(finished, [before, instruction_count(module)], &|position| self.inputs.line(position)))
    }

    /// Hands over the text of a module.
    pub(crate) fn print(&self, module: &Module) {
        self.channel.begin(Phase::Print);
        self.channel.output(&text::print(module, &Serial));
    }
}

/// Counts the instructions that reach the code generator, which uses the module up.
struct LoweredCount(usize);

impl Listener for LoweredCount {
    fn start(&mut self, event: &Event<'_>) {
        if event.step.info().kind == PassKind::Lowering {
            self.0 = instruction_count(event.module);
        }
    }
}
