//! Runs the checks. Testing comes first, and is all that happens until the Check view has been opened: only a proof
//! needs the prover.

use llathe_driver::Counterexample;
use yew::prelude::*;

use super::changes::Filter;
use super::verdicts::Findings;
use crate::bridge::Failure;
use crate::bridge::compiler::{self, Trace};
use crate::bridge::text::Text;
use crate::shared::Shared;
use crate::state::{Store, Tab};
use crate::task::{Control, Task, use_task};

/// A module with more instructions is checked only on request, as that would keep a core busy for long.
const LARGE_MODULE: usize = 3000;

/// What is checked.
#[derive(Clone, PartialEq)]
enum Subject {
    /// `@tgt` against `@src`, in this input.
    Pair(Shared<Text>),
    Steps(Shared<Trace>),
}

impl Subject {
    async fn check(self, proves: bool, control: Control) -> Result<Findings, Failure> {
        let checked = match self {
            Self::Pair(input) => compiler::check_pair(input.js(), proves, &control).await,
            Self::Steps(trace) => {
                if !proves {
                    // The views come first, and more typing may follow.
                    control.wait(200).await?;
                }
                trace.check(proves, &control).await
            }
        };
        checked.map(Findings::from)
    }
}

/// The two checks of one subject. The tests stand in while the proofs are under way, or if those fail.
#[derive(Clone, PartialEq)]
pub struct Stages {
    pub tests: Task<Findings>,
    pub proofs: Task<Findings>,
}

impl Stages {
    pub fn findings(&self) -> Option<&Shared<Findings>> {
        self.proofs.current().or(self.tests.current())
    }
}

/// Proves once for each value of `attempt`, and not at all without one.
#[hook]
fn use_stages(subject: Option<Subject>, attempt: Option<u32>) -> Stages {
    let tests = use_task(subject.clone(), |subject, control| Some(subject?.check(false, control)));
    let proofs = use_task(subject.filter(|_| tests.current().is_some()).zip(attempt), |wanted, control| {
        Some(wanted?.0.check(true, control))
    });
    Stages { tests, proofs }
}

#[derive(Clone, PartialEq)]
pub struct Checks {
    pub steps: Stages,
    /// Of `@tgt` against `@src`, if the input has both.
    pub pair: Stages,
    pub filter: UseStateHandle<Filter>,
    attempt: UseStateHandle<u32>,
}

impl Checks {
    pub fn counterexamples(&self) -> impl Iterator<Item = &Counterexample> {
        [&self.pair, &self.steps].into_iter().filter_map(Stages::findings).flat_map(|it| &it.counterexamples)
    }

    pub fn prove_again(&self) -> Callback<MouseEvent> {
        let attempt = self.attempt.clone();
        Callback::from(move |_| attempt.set(*attempt + 1))
    }
}

pub fn has_pair(trace: &Trace) -> bool {
    ["src", "tgt"].iter().all(|name| trace.functions.iter().any(|function| function.name == *name))
}

pub fn is_held_back(store: &Store, trace: &Trace) -> bool {
    trace.summary.instructions_before > LARGE_MODULE && store.check_anyway.as_ref() != Some(&trace.job.input)
}

#[hook]
pub fn use_checks(store: &Store, trace: Option<&Shared<Trace>>) -> Checks {
    let (was_opened, attempt) = (use_mut_ref(|| false), use_state(|| 0));
    *was_opened.borrow_mut() |= store.settings().tab == Tab::Check;
    let proving = was_opened.borrow().then_some(*attempt);
    let trace = trace.filter(|trace| store.settings().check && !is_held_back(store, trace));
    let pair = use_stages(trace.filter(|it| has_pair(it)).map(|it| Subject::Pair(it.job.input.clone())), proving);
    let steps = use_stages(trace.cloned().map(Subject::Steps), proving);
    let filter = use_state(Filter::default);
    Checks { steps, pair, filter, attempt }
}
