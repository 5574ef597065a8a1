//! Why a pipeline could not be built, or did not run to its end.

use std::fmt;
use std::sync::Arc;

use llathe_ir::verify::VerifyError;

use super::{PassError, PassKind, Stage};

/// Why a pass could not be registered, or a pipeline not built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PipelineError {
    /// The text is not a pipeline.
    #[error("expected {expected} at column {column} of the pipeline")]
    Syntax {
        /// Where, counted in characters from 1.
        column: usize,
        /// What could stand there.
        expected: &'static str,
    },
    /// The registry has no such pass.
    #[error("there is no pass named `{name}`{}", suggestion.as_ref().map(|name| format!("; did you mean `{name}`?")).unwrap_or_default())]
    UnknownPass {
        /// The name that was given.
        name: String,
        /// A registered name that is close to it.
        suggestion: Option<String>,
    },
    /// A pass does not take a parameter, or not with that value.
    #[error("`{parameter}` is not a valid parameter of `{pass}`")]
    BadParameter {
        /// The name of the pass.
        pass: String,
        /// The parameter as it was written.
        parameter: String,
    },
    /// A parameter of LLVM's pass asks for work that the pass of that name here does not do.
    #[error("`{pass}` cannot do what `{parameter}` asks for; leave it out, or write `no-{parameter}`")]
    UnmetParameter {
        /// The name of the pass.
        pass: String,
        /// The name of the parameter.
        parameter: String,
    },
    /// A pass cannot do without a parameter.
    #[error("`{pass}` needs the parameter `{parameter}`, as in `{pass}<{parameter}=…>`")]
    MissingParameter {
        /// The name of the pass.
        pass: String,
        /// The name of the parameter.
        parameter: String,
    },
    /// Parentheses follow the name of a pass.
    #[error("`{0}` is not an adaptor, so it cannot hold other passes")]
    NotAnAdaptor(String),
    /// A pass or adaptor needs more than its place offers, as a module pass does inside `function(…)`.
    #[error("`{pass}` works on more than one function, so it cannot stand inside `{adaptor}(...)`")]
    BadNesting {
        /// The inner pass or adaptor.
        pass: String,
        /// The adaptor around it.
        adaptor: &'static str,
    },
    /// The name is taken.
    #[error("a pass named `{0}` is already registered")]
    DuplicateName(String),
    /// The name is empty or reserved, or has a space or punctuation of pipeline text in it.
    #[error("pipeline text cannot name a pass `{0}`")]
    InvalidName(String),
    /// A factory made another kind of pass than it was registered as.
    #[error("`{pass}` is registered as a {declared} pass, but is a {made} pass")]
    WrongKind {
        /// The name of the pass.
        pass: String,
        /// The kind in its [`PassInfo`](super::PassInfo).
        declared: PassKind,
        /// The kind of its [`Pass`](super::Pass).
        made: PassKind,
    },
    /// The pass to insert after is not in the pipeline.
    #[error("`{0}` is not in the pipeline")]
    NotInPipeline(String),
    /// Passes require each other. The first and the last name are the same.
    #[error("passes require each other in a cycle: {}", .0.join(" -> "))]
    Cycle(Vec<String>),
    /// The requirements of this pass nest deeper, or come to more steps, than any sensible pipeline's.
    #[error("`{0}` has too many requirements")]
    TooManyRequirements(String),
    /// This lowering pass is not the last.
    #[error("`{0}` lowers the module, so no pass can follow it")]
    PassAfterLowering(String),
}

/// A rule of the manager that a pass, or the caller, broke. See [`RunError::violation`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// The IR no longer verifies.
    #[error("it left invalid IR: {0}")]
    InvalidIr(VerifyError),
    /// The pass returned [`Outcome::Unchanged`](super::Outcome::Unchanged) after a change.
    #[error("it changed the IR, but reported no change")]
    UnreportedChange,
    /// An analysis-only pass made or reported a change.
    #[error("it is declared analysis only, but changed the IR")]
    ChangeInAnalysis,
    /// The pass broke its promise to keep the graph.
    #[error("it is declared to keep the control-flow graph, but changed it")]
    ChangedCfg,
    /// The result of this analysis is different after a pass that claims to preserve it.
    #[error("it is declared to preserve `{0}`, but the result has changed")]
    NotPreserved(String),
    /// The pass panicked with this message, perhaps in an assertion of the editor.
    #[error("it panicked: {0}")]
    Panicked(String),
    /// A function pass manager was given a global that is not a function with a body.
    #[error("there is no such function with a body")]
    NoBody,
}

/// A pass failed, or broke a rule. Unless the pass is trusted, what it worked on is as it was before that stage.
#[derive(Debug)]
#[non_exhaustive]
pub struct RunError {
    /// The name of the pipeline.
    pub pipeline: String,
    /// The name of the pass; empty if none had started.
    pub pass: String,
    /// The position of its step in the pipeline, from 0.
    pub position: usize,
    /// The description that the step was added with.
    pub description: Option<Arc<str>>,
    /// The stage that failed.
    pub stage: Stage,
    /// The function at fault, if one is known.
    pub function: Option<String>,
    /// What went wrong.
    pub cause: PassError,
}

impl RunError {
    /// The rule that was broken, or `None` if the pass or a listener returned an error of its own.
    pub fn violation(&self) -> Option<&Violation> {
        self.cause.downcast_ref()
    }
}

impl fmt::Display for RunError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.pass.is_empty() {
            let description = self.description.as_ref().map(|text| format!(": {text}")).unwrap_or_default();
            write!(f, "pass `{}` (step {}{description}) of ", self.pass, self.position)?;
        }
        write!(f, "pipeline `{}` failed", self.pipeline)?;
        f.write_str(match self.stage {
            Stage::Initialize => " to initialize",
            Stage::Run => "",
            Stage::Finalize => " to finalize",
        })?;
        self.function.iter().try_for_each(|name| write!(f, " on @{name}"))?;
        write!(f, ": {}", self.cause)
    }
}

impl std::error::Error for RunError {}
