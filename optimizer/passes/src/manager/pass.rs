//! The kinds of pass, and the three stages of each.

use llathe_ir::{Editor, Function, Module};
use serde::Serialize;

use super::analyses::AnalysisKey;
use super::bodies::{BodyPass, EachFunction, EachLoop, WithCallees};
use super::{Assumptions, Callees, PassContext, PassKind};
use crate::analysis::Loop;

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

/// One of the three stages of a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// Once, on the module, before the pass runs. See [`Pass::on_initialize`].
    Initialize,
    /// The work itself, on the module or on each function.
    Run,
    /// Once, on the module, after the pass has run. See [`Pass::on_finalize`].
    Finalize,
}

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

/// A pass over each loop, inner loops first.
///
/// It is shown the loops that the function had when it began, each as it is by then; one whose header no longer heads
/// a loop is left out. The loops are found anew after each change to the graph, so a pass that reshapes most loops of
/// a large function is faster as a [`FunctionPass`].
pub trait LoopPass {
    /// Runs the pass on one loop.
    fn run(&self, ed: &mut Editor<'_>, target: Loop<'_>, context: &mut PassContext<'_>) -> PassResult;
}

/// A pass that turns the module into another form, which becomes [`Report::lowered`](super::Report::lowered).
pub trait LoweringPass {
    /// Lowers the module. It may use the module up, and leave an empty one with [`std::mem::take`].
    fn run(&self, module: &mut Module, context: &mut PassContext<'_>) -> Result<Vec<u8>, PassError>;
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

impl<F: Fn(&mut Editor<'_>, Callees<'_>, &mut PassContext<'_>) -> PassResult> CallGraphPass for F {
    fn run(&self, ed: &mut Editor<'_>, callees: Callees<'_>, context: &mut PassContext<'_>) -> PassResult {
        self(ed, callees, context)
    }
}

impl<F: Fn(&mut Editor<'_>, Loop<'_>, &mut PassContext<'_>) -> PassResult> LoopPass for F {
    fn run(&self, ed: &mut Editor<'_>, target: Loop<'_>, context: &mut PassContext<'_>) -> PassResult {
        self(ed, target, context)
    }
}

impl<F: Fn(&mut Module, &mut PassContext<'_>) -> Result<Vec<u8>, PassError>> LoweringPass for F {
    fn run(&self, module: &mut Module, context: &mut PassContext<'_>) -> Result<Vec<u8>, PassError> {
        self(module, context)
    }
}

/// A pass of any kind, ready to run.
///
/// A pass over functions or loops runs on several functions at once if it is `Sync`. One that is not is made with a
/// `serial_` constructor, and runs on the calling thread, as do the passes in the same `function(…)` or `cgscc(…)`.
pub struct Pass {
    pub(super) kind: PassKind,
    pub(super) runner: Runner,
    initialize: Option<Box<dyn ModulePass>>,
    finalize: Option<Box<dyn ModulePass>>,
    pub(super) amend: Option<Box<Amendment>>,
    /// Whether it is a module pass that `cgscc(…)` admits.
    pub(super) is_bottom_up: bool,
    /// Whether it is a module pass that only adds and deletes globals and edits bodies where they are, so that the edit
    /// counts tell what still holds.
    pub(super) edits_in_place: bool,
    /// Whether its work on the whole module changes nothing but the attributes of functions.
    pub(super) only_annotates: bool,
    /// Whether its work on a function is the same whatever its parameters.
    pub(super) is_uniform: bool,
}

type Amendment = dyn Fn(&mut Assumptions);

pub(super) enum Runner {
    Module(Box<dyn ModulePass>),
    Parallel(Box<dyn BodyPass + Sync>),
    Serial(Box<dyn BodyPass>),
}

impl Pass {
    fn new(kind: PassKind, runner: Runner) -> Self {
        Self {
            kind,
            runner,
            initialize: None,
            finalize: None,
            amend: None,
            is_bottom_up: false,
            edits_in_place: false,
            only_annotates: false,
            is_uniform: false,
        }
    }

    /// A module pass.
    pub fn module(pass: impl ModulePass + 'static) -> Self {
        Self::new(PassKind::Module, Runner::Module(Box::new(pass)))
    }

    /// A module pass that goes through the call graph by itself, as it edits globals. It cuts a `cgscc(…)` in two.
    pub(crate) fn bottom_up(pass: impl ModulePass + 'static) -> Self {
        Self { is_bottom_up: true, ..Self::module(pass) }
    }

    /// A function pass.
    pub fn function(pass: impl FunctionPass + Sync + 'static) -> Self {
        Self::new(PassKind::Function, Runner::Parallel(Box::new(EachFunction(pass))))
    }

    /// A function pass that stays on the calling thread.
    pub fn serial_function(pass: impl FunctionPass + 'static) -> Self {
        Self::new(PassKind::Function, Runner::Serial(Box::new(EachFunction(pass))))
    }

    /// A call-graph pass.
    pub fn call_graph(pass: impl CallGraphPass + Sync + 'static) -> Self {
        Self::new(PassKind::CallGraph, Runner::Parallel(Box::new(WithCallees(pass))))
    }

    /// A call-graph pass that stays on the calling thread.
    pub fn serial_call_graph(pass: impl CallGraphPass + 'static) -> Self {
        Self::new(PassKind::CallGraph, Runner::Serial(Box::new(WithCallees(pass))))
    }

    /// A loop pass.
    pub fn loops(pass: impl LoopPass + Sync + 'static) -> Self {
        Self::new(PassKind::Loop, Runner::Parallel(Box::new(EachLoop(pass))))
    }

    /// A loop pass that stays on the calling thread.
    pub fn serial_loops(pass: impl LoopPass + 'static) -> Self {
        Self::new(PassKind::Loop, Runner::Serial(Box::new(EachLoop(pass))))
    }

    /// A pass that reads each function and cannot change it: a check or a printer.
    pub fn inspection(
        inspect: impl Fn(Function<'_>, &mut PassContext<'_>) -> Result<(), PassError> + Sync + 'static,
    ) -> Self {
        let pass = move |ed: &mut Editor<'_>, context: &mut PassContext<'_>| {
            inspect(ed.view(), context).map(|()| Outcome::Unchanged)
        };
        Self { kind: PassKind::Analysis, ..Self::function(pass) }
    }

    /// A lowering pass.
    pub fn lowering(pass: impl LoweringPass + 'static) -> Self {
        let pass = move |module: &mut Module, context: &mut PassContext<'_>| {
            context.log.lowered = Some(pass.run(module, context)?);
            Ok(Outcome::Changed)
        };
        Self { kind: PassKind::Lowering, ..Self::module(pass) }
    }

    /// Gives the pass a first stage, which may edit the module: to declare a function that it will call, say.
    ///
    /// All passes of one `function(…)` or `cgscc(…)` are initialized, in order, before any of them runs.
    pub fn on_initialize(self, stage: impl Fn(&mut Module, &mut PassContext<'_>) -> PassResult + 'static) -> Self {
        Self { initialize: Some(Box::new(stage)), ..self }
    }

    /// Gives the pass a last stage, which runs when every function is done. It does not run after a failure.
    pub fn on_finalize(self, stage: impl Fn(&mut Module, &mut PassContext<'_>) -> PassResult + 'static) -> Self {
        Self { finalize: Some(Box::new(stage)), ..self }
    }

    /// A step that changes what the steps after it may assume. Its work is done when the pipeline is finalized.
    pub(crate) fn amending(amend: impl Fn(&mut Assumptions) + 'static) -> Self {
        Self { amend: Some(Box::new(amend)), ..Self::inspection(|_, _| Ok(())) }
    }

    pub(crate) fn editing_in_place(self) -> Self {
        Self { edits_in_place: true, ..self }
    }

    pub(crate) fn only_annotating(self) -> Self {
        Self { only_annotates: true, ..self }
    }

    pub(crate) fn uniform(self) -> Self {
        Self { is_uniform: true, ..self }
    }

    /// Computes an analysis, which stays in the cache.
    pub(super) fn require(key: AnalysisKey) -> Self {
        Self::inspection(move |f, context| {
            context.with_analyses(f.id, |analyses| (key.fetch)(f, analyses));
            Ok(())
        })
    }

    /// Drops an analysis from the cache, or all of them.
    pub(super) fn invalidate(key: Option<AnalysisKey>) -> Self {
        Self::inspection(move |f, context| {
            context.with_analyses(f.id, |analyses| analyses.retain(|id| key.is_some_and(|key| key.id != id)));
            Ok(())
        })
    }

    /// What the pass does to the module in a stage, if anything.
    pub(super) fn on_module(&self, stage: Stage) -> Option<&dyn ModulePass> {
        match (stage, &self.runner) {
            (Stage::Initialize, _) => self.initialize.as_deref(),
            (Stage::Run, Runner::Module(pass)) => Some(&**pass),
            (Stage::Run, _) => None,
            (Stage::Finalize, _) => self.finalize.as_deref(),
        }
    }

    /// What the pass does to each body, if anything.
    pub(super) fn on_body(&self) -> Option<&dyn BodyPass> {
        match &self.runner {
            Runner::Module(_) => None,
            Runner::Parallel(pass) => Some(&**pass),
            Runner::Serial(pass) => Some(&**pass),
        }
    }
}
