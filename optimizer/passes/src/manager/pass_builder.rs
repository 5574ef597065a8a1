//! The default pipelines for a target and tuning options.

use super::{FunctionPipeline, LibraryInfo, Pipeline, PipelineBuilder, PipelineError, Registry, Tuning};
use crate::presets;

/// Makes pipelines for one target with one set of tuning options.
pub struct PassBuilder {
    registry: Registry,
    tuning: Tuning,
}

impl PassBuilder {
    /// A builder with the built-in passes. Unless `tuning` has library information, it gets that of `triple`.
    pub fn new(triple: &str, mut tuning: Tuning) -> Self {
        tuning.library.get_or_insert_with(|| LibraryInfo::for_triple(triple));
        Self { registry: Registry::default(), tuning }
    }

    /// The options that every pass is made with.
    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    /// The passes that its pipelines can name, to add to.
    pub fn registry_mut(&mut self) -> &mut Registry {
        &mut self.registry
    }

    /// An empty pipeline with this name.
    pub fn pipeline(&self, name: impl Into<String>) -> PipelineBuilder<'_> {
        PipelineBuilder::new(name, &self.registry, self.tuning.clone())
    }

    /// The pipeline that `text` describes.
    ///
    /// # Errors
    ///
    /// As for [`PipelineBuilder::append`] and [`PipelineBuilder::finalize`].
    pub fn parse(&self, text: &str) -> Result<Pipeline, PipelineError> {
        let mut builder = self.pipeline(text);
        builder.append(text)?;
        builder.finalize()
    }

    /// The default pipeline of the [level](Tuning::level).
    ///
    /// # Errors
    ///
    /// If the registry was replaced by one that lacks a built-in pass.
    pub fn module_pipeline(&self) -> Result<Pipeline, PipelineError> {
        self.parse(&format!("default<{:?}>", self.tuning.level))
    }

    /// The part of the default pipeline that simplifies one function.
    ///
    /// # Errors
    ///
    /// As for [`module_pipeline`](Self::module_pipeline).
    pub fn function_pipeline(&self) -> Result<FunctionPipeline, PipelineError> {
        let mut builder = self.pipeline(format!("simplification<{:?}>", self.tuning.level));
        builder.append(&format!("function({})", presets::function_simplification(self.tuning.level)))?;
        builder.finalize()?.try_into()
    }
}
