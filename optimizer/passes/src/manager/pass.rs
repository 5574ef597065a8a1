//! The kinds of pass, and what a pass declares about itself.

use std::borrow::Cow;

use llathe_ir::{Editor, Module};

use super::{Callees, PassContext};

/// What a pass says that it did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The IR is as it was.
    Unchanged,
    /// The IR may be different.
    Changed,
}

impl From<bool> for Outcome {
    fn from(changed: bool) -> Self {
        if changed { Self::Changed } else { Self::Unchanged }
    }
}

/// Why a pass gave up.
pub type PassError = Box<dyn std::error::Error + Send + Sync>;

/// The result of one stage of a pass.
pub type PassResult = Result<Outcome, PassError>;

/// A pass over the whole module.
pub trait ModulePass {
    /// Runs the pass.
    fn run(&self, module: &mut Module, context: &mut PassContext<'_>) -> PassResult;
}

/// A pass over each function by itself.
pub trait FunctionPass {
    /// Runs the pass on one function.
    fn run(&self, ed: &mut Editor<'_>, context: &mut PassContext<'_>) -> PassResult;
}

/// A pass over each function after its callees, whose bodies it may read.
pub trait CallGraphPass {
    /// Runs the pass on one function.
    fn run(&self, ed: &mut Editor<'_>, callees: Callees<'_>, context: &mut PassContext<'_>) -> PassResult;
}

impl<F: Fn(&mut Module, &mut PassContext<'_>) -> PassResult> ModulePass for F {
    fn run(&self, module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
        self(module, context)
    }
}

impl<F: Fn(&mut Editor<'_>, &mut PassContext<'_>) -> PassResult> FunctionPass for F {
    fn run(&self, ed: &mut Editor<'_>, context: &mut PassContext<'_>) -> PassResult {
        self(ed, context)
    }
}

/// A pass of any kind, ready to run.
pub struct Pass(pub(super) Runner);

pub(super) enum Runner {
    Module(Box<dyn ModulePass>),
    Body(BodyPass),
}

/// A pass that edits one body at a time, and so can run on several at once.
pub(super) enum BodyPass {
    Function(Box<dyn FunctionPass + Sync>),
    CallGraph(Box<dyn CallGraphPass + Sync>),
}

impl Pass {
    /// A module pass.
    pub fn module(pass: impl ModulePass + 'static) -> Self {
        Self(Runner::Module(Box::new(pass)))
    }

    /// A function pass.
    pub fn function(pass: impl FunctionPass + Sync + 'static) -> Self {
        Self(Runner::Body(BodyPass::Function(Box::new(pass))))
    }

    /// A call-graph pass.
    pub fn call_graph(pass: impl CallGraphPass + Sync + 'static) -> Self {
        Self(Runner::Body(BodyPass::CallGraph(Box::new(pass))))
    }
}

/// What a pass runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PassKind {
    /// The whole module.
    Module,
    /// Each function, callees first.
    CallGraph,
    /// Each function.
    Function,
}

impl std::fmt::Display for PassKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Module => "module",
            Self::CallGraph => "cgscc",
            Self::Function => "function",
        })
    }
}

/// What a pass declares about itself.
#[derive(Clone, Debug)]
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
}

impl PassInfo {
    /// A pass that promises nothing.
    pub fn new(name: impl Into<Cow<'static, str>>, kind: PassKind, description: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.into(), kind, description: description.into(), idempotent: false }
    }

    /// Lets the manager skip the pass on a function that has not changed since the pass last ran on it.
    pub fn idempotent(self) -> Self {
        Self { idempotent: true, ..self }
    }
}
