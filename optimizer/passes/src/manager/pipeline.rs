//! Putting passes in order. A [`PipelineBuilder`] can be edited; the [`Pipeline`] that it finalizes to can run.

use std::sync::Arc;

use super::pass::{BodyPass, Runner};
use super::syntax::{self, Element};
use super::{ModulePass, PassInfo, Registry};
use crate::{OptLevel, Tuning, presets};

/// Why a pass could not be registered, or a pipeline not built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each case is described by its message")]
pub enum PipelineError {
    #[error("expected {expected} at column {column} of the pipeline")]
    Syntax { column: usize, expected: &'static str },
    #[error("there is no pass named `{name}`{}", suggestion.as_ref().map(|name| format!("; did you mean `{name}`?")).unwrap_or_default())]
    UnknownPass { name: String, suggestion: Option<String> },
    #[error("`{parameter}` is not a valid parameter of `{pass}`")]
    BadParameter { pass: String, parameter: String },
    #[error("`{pass}` needs the parameter `{parameter}`, as in `{pass}<{parameter}=…>`")]
    MissingParameter { pass: String, parameter: String },
    #[error("`{0}` is not an adaptor, so it cannot hold other passes")]
    NotAnAdaptor(String),
    #[error("a pass named `{0}` is already registered")]
    DuplicateName(String),
}

pub(super) struct Step<P> {
    pub info: Arc<PassInfo>,
    pub pass: P,
}

/// A part of a pipeline that ends before the next begins.
pub(super) enum Stage {
    Module(Step<Box<dyn ModulePass>>),
    /// Steps that all run on one function before they run on the next; callees first, if `bottom_up`.
    Bodies {
        bottom_up: bool,
        steps: Vec<Step<BodyPass>>,
    },
}

/// A pipeline that is being put together.
pub struct PipelineBuilder<'r> {
    name: String,
    registry: &'r Registry,
    tuning: Tuning,
    stages: Vec<Stage>,
}

/// Where in the nest of adaptors an element stands.
#[derive(Clone, Copy, PartialEq)]
enum Nest {
    Outside,
    CallGraph,
}

impl<'r> PipelineBuilder<'r> {
    /// An empty pipeline, whose passes come from `registry`.
    pub fn new(name: impl Into<String>, registry: &'r Registry, tuning: Tuning) -> Self {
        Self { name: name.into(), registry, tuning, stages: Vec::new() }
    }

    /// Appends the passes of `text`, in LLVM's syntax. A pass named without its adaptor gets it.
    pub fn append(&mut self, text: &str) -> Result<&mut Self, PipelineError> {
        self.append_elements(&syntax::parse(text)?, Nest::Outside)?;
        Ok(self)
    }

    /// Ends the editing.
    pub fn finalize(mut self) -> Pipeline {
        self.stages.retain(|stage| !matches!(stage, Stage::Bodies { steps, .. } if steps.is_empty()));
        Pipeline { name: self.name, stages: self.stages }
    }

    fn append_elements(&mut self, elements: &[Element<'_>], nest: Nest) -> Result<(), PipelineError> {
        for element in elements {
            match (element.name, &element.nested) {
                ("cgscc" | "devirt", Some(nested)) => {
                    if nest == Nest::Outside {
                        self.stages.push(Stage::Bodies { bottom_up: true, steps: Vec::new() });
                    }
                    self.append_elements(nested, Nest::CallGraph)?;
                }
                ("module" | "function" | "loop" | "loop-mssa", Some(nested)) => self.append_elements(nested, nest)?,
                (name, Some(_)) => return Err(PipelineError::NotAnAdaptor(name.to_owned())),
                ("default", None) => {
                    let bad = |_| PipelineError::BadParameter {
                        pass: "default".into(),
                        parameter: element.parameters.into(),
                    };
                    let level: OptLevel = element.parameters.parse().map_err(bad)?;
                    self.append(&presets::module_pipeline(level, &self.tuning))?;
                }
                (_, None) => self.append_pass(element, nest)?,
            }
        }
        Ok(())
    }

    fn append_pass(&mut self, element: &Element<'_>, nest: Nest) -> Result<(), PipelineError> {
        let (info, pass) = self.registry.make(element.name, element.parameters, &self.tuning)?;
        match pass.0 {
            Runner::Module(pass) => self.stages.push(Stage::Module(Step { info, pass })),
            Runner::Body(pass) => {
                let inside = nest == Nest::CallGraph;
                let wants_order = inside || matches!(pass, BodyPass::CallGraph(_));
                let step = Step { info, pass };
                match self.stages.last_mut() {
                    Some(Stage::Bodies { bottom_up, steps }) if *bottom_up == inside && inside == wants_order => {
                        steps.push(step)
                    }
                    _ => self.stages.push(Stage::Bodies { bottom_up: wants_order, steps: vec![step] }),
                }
            }
        }
        Ok(())
    }
}

/// Passes in order, ready to run on any number of modules.
pub struct Pipeline {
    pub(super) name: String,
    pub(super) stages: Vec<Stage>,
}

impl Pipeline {
    /// The pipeline that `text` describes, of built-in passes with default tuning.
    pub fn parse(text: &str) -> Result<Self, PipelineError> {
        let registry = Registry::default();
        let mut builder = PipelineBuilder::new(text, &registry, Tuning::default());
        builder.append(text)?;
        Ok(builder.finalize())
    }
}
