//! The ways in which a program ends other than by returning.

use std::borrow::Cow;
use std::fmt;

use llathe_ir::eval::Fault;
use serde::Serialize;

/// Why a program stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum StopKind {
    /// It called `exit` with this code.
    Exit(i32),
    /// It trapped or called `abort`.
    Trap,
    /// Its behaviour is undefined.
    Undefined,
    /// It went past a limit on steps, memory or calls.
    Limit,
    /// It used a function or variable that nothing defines.
    Missing,
    /// It needs something that the interpreter does not have, such as inline assembly.
    Unsupported,
    /// It asks the C library for something that this cannot do exactly.
    Refused,
    /// The engine could not start it, or what it wrote could not be saved.
    Engine,
    /// What it does next depends on a choice that LangRef leaves open. Only `check` stops for this.
    Uncertain,
    /// It did something that the function before it did not. Only `check` stops for this.
    Differs,
}

/// The early end of a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stop {
    /// Why it stopped.
    pub kind: StopKind,
    /// What happened, for people.
    pub message: Cow<'static, str>,
}

/// What a step of a program gives.
pub type Result<T, E = Stop> = std::result::Result<T, E>;

impl Stop {
    /// A stop of this kind.
    pub fn new(kind: StopKind, message: impl Into<Cow<'static, str>>) -> Self {
        Self { kind, message: message.into() }
    }

    /// Undefined behaviour.
    pub fn undefined(message: impl Into<Cow<'static, str>>) -> Self {
        Self::new(StopKind::Undefined, message)
    }

    /// The interpreter cannot run `what`.
    pub fn unsupported(what: impl Into<Cow<'static, str>>) -> Self {
        Self::new(StopKind::Unsupported, what)
    }

    pub(crate) fn refused(what: &str) -> Self {
        Self::new(StopKind::Refused, what.to_owned())
    }

    /// The limit on `what` was reached.
    pub fn limit(what: &'static str) -> Self {
        Self::new(StopKind::Limit, what)
    }

    /// What happens next depends on a choice that LangRef leaves open.
    pub fn uncertain() -> Self {
        Self::new(StopKind::Uncertain, "the outcome depends on a choice that is left open")
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Undefined => Self::undefined("division by zero or by poison, or one that overflows"),
            _ => Self::unsupported("an operation that the evaluator does not define"),
        }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (before, after) = match self.kind {
            StopKind::Undefined => ("undefined behaviour: ", ""),
            StopKind::Unsupported => ("the interpreter cannot run ", ""),
            StopKind::Refused => ("the C library does not have ", ""),
            StopKind::Limit => ("the limit on ", " was reached"),
            StopKind::Missing => ("`", "` is neither defined nor in the C library"),
            _ => ("", ""),
        };
        write!(f, "{before}{}{after}", self.message)
    }
}

impl std::error::Error for Stop {}
