//! Checks each step of a pipeline as it runs.

use llathe_interpreter::refinement::{Code, Scope};
use llathe_ir::{Body, Function, Global, Module, Symbol};
use llathe_passes::{Event, Listener, Outcome, PassError, PassKind};
use llathe_prover::Claim;
use rustc_hash::FxHashMap;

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
    /// The number that each unnamed function is printed with in the input. It would change as others are deleted.
    numbers: Option<FxHashMap<Global, usize>>,
}

impl Checker {
    /// A checker that has seen nothing yet.
    pub fn new(options: Options) -> Self {
        Self { options, report: Report::default(), body: None, module: None, numbers: None }
    }

    /// What it has found.
    pub fn into_report(self) -> Report {
        self.report
    }
}

fn number_unnamed(module: &Module) -> FxHashMap<Global, usize> {
    let unnamed = module.cx.globals().filter(|(_, data)| data.name() == Symbol::EMPTY);
    let (functions, others): (Vec<_>, Vec<_>) = unnamed.partition(|(_, data)| data.as_function().is_some());
    functions.into_iter().map(|it| it.0).zip(others.len()..).collect()
}

impl Listener for Checker {
    fn start(&mut self, event: &Event<'_>) {
        self.numbers.get_or_insert_with(|| number_unnamed(event.module));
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
        if let Some(number) = event.function.and_then(|f| self.numbers.as_ref()?.get(&f.id)) {
            let change = self.report.changes.last_mut().map(|it| &mut it.function);
            let example = self.report.counterexamples.last_mut().map(|it| &mut it.function);
            change
                .into_iter()
                .chain(example)
                .filter(|name| name.is_empty())
                .for_each(|name| *name = number.to_string());
        }
        match self.report.counterexamples.first() {
            Some(example) if !self.options.keep_going => {
                Err(format!("it changed the meaning of @{}", example.function).into())
            }
            _ => Ok(()),
        }
    }
}
