//! A finalized pipeline: its steps, how they are grouped, and the text that they print as.

use std::any::TypeId;
use std::fmt;
use std::sync::Arc;

use super::analyses::AnalysisKey;
use super::{Assumptions, Pass, PassId, PassInfo, PassKind, PipelineBuilder, PipelineError, Registry, Tuning};

/// One place where a pipeline runs a pass.
#[derive(Debug)]
pub struct Step {
    pub(super) position: usize,
    pub(super) id: Option<PassId>,
    pub(super) info: Arc<PassInfo>,
    /// The kind of the pass that was made, which for `function(verify)` is not the registered one.
    pub(super) kind: PassKind,
    pub(super) text: String,
    pub(super) description: Option<Arc<str>>,
    /// The number of the bottom-up walk that it is part of.
    pub(super) walk: Option<usize>,
    /// The position of the first step with the same pass and parameters.
    pub(super) twin: usize,
    pub(super) edits_in_place: bool,
    pub(super) only_annotates: bool,
    pub(super) preserved: Vec<(String, AnalysisKey)>,
    pub(super) assumptions: Arc<Assumptions>,
}

impl Step {
    /// Its position in the pipeline, from 0.
    pub fn position(&self) -> usize {
        self.position
    }

    /// The name of its pass.
    pub fn name(&self) -> &str {
        &self.info.name
    }

    /// The number of its pass, if that came from the registry.
    pub fn id(&self) -> Option<PassId> {
        self.id
    }

    /// What its pass declares.
    pub fn info(&self) -> &PassInfo {
        &self.info
    }

    /// The name with its parameters, as in pipeline text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The description that it was added with.
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }

    /// Whether it is part of a walk over the call graph, as inside `cgscc(…)`.
    pub fn walks_call_graph(&self) -> bool {
        self.walk.is_some()
    }

    /// Whether it and the step after it both run on one function before either runs on the next.
    pub fn is_grouped_with(&self, next: &Self) -> bool {
        !self.is_on_module() && !next.is_on_module() && self.walk == next.walk
    }

    pub(super) fn preserves(&self, analysis: TypeId) -> bool {
        self.preserved.iter().any(|entry| entry.1.id == analysis)
    }

    pub(super) fn is_mandatory(&self) -> bool {
        self.info.mandatory || matches!(self.kind, PassKind::Analysis | PassKind::Lowering)
    }

    pub(super) fn is_on_module(&self) -> bool {
        matches!(self.kind, PassKind::Module | PassKind::Lowering)
    }
}

/// A step with its pass. They are apart because threads share the step even if they cannot share the pass.
pub(super) struct Scheduled {
    pub step: Step,
    pub pass: Pass,
}

impl Scheduled {
    pub(super) fn new(id: Option<PassId>, info: Arc<PassInfo>, text: String, pass: Pass) -> Self {
        let (kind, preserved, assumptions) = (pass.kind, Vec::new(), Arc::default());
        Self {
            step: Step {
                position: 0,
                id,
                info,
                kind,
                text,
                description: None,
                walk: None,
                twin: 0,
                edits_in_place: false,
                only_annotates: false,
                preserved,
                assumptions,
            },
            pass,
        }
    }
}

/// Passes in order, ready to run on any number of modules. This is the module pass manager.
///
/// It displays as pipeline text, with presets and requirements spelled out. Only [`PipelineBuilder::finalize`] makes
/// one, so a pipeline that is being edited cannot run:
///
/// ```compile_fail,E0599
/// # use llathe_passes::*;
/// let registry = Registry::default();
/// let builder = PipelineBuilder::new("draft", &registry, Tuning::default());
/// builder.run(&mut llathe_ir::Module::default(), &RunOptions::default(), &llathe_ir::Serial);
/// ```
pub struct Pipeline {
    pub(super) name: String,
    pub(super) tuning: Tuning,
    pub(super) scheduled: Vec<Scheduled>,
}

impl Pipeline {
    /// The pipeline that `text` describes, of built-in passes with default tuning.
    ///
    /// # Errors
    ///
    /// As for [`PipelineBuilder::append`] and [`PipelineBuilder::finalize`].
    pub fn parse(text: &str) -> Result<Self, PipelineError> {
        Self::parse_with(text, &Registry::default())
    }

    /// Like [`parse`](Self::parse), with the passes of `registry`.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse).
    pub fn parse_with(text: &str, registry: &Registry) -> Result<Self, PipelineError> {
        PipelineBuilder::parse(text, registry, Tuning::default())
    }

    /// Its name, which failures quote.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its steps, with those that were added to meet requirements.
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = &Step> + ExactSizeIterator {
        self.scheduled.iter().map(|scheduled| &scheduled.step)
    }

    /// Opens the pipeline for editing. It has to be finalized again.
    pub fn edit(self, registry: &Registry) -> PipelineBuilder<'_> {
        PipelineBuilder { registry, draft: self }
    }

    /// The parts that each end before the next begins: a step on the module, or steps that all run on one function
    /// before they run on the next.
    pub(super) fn groups(&self) -> impl Iterator<Item = &[Scheduled]> {
        self.scheduled.chunk_by(|a, b| a.step.is_grouped_with(&b.step))
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let groups = self.groups().map(|group| {
            let runs = group.chunk_by(|a, b| a.step.kind.is_per_function() == b.step.kind.is_per_function());
            adapted("cgscc", group[0].step.walk.is_some(), runs.map(function_text))
        });
        f.write_str(&adapted("module", false, groups))
    }
}

fn function_text(steps: &[Scheduled]) -> String {
    let is_loop = |scheduled: &Scheduled| scheduled.step.info.kind == PassKind::Loop;
    let loop_text = |run: &[Scheduled]| adapted("loop", is_loop(&run[0]), run.iter().map(|it| it.step.text.clone()));
    let runs = steps.chunk_by(|a, b| is_loop(a) == is_loop(b));
    adapted("function", steps[0].step.kind.is_per_function(), runs.map(loop_text))
}

fn adapted(adaptor: &str, is_needed: bool, parts: impl Iterator<Item = String>) -> String {
    let list = parts.collect::<Vec<_>>().join(",");
    if is_needed { format!("{adaptor}({list})") } else { list }
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pipeline").field("name", &self.name).field("text", &self.to_string()).finish()
    }
}

/// A pipeline of function, loop and analysis passes only, which can therefore run on single functions.
#[derive(Debug)]
pub struct FunctionPipeline(pub(super) Pipeline);

impl TryFrom<Pipeline> for FunctionPipeline {
    type Error = PipelineError;

    fn try_from(pipeline: Pipeline) -> Result<Self, PipelineError> {
        let misfit = pipeline.steps().find(|step| !step.kind.is_per_function()).map(|step| step.name().to_owned());
        misfit.map_or(Ok(Self(pipeline)), |pass| Err(PipelineError::BadNesting { pass, adaptor: "function" }))
    }
}

impl std::ops::Deref for FunctionPipeline {
    type Target = Pipeline;

    fn deref(&self) -> &Pipeline {
        &self.0
    }
}
