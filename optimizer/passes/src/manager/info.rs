//! What a pass declares about itself.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

/// The number that a [`Registry`](super::Registry) gave a pass. They count up from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct PassId(pub(super) usize);

impl PassId {
    /// The number itself.
    pub fn index(self) -> usize {
        self.0
    }
}

/// What a pass runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PassKind {
    /// The whole module.
    Module,
    /// Each function, callees first.
    #[serde(rename = "cgscc")]
    CallGraph,
    /// Each function.
    Function,
    /// Each loop, inner loops first.
    Loop,
    /// Each function, which it only reads.
    Analysis,
    /// The whole module, which it turns into another form. It is the last pass of its pipeline.
    Lowering,
}

impl PassKind {
    /// Whether it needs nothing but one function.
    pub(super) fn is_per_function(self) -> bool {
        matches!(self, Self::Function | Self::Loop | Self::Analysis)
    }
}

impl fmt::Display for PassKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Module => "module",
            Self::CallGraph => "cgscc",
            Self::Function => "function",
            Self::Loop => "loop",
            Self::Analysis => "analysis",
            Self::Lowering => "lowering",
        })
    }
}

/// What a pass declares about itself. [Enforcing mode](super::RunOptions::enforce) holds it to that, and a debug
/// build checks what a trusted pass keeps and preserves.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PassInfo {
    /// Its name in pipeline text.
    pub name: Cow<'static, str>,
    /// What it runs on.
    pub kind: PassKind,
    /// One line on what it does.
    pub description: Cow<'static, str>,
    /// Whether running it again on a function that it last left as it is now would gain nothing.
    pub idempotent: bool,
    /// Whether it may add or remove blocks or edges.
    pub changes_cfg: bool,
    /// Whether it never changes the IR.
    pub analysis_only: bool,
    /// Whether every definition still dominates its uses afterwards.
    pub keeps_ssa: bool,
    /// Whether it runs even on `optnone` functions and past a bisection limit.
    pub mandatory: bool,
    /// Whether it has something to do in an `optnone` function too, and sees to it that it does no more.
    #[serde(skip)]
    pub(crate) enters_optnone: bool,
    /// Whether the manager takes its output to be valid, and so keeps no copy of its input.
    pub trusted: bool,
    /// The analyses and passes that must have run before it, in pipeline text.
    pub requires: Vec<Cow<'static, str>>,
    /// The analyses and passes whose results still hold after it, by name.
    pub preserves: Vec<Cow<'static, str>>,
}

impl PassInfo {
    /// A pass that promises only to leave valid IR.
    pub fn new(name: impl Into<Cow<'static, str>>, kind: PassKind, description: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.into(), description: description.into(), ..Self::builtin("", kind, "") }
    }

    /// [`new`](Self::new) for a table of constants.
    pub(crate) const fn builtin(name: &'static str, kind: PassKind, description: &'static str) -> Self {
        let info = Self {
            name: Cow::Borrowed(name),
            kind,
            description: Cow::Borrowed(description),
            idempotent: false,
            changes_cfg: true,
            analysis_only: false,
            keeps_ssa: true,
            mandatory: matches!(kind, PassKind::Lowering),
            enters_optnone: false,
            trusted: false,
            requires: Vec::new(),
            preserves: Vec::new(),
        };
        if matches!(kind, PassKind::Analysis) { info.analysis_only() } else { info }
    }

    /// Lets the manager skip the pass on a function that has not changed since the pass last ran on it.
    pub const fn idempotent(mut self) -> Self {
        self.idempotent = true;
        self
    }

    /// Promises that the blocks and the edges between them stay as they are.
    pub const fn keeps_cfg(mut self) -> Self {
        self.changes_cfg = false;
        self
    }

    /// Promises to change nothing. Such a pass is also [`mandatory`](Self::mandatory()).
    pub const fn analysis_only(mut self) -> Self {
        self.analysis_only = true;
        self.keeps_cfg().mandatory()
    }

    /// Lets the pass leave uses that their definition does not dominate. The manager then adds the phis that carry
    /// each such value to its uses; on a path that never defines it, its value is undefined.
    pub const fn breaks_ssa(mut self) -> Self {
        self.keeps_ssa = false;
        self
    }

    /// Makes the pass run even on `optnone` functions and past a bisection limit.
    pub const fn mandatory(mut self) -> Self {
        self.mandatory = true;
        self
    }

    pub(crate) const fn enters_optnone(mut self) -> Self {
        self.enters_optnone = true;
        self
    }

    /// Spares the pass the copy of the IR and the verification that guard against its faults. The built-in passes are
    /// trusted.
    pub const fn trusted(mut self) -> Self {
        self.trusted = true;
        self
    }

    /// Has an analysis or another pass run first, unless its result still holds at that point of the pipeline.
    pub fn requires(mut self, pass: impl Into<Cow<'static, str>>) -> Self {
        self.requires.push(pass.into());
        self
    }

    /// Promises that the result of an analysis, or the form that another pass establishes, survives this pass.
    pub fn preserves(mut self, name: impl Into<Cow<'static, str>>) -> Self {
        self.preserves.push(name.into());
        self
    }
}
