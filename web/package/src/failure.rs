//! Why a call failed, as the fields of a `LlatheError`.

use llathe_passes::{PipelineError, RunError};
use serde::Serialize;
use tsify::Tsify;

/// What is at fault.
#[derive(Clone, Copy, Default, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ErrorKind {
    #[default]
    Input,
    Pipeline,
    Usage,
    Pass,
    Stale,
}

/// The details of an error.
#[derive(Default, Serialize, Tsify)]
pub(crate) struct ErrorDetails {
    pub kind: ErrorKind,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rendered: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pass: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
}

/// The details are boxed so that results stay small.
#[derive(Serialize)]
pub(crate) struct Failure(pub Box<ErrorDetails>);

impl Failure {
    pub(crate) fn new(kind: ErrorKind, message: impl ToString) -> Self {
        Self(Box::new(ErrorDetails { kind, message: message.to_string(), ..ErrorDetails::default() }))
    }

    pub(crate) fn usage(message: &str) -> Self {
        Self::new(ErrorKind::Usage, message)
    }
}

impl From<PipelineError> for Failure {
    fn from(error: PipelineError) -> Self {
        let mut failure = Self::new(ErrorKind::Pipeline, &error);
        if let PipelineError::Syntax { column, .. } = error {
            failure.0.column = Some(column);
        }
        failure
    }
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        let mut failure = Self::new(ErrorKind::Pass, &error);
        if !error.pass.is_empty() {
            (failure.0.pass, failure.0.step) = (Some(error.pass), Some(error.position));
        }
        failure.0.function = error.function;
        failure
    }
}
