//! A registry and tuning options for one target, kept together as llvmlite's `PassBuilder` keeps them.

use super::{FunctionPipeline, LibraryInfo, Pipeline, PipelineBuilder, PipelineError, Registry, Tuning};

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
        PipelineBuilder::parse(text, &self.registry, self.tuning.clone())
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
        self.parse(&format!("function-simplification<{:?}>", self.tuning.level))?.try_into()
    }
}
