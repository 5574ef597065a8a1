//! Why a session failed, as data and as the user reads it.

use std::fmt;
use std::ops::{Deref, DerefMut};

use annotate_snippets::{Group, Level};
use llathe_passes::{PipelineError, RunError};
use serde::Serialize;

use crate::excerpt::{self, Excerpt};
use crate::options::Spelling;

/// How many characters of a message are kept; it may quote a name of any length.
const LONGEST_MESSAGE: usize = 2000;

/// What is at fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub enum ErrorKind {
    /// The IR, or a file that cannot be read or written.
    #[default]
    Input,
    /// The pipeline's text.
    Pipeline,
    /// An option or an argument.
    Usage,
    /// A pass that failed.
    Pass,
    /// A handle to something that is gone.
    Stale,
    /// A program that has trapped, or has undefined behaviour.
    Program,
}

/// The fields of an error.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ErrorDetails {
    /// What is at fault.
    pub kind: ErrorKind,
    /// What is wrong, without its place.
    pub message: String,
    /// The name of the input at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line of that input, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The column in that line or in the pipeline's text, in characters from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    /// What could be done about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// The pass that failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pass: Option<String>,
    /// The position of that pass in its pipeline, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<usize>,
    /// The function at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    /// The instructions that were running when a program was stopped, one in each line.
    #[serde(skip)]
    pub call_stack: Option<String>,
    #[serde(skip)]
    excerpt: Option<Excerpt>,
    #[serde(skip)]
    related: Option<(&'static str, Excerpt)>,
    #[serde(skip)]
    cause: Option<Box<dyn std::error::Error + Send + Sync>>,
}

/// Why a session failed. It dereferences to its [details](ErrorDetails), and displays as one line with its place.
pub struct Error(Box<ErrorDetails>);

impl Error {
    /// An error with no place.
    pub fn new(kind: ErrorKind, message: impl ToString) -> Self {
        Self::with_message(kind, message.to_string())
    }

    fn with_message(kind: ErrorKind, mut message: String) -> Self {
        if let Some((end, _)) = message.char_indices().nth(LONGEST_MESSAGE) {
            message.replace_range(end.., "...");
        }
        Self(Box::new(ErrorDetails { kind, message, ..ErrorDetails::default() }))
    }

    /// An error of the kind [`Input`](ErrorKind::Input).
    pub fn input(message: impl ToString) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// An error of the kind [`Usage`](ErrorKind::Usage).
    pub fn usage(message: impl ToString) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub(crate) fn bad_option(option: &str, why: impl fmt::Display) -> Self {
        Self::usage(format!("invalid value for `{option}`: {why}"))
    }

    /// Fails on the first of these options that is given, as it would have no effect beside what `other` names.
    ///
    /// Nothing is spelled unless it fails: the command builds its whole parser to find a flag.
    pub(crate) fn refuse_options(
        options: &[(&str, bool)],
        other: &dyn Fn() -> String,
        spell: Spelling,
    ) -> Result<(), Self> {
        let Some((name, _)) = options.iter().find(|(_, is_given)| *is_given) else { return Ok(()) };
        Err(Self::usage(format!("`{}` cannot be used with {}", spell(name), other())))
    }

    /// Adds what could be done about it.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn at(mut self, excerpt: Option<Excerpt>) -> Self {
        self.file = excerpt.as_ref().map(|it| it.file.clone());
        (self.line, self.column) = excerpt.as_ref().and_then(Excerpt::line_and_column).unzip();
        self.excerpt = excerpt;
        self
    }

    /// Shows a second place, under its own title.
    pub(crate) fn related(mut self, title: &'static str, excerpt: Option<Excerpt>) -> Self {
        self.0.related = excerpt.map(|excerpt| (title, excerpt));
        self
    }

    /// The error as the command shows it, with the line at fault, and with ANSI codes if `color` is set.
    #[inline(never)]
    pub fn render(&self, color: bool) -> String {
        let title = Group::with_title(Level::ERROR.primary_title(&self.message));
        let error = (self.excerpt.iter().fold(title, |group, excerpt| excerpt.add_to(group)))
            .elements(self.call_stack.as_ref().map(|stack| Level::NOTE.message(stack)))
            .elements(self.help.as_ref().map(|help| Level::HELP.message(help)));
        let mut groups = vec![error];
        if let Some((title, excerpt)) = &self.0.related {
            groups.push(excerpt.add_to(Group::with_title(Level::NOTE.primary_title(*title))));
        }
        excerpt::render(&groups, color)
    }
}

impl Deref for Error {
    type Target = ErrorDetails;

    fn deref(&self) -> &ErrorDetails {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut ErrorDetails {
        &mut self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line.zip(self.column)) {
            (Some(file), Some((line, column))) => write!(f, "{file}:{line}:{column}: {}", self.message),
            (Some(file), None) => write!(f, "{file}: {}", self.message),
            (None, _) => f.write_str(&self.message),
        }
    }
}

/// This is what `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.render(false).trim_end())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&**self.cause.as_ref()?)
    }
}

impl From<PipelineError> for Error {
    fn from(cause: PipelineError) -> Self {
        let mut error = Self::new(ErrorKind::Pipeline, &cause);
        if let PipelineError::Syntax { column, .. } = cause {
            error.column = Some(column);
        }
        error.cause = Some(cause.into());
        error
    }
}

impl From<RunError> for Error {
    fn from(cause: RunError) -> Self {
        let mut error = Self::new(ErrorKind::Pass, &cause);
        if !cause.pass.is_empty() {
            (error.pass, error.step) = (Some(cause.pass.clone()), Some(cause.position));
        }
        error.function.clone_from(&cause.function);
        error.cause = Some(cause.into());
        error
    }
}
