//! Checks each step of a pipeline as it runs.

use llathe_interpreter::refinement::{Code, Scope};
use llathe_ir::{Body, Function, Global, Module};
use llathe_passes::{Event, Listener, Outcome, PassError, PassKind};
use llathe_prover::Claim;

use crate::{Options, Pair, Report, changes};

/// The passes whose job is to change what a function is seen to do.
const DELIBERATE: [&str; 6] = ["coro-cleanup", "coro-early", "coro-split", "lower-invoke", "refprune", "replace-calls"];

/// A listener that checks every change. Unless told to keep going, it fails the run at the first counterexample.
pub struct Checker {
    options: Options,
    report: Report,
    /// The function that is being worked on, as the last step left it.
    body: Option<(Global, Body)>,
    /// The module as the last step left it, if that step changed nothing.
    module: Option<Module>,
}

impl Checker {
    /// A checker that has seen nothing yet.
    pub fn new(options: Options) -> Self {
        Self { options, report: Report::default(), body: None, module: None }
    }

    /// What it has found.
    pub fn into_report(self) -> Report {
        self.report
    }
}

impl Listener for Checker {
    fn start(&mut self, event: &Event<'_>) {
        let info = event.step.info();
        match event.function {
            _ if info.analysis_only || info.kind == PassKind::Lowering => {}
            Some(f) if self.body.as_ref().is_some_and(|(id, _)| *id == f.id) => {}
            Some(f) => self.body = Some((f.id, f.body().clone())),
            None if self.module.is_some() => {}
            None => self.module = Some(event.module.clone()),
        }
    }

    fn end(&mut self, event: &Event<'_>, outcome: Outcome) -> Result<(), PassError> {
        if outcome != Outcome::Changed || event.step.info().kind == PassKind::Lowering {
            return Ok(());
        }
        let (position, name) = (event.step.position(), event.step.name());
        let (cause, module) = (Some((position, name)), event.module);
        match (event.function, self.body.take(), self.module.take()) {
            _ if DELIBERATE.contains(&name) => {
                self.report.skip(event.function, cause, "the pass changes what calls do, on purpose")
            }
            (Some(after), Some((id, body)), _) => {
                let scope =
                    if event.step.info().kind == PassKind::CallGraph { Scope::Callees } else { Scope::Function };
                let functions @ [before, _] = [Function::new(&module.cx, id, &body), after];
                let codes = Ok(functions.map(|function| Code { module, function, scope }));
                let (before_attrs, follows_calls) = (module.cx.global_attrs(id), [scope == Scope::Callees, false]);
                let claim = Ok(Claim { module, before, before_attrs, after, is_edited: true, follows_calls });
                self.report.add(Pair { codes, functions, claim, cause }.check(&self.options));
            }
            (None, _, Some(before)) => {
                changes::compare_modules([&before, module], cause, &self.options, &mut self.report)
            }
            _ => self.report.skip(event.function, cause, "there is no copy of the input of the pass"),
        }
        match self.report.counterexamples.first() {
            Some(example) if !self.options.keep_going => {
                Err(format!("it changed the meaning of @{}", example.function).into())
            }
            _ => Ok(()),
        }
    }
}
