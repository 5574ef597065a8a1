//! The check: it interprets each changed function before and after a step, and looks for an input on which they differ.

use llathe_driver::{CheckReport, Counterexample, Tally};
use yew::prelude::*;

use crate::bridge::compiler::{self, Trace};
use crate::format;
use crate::shared::Shared;
use crate::state::{Store, use_store};
use crate::task::{Task, use_task};
use crate::text::excerpt::Excerpt;
use crate::text::names;
use crate::widgets::code;
use crate::widgets::controls::{button, link};

/// A module with more instructions is checked only on request, as that would keep a core busy for long.
const LARGE_MODULE: usize = 3000;

#[derive(Clone, PartialEq)]
pub struct Checks {
    steps: Task<CheckReport>,
    /// Of `@tgt` against `@src`, if the input has both.
    pair: Task<CheckReport>,
}

impl Checks {
    pub fn counterexamples(&self) -> impl Iterator<Item = &Counterexample> {
        [&self.pair, &self.steps].into_iter().filter_map(Task::current).flat_map(|report| &report.counterexamples)
    }
}

fn has_pair(trace: &Trace) -> bool {
    ["src", "tgt"].iter().all(|name| trace.functions.iter().any(|function| function.name == *name))
}

fn is_held_back(store: &Store, trace: &Trace) -> bool {
    trace.summary.instructions_before > LARGE_MODULE && store.check_anyway.as_ref() != Some(&trace.job.input)
}

#[hook]
pub fn use_checks(store: &Store, trace: Option<&Shared<Trace>>) -> Checks {
    let trace = trace.filter(|trace| store.settings().check && !is_held_back(store, trace));
    let pair = use_task(trace.filter(|it| has_pair(it)).map(|it| it.job.input.clone()), |input, control| {
        input.map(|input| async move { compiler::check_pair(&input, &control).await })
    });
    let steps = use_task(trace.cloned(), |trace, control| {
        trace.map(|trace| async move {
            // The views come first, and more typing may follow.
            control.wait(200).await?;
            trace.check(&control).await
        })
    });
    Checks { steps, pair }
}

fn describe(Tally { checked, skipped, inputs, .. }: &Tally) -> String {
    let ran = format!("Ran {} on {}.", format::count(*checked, "changed function"), format::count(*inputs, "input"));
    skipped.iter().fold(ran, |text, (reason, count)| format!("{text} Skipped {count}: {reason}."))
}

/// The class, sign and meaning of a step's mark.
fn verdict(report: &CheckReport, step: usize) -> Option<(&'static str, &'static str, &'static str)> {
    let tally = report.steps.get(&step);
    Some(match tally {
        _ if report.counterexamples.iter().any(|it| it.step == Some(step)) => ("wrong", "✗", "Counterexample found"),
        None => return None,
        Some(Tally { checked: 0, .. }) => ("unknown", "?", "Could not be checked"),
        Some(Tally { skipped, .. }) if !skipped.is_empty() => {
            ("partly", "✓", "No difference found, but some functions were skipped")
        }
        Some(_) => ("right", "✓", "No difference found"),
    })
}

/// The mark in the list of steps. A counterexample shows whichever function is chosen.
pub fn mark(checks: &Checks, step: i32, is_changed: bool) -> Option<Html> {
    let (class, sign, meaning) = verdict(checks.steps.current()?, step.try_into().ok()?)?;
    (is_changed || class == "wrong").then(|| html! { <span class={classes!("verdict", class)} role="img" aria-label={meaning} title={meaning}>{sign}</span> })
}

/// The counterexamples of one step, above its diff.
pub fn at_step(store: &Store, trace: &Trace, checks: &Checks, step: i32) -> Html {
    let found = checks.counterexamples().filter(|it| it.step.is_some() && it.step == step.try_into().ok());
    let found: Vec<_> = found.map(|it| counterexample(store, trace, it, false)).collect();
    html! { if !found.is_empty() { <div class="scroll findings" role="group" aria-label="Counterexamples" tabindex="0">{ for found }</div> } }
}

fn counterexample(store: &Store, trace: &Trace, it: &Counterexample, has_diff: bool) -> Html {
    let name =
        trace.functions.iter().find(|function| function.name == it.function).map(|function| function.name.clone());
    let function = names::readable(&it.function);
    let (title, labels) = match it.pass.as_ref().zip(it.step) {
        Some((pass, step)) => {
            let step = link(&format!("{pass} (step {})", step + 1), store.visit(step as i32, name));
            (html! { <>{step}{" changed the meaning of "}<code>{function}</code></> }, ["Before", "After"])
        }
        None => (html! { <><code>{"@tgt"}</code>{" does what "}<code>{"@src"}</code>{" cannot"}</> }, ["@src", "@tgt"]),
    };
    let line = |line: &str| {
        let (sign, text) = line.split_at_checked(1).filter(|it| matches!(it.0, "+" | "-" | " ")).unwrap_or(("", line));
        let class = [("+", "added"), ("-", "removed")].into_iter().find(|it| it.0 == sign).map(|it| it.1);
        let excerpt = if class.is_some() { Excerpt::changed(text, None) } else { Excerpt::unchanged(text) };
        html! { <div {class}>{sign}{code::line(text, &excerpt)}</div> }
    };
    let mut lines = it.diff.lines().filter(|line| !["@@", "--- ", "+++ "].iter().any(|start| line.starts_with(start)));
    html! {
        <article class="counterexample">
            <h3>{title}</h3>
            <dl>
                <dt>{"Given"}</dt><dd>{if it.input.is_empty() { "no arguments".into() } else { it.input.join("\n") }}</dd>
                <dt>{labels[0]}</dt><dd>{&it.before}</dd>
                <dt>{labels[1]}</dt><dd>{&it.after}</dd>
            </dl>
            if has_diff { <pre class="patch">{ for lines.by_ref().take(200).map(line) }if lines.next().is_some() { {"…"} }</pre> }
        </article>
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub trace: Shared<Trace>,
    pub checks: Checks,
}

#[component]
pub fn Check(Props { trace, checks }: &Props) -> Html {
    let store = use_store();
    let findings = |report: &CheckReport| {
        html! {
            <>
                if report.counterexamples.is_empty() && report.total.checked > 0 {
                    <p><strong class="verdict right">{"✓ No difference found."}</strong>{" "}{describe(&report.total)}</p>
                } else if report.total.checked + report.total.skipped.len() + report.counterexamples.len() == 0 {
                    <p>{"No step changed a function, so there is nothing to check."}</p>
                } else {
                    <p>{describe(&report.total)}</p>
                }
                { for report.counterexamples.iter().take(20).map(|it| counterexample(&store, trace, it, true)) }
            </>
        }
    };
    let table = |report: &CheckReport| {
        let row = |(&step, tally): (&usize, &Tally)| {
            let (class, sign, meaning) = verdict(report, step)?;
            Some(html! {
                <tr>
                    <td class="number">{step + 1}</td>
                    <td>{link(&trace.steps.get(step)?.pass, store.visit(step as i32, None))}</td>
                    <td><span class={classes!("verdict", class)} aria-hidden="true">{sign}</span>{" "}{meaning}</td>
                    <td class="number">{format::number(tally.checked)}</td>
                    <td class="number" title={describe(tally)}>{format::number(tally.skipped.values().sum())}</td>
                    <td class="number">{format::number(tally.inputs)}</td>
                </tr>
            })
        };
        let number = |name: &'static str| html! { <th class="number">{name}</th> };
        html! {
            <table aria-label="Checked steps" hidden={report.steps.is_empty()}>
                <thead><tr>{number("Step")}<th>{"Pass"}</th><th>{"Outcome"}</th>{ for ["Run", "Skipped", "Inputs"].map(number) }</tr></thead>
                <tbody>{ for report.steps.iter().filter_map(row) }</tbody>
            </table>
        }
    };
    let input = trace.job.input.clone();
    html! {
        <div class="scroll document" role="group" aria-label="Findings" tabindex="0">
            <p class="muted">
                {"The check interprets each changed function before and after a step, on inputs that it makes up. \
                  A difference is a wrong rewrite; finding none proves nothing. \
                  To try a rewrite of your own, define the functions @src and @tgt."}
            </p>
            if !store.settings().check {
                <p>{"The check is switched off. "}{button("Switch it on", store.set(|settings, _| settings.check = true))}</p>
            } else if is_held_back(&store, trace) {
                <p>{"This module is large, so it is checked only on request. "}
                    {button("Check it", store.on(move |state, _| state.check_anyway = Some(input.clone())))}</p>
            } else {
                if has_pair(trace) {
                    <h2>{"@tgt against @src"}</h2>
                    {super::state_of(&store, &checks.pair, "Comparing")}
                    {checks.pair.current().map(|report| findings(report))}
                }
                <h2>{"The pipeline"}</h2>
                {super::state_of(&store, &checks.steps, "Checking")}
                if let Some(report) = checks.steps.current() { {findings(report)}{table(report)} }
            }
        </div>
    }
}
