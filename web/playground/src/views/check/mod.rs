//! The check: a verdict on each change that a step made to a function, and on `@tgt` against `@src`.

mod changes;
mod counterexample;
mod tasks;
mod verdicts;

use yew::prelude::*;

use crate::bridge::compiler::Trace;
use crate::format;
use crate::shared::Shared;
use crate::state::{Store, use_store};
use crate::widgets::controls::button;
use crate::widgets::feedback;
use changes::Changes;
use counterexample::counterexample;
pub use tasks::{Checks, use_checks};
use tasks::{Stages, has_pair, is_held_back};
use verdicts::{Findings, Kind};

/// Any more are found through the table of changes.
const SHOWN_COUNTEREXAMPLES: usize = 20;

/// The mark in the list of steps, which is the step's weakest verdict. A wrong one shows whichever function is chosen.
pub fn mark(checks: &Checks, step: i32, is_changed: bool) -> Option<Html> {
    let counts = checks.steps.findings()?.steps.get(&step.try_into().ok()?)?;
    let (weakest, _) = counts.kinds().next()?;
    (is_changed || weakest == Kind::Wrong).then(|| weakest.sign(Some(counts.describe())))
}

/// The counterexamples of one step, above its diff.
pub fn at_step(store: &Store, trace: &Shared<Trace>, checks: &Checks, step: i32) -> Html {
    let found = checks.counterexamples().filter(|it| it.step.is_some() && it.step == step.try_into().ok());
    let found: Vec<_> = found.map(|it| counterexample(store, trace, it, false)).collect();
    html! { if !found.is_empty() { <div class="scroll findings" role="group" aria-label="Counterexamples" tabindex="0">{ for found }</div> } }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub trace: Shared<Trace>,
    pub checks: Checks,
}

/// Why there are only tests, if the prover has failed.
fn proof_failure(checks: &Checks) -> Option<Html> {
    let failure = [&checks.pair, &checks.steps]
        .into_iter()
        .filter(|it| !it.proofs.is_busy)
        .find_map(|it| it.proofs.failure.as_ref())?;
    let what = if failure.kind == "load" { "could not be downloaded" } else { "failed" };
    Some(html! {
        <div class="banner warning" role="alert">
            <p>{format!("The prover {what}, so changes are only tested.")}</p>
            {button("Try again", checks.prove_again())}
            <p class="help">{&failure.message}</p>
        </div>
    })
}

#[component]
pub fn Check(Props { trace, checks }: &Props) -> Html {
    let store = use_store();
    let progress = |stages: &Stages| {
        html! {
            <>
                {super::state_of(&store, &stages.tests, "Testing")}
                if stages.proofs.is_busy { {feedback::busy("Proving", stages.proofs.progress.as_ref())} }
            </>
        }
    };
    let counterexamples = |findings: &Findings| -> Html {
        let shown = findings.counterexamples.iter().take(SHOWN_COUNTEREXAMPLES);
        shown.map(|it| counterexample(&store, trace, it, true)).collect()
    };
    let (Checks { pair, steps, .. }, input) = (checks, trace.job.input.clone());
    let summary = steps.findings().map(|findings| match findings.changes.len() {
        0 => "No step changed a function, so there is nothing to check.".to_owned(),
        count => format!("{}: {}.", format::count(count, "change"), findings.total.describe()),
    });
    html! {
        <div class="scroll document" role="group" aria-label="Findings" tabindex="0">
            <p class="muted">
                {"Each function that a step changes is run on made-up inputs, and then the prover tries to show that it \
                  keeps its meaning on all inputs. To check a rewrite of your own, define the functions @src and @tgt."}
            </p>
            if !store.settings().check {
                <p>{"The check is switched off. "}{button("Switch it on", store.set(|settings, _| settings.check = true))}</p>
            } else if is_held_back(&store, trace) {
                <p>{"This module is large, so it is checked only on request. "}
                    {button("Check it", store.on(move |state, _| state.check_anyway = Some(input.clone())))}</p>
            } else {
                {proof_failure(checks)}
                if has_pair(trace) {
                    <h2>{"@tgt against @src"}</h2>
                    {progress(pair)}
                    <p class="pair" role="status" aria-label="Verdict on the pair">
                        {pair.findings().and_then(|it| it.changes.first()).map(|it| verdicts::verdict(it, pair.proofs.is_busy))}
                    </p>
                    {pair.findings().map(|it| counterexamples(it))}
                }
                <h2>{"The pipeline"}</h2>
                {progress(steps)}
                <p role="status" aria-label="Verdicts on the pipeline">{summary}</p>
                if let Some(findings) = steps.findings().filter(|it| !it.changes.is_empty()) {
                    {counterexamples(findings)}
                    <Changes findings={findings.clone()} is_proving={steps.proofs.is_busy} filter={checks.filter.clone()} />
                }
            }
        </div>
    }
}
