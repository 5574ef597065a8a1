//! Checks only some steps of a pipeline, and stops it at the first that is wrong.

use llathe_check::{Checker, Counterexample, Options};
use llathe_ir::Module;
use llathe_passes::{Event, Listener, Outcome, PassError};

use crate::ReduceOptions;

pub(super) const REPLACE_CALLS: &str = "replace-calls";

pub(super) struct Finding {
    pub example: Counterexample,
    /// The two functions whose difference it is, if it is one.
    pub twins: Option<[String; 2]>,
}

pub(super) struct Watcher<'a> {
    options: Options,
    only: &'a ReduceOptions,
    /// What was there before the step that is running, if that is checked.
    before: Option<Before>,
    pub finding: Option<Finding>,
}

enum Before {
    /// A checker relies on seeing every step, so each gets one of its own.
    Step(Box<Checker>),
    Replacement(Box<Module>),
}

impl<'a> Watcher<'a> {
    pub fn new(mut options: Options, only: &'a ReduceOptions) -> Self {
        // The function that is looked for need not be the first that a step gets wrong.
        options.keep_going = only.only_function.is_some();
        Self { options, only, before: None, finding: None }
    }

    fn looks_at(&self, function: &str) -> bool {
        self.only.only_function.as_ref().is_none_or(|name| name == function)
    }
}

impl Listener for Watcher<'_> {
    fn start(&mut self, event: &Event<'_>) {
        self.before = match self.only.only_pass.as_deref() {
            Some(name) if name != event.step.name() => None,
            _ if event.function.is_some_and(|f| !self.looks_at(&f.cx.global_label(f.id))) => None,
            Some(REPLACE_CALLS) => Some(Before::Replacement(Box::new(event.module.clone()))),
            _ => {
                let mut checker = Box::new(Checker::new(self.options));
                checker.start(event);
                Some(Before::Step(checker))
            }
        };
    }

    fn end(&mut self, event: &Event<'_>, outcome: Outcome) -> Result<(), PassError> {
        let (report, twins) = match self.before.take().filter(|_| outcome == Outcome::Changed) {
            None => return Ok(()),
            Some(Before::Step(mut checker)) => {
                // Its error only says that the report has a counterexample.
                _ = checker.end(event, outcome);
                (checker.into_report(), None)
            }
            Some(Before::Replacement(before)) => {
                (llathe_check::modules(&before, event.module, &self.options)?, replaced_pair(event.step.text()))
            }
        };
        let Some(mut example) = report.counterexamples.into_iter().find(|it| self.looks_at(&it.function)) else {
            return Ok(());
        };
        example.pass = Some(event.step.name().into());
        self.finding = Some(Finding { example, twins });
        Err("it changed the meaning of a function".into())
    }
}

/// The names in `replace-calls<from=…;to=…>`.
fn replaced_pair(step: &str) -> Option<[String; 2]> {
    let parameter = |key| step.split(['<', ';', '>']).find_map(|it| it.trim().strip_prefix(key)).map(String::from);
    Some([parameter("from=")?, parameter("to=")?])
}
