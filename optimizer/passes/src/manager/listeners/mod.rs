//! Watching a run: events before and after each stage of each step, and the listeners that come with llathe.

mod bisect;
mod printer;

use llathe_ir::{Function, Module};

pub use bisect::OptBisect;
pub use printer::{ChangeStyle, IrPrinter, PrintOptions, Selection, unified_diff};

use super::{Outcome, PassError, Stage, Step};

/// A stage of a step that is about to run or has just run, with the IR as it is at that moment.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Event<'a> {
    /// The name of the pipeline.
    pub pipeline: &'a str,
    /// The step.
    pub step: &'a Step,
    /// The stage. A pass that has no first or last stage has no events for them.
    pub stage: Stage,
    /// The whole module, with every body in it.
    pub module: &'a Module,
    /// The function that the stage works on, or `None` for the module.
    pub function: Option<Function<'a>>,
}

impl Event<'_> {
    /// What the stage works on: `@name`, or `the module`.
    pub fn subject(&self) -> String {
        self.function.map_or_else(|| "the module".to_owned(), |f| format!("@{}", f.cx.global_label(f.id)))
    }
}

/// Is told when each pass starts and ends. See [`Pipeline::run_with`](super::Pipeline::run_with).
pub trait Listener {
    /// Whether the pass may run. It is not asked about mandatory passes, nor about the first and last stage. If any
    /// listener refuses, there is no `start` or `end`.
    fn allow(&mut self, _event: &Event<'_>) -> bool {
        true
    }

    /// A stage is about to run.
    fn start(&mut self, _event: &Event<'_>) {}

    /// A stage has run and passed the manager's checks.
    ///
    /// # Errors
    ///
    /// An error stops the run, as a failure of this step. What the step did stays.
    fn end(&mut self, _event: &Event<'_>, _outcome: Outcome) -> Result<(), PassError> {
        Ok(())
    }

    /// A stage has failed. This comes in place of `end`.
    fn failed(&mut self, _event: &Event<'_>, _error: &super::RunError) {}
}
