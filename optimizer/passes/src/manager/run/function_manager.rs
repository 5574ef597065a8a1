//! Running a pipeline on one function at a time, as the caller names them.

use llathe_ir::{Executor, Global, Module};

use super::{FunctionState, Run};
use crate::manager::pipeline::Scheduled;
use crate::{FunctionPipeline, Report, RunError, RunOptions, Stage, Violation};

/// A [`FunctionPipeline`] between its initialization and its finalization. It keeps analyses cached between calls.
#[must_use = "the passes are finalized only by `finalize`"]
pub struct FunctionPassManager<'a> {
    module: &'a mut Module,
    steps: &'a [Scheduled],
    run: Run<'a>,
    /// Whether a pass completed the pipeline while it was initialized.
    is_complete: bool,
}

impl FunctionPipeline {
    /// Initializes every pass on a valid module.
    ///
    /// # Errors
    ///
    /// If the first stage of a pass fails.
    pub fn initialize<'a>(
        &'a self,
        module: &'a mut Module,
        options: &'a RunOptions,
        executor: &'a dyn Executor,
    ) -> Result<FunctionPassManager<'a>, RunError> {
        let mut run = Run::new(self, options, executor);
        module.apply_flags();
        super::forget_simplifications(module);
        let steps = run.initialize(module, &self.0.scheduled)?;
        run.states.resize_with(module.cx.global_id_bound(), FunctionState::default);
        Ok(FunctionPassManager { module, steps, is_complete: run.log.completed_by.is_some(), run })
    }
}

impl FunctionPassManager<'_> {
    /// Runs the passes on one function, and says whether they changed it. A pass that completes the pipeline ends
    /// only this call.
    ///
    /// # Errors
    ///
    /// If `function` has no body, or a pass fails. The manager can still be used.
    pub fn run(&mut self, function: Global) -> Result<bool, RunError> {
        if self.module.function(function).is_none() {
            let cx = &self.module.cx;
            return Err(RunError {
                pipeline: self.run.shared.pipeline.to_owned(),
                pass: String::new(),
                position: 0,
                description: None,
                stage: Stage::Run,
                function: cx.has_global(function).then(|| cx.global_label(function).into_owned()),
                cause: Violation::NoBody.into(),
            });
        }
        self.run.one_body(self.module, function, if self.is_complete { &[] } else { self.steps }, None)
    }

    /// Finalizes every pass, and reports on all that was done since they were initialized.
    ///
    /// # Errors
    ///
    /// If the last stage of a pass fails.
    pub fn finalize(mut self) -> Result<Report, RunError> {
        self.run.finalize(self.module, self.steps)?;
        Ok(self.run.finish())
    }
}
