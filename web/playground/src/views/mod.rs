//! The results, one view to a tab. Only the view that is shown does any work.

mod check;
mod compare;
mod graphs;
mod origin;
mod passes;
mod reduce;
mod remarks;
mod result;
mod run;
mod statistics;
mod stepper;
mod wasm;

use llathe_driver::catalogue::PassInfo;
use yew::prelude::*;

use crate::bridge::Failure;
use crate::bridge::compiler::Trace;
use crate::format;
use crate::shared::Shared;
use crate::state::{Store, Tab, use_store};
use crate::task::Task;
use crate::text::source::Source;
use crate::widgets::controls::{Icon, button, icon_button, link};
use crate::widgets::later::use_later;
use crate::widgets::tabs::{Tabs, tab_id};
use crate::widgets::{feedback, recipe};
pub use reduce::Reduction;

const TABS: [(Tab, &str); 9] = [
    (Tab::Result, "Result"),
    (Tab::Passes, "Passes"),
    (Tab::Graphs, "Graphs"),
    (Tab::Check, "Check"),
    (Tab::Remarks, "Remarks"),
    (Tab::Statistics, "Statistics"),
    (Tab::Compare, "Compare"),
    (Tab::Wasm, "Wasm"),
    (Tab::Run, "Run"),
];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub passes: Option<Shared<Vec<PassInfo>>>,
    pub trace: Task<Trace>,
}

#[component]
pub fn Views(Props { passes, trace: task }: &Props) -> Html {
    let store = use_store();
    let checks = check::use_checks(&store, task.current());
    let runs = run::use_runs(&store);
    let tab = store.settings().tab;
    let name = |(tab, name): (Tab, &'static str)| match checks.counterexamples().count() {
        found @ 1.. if tab == Tab::Check => html! { <>{name}{" "}<span class="badge">{found}</span></> },
        _ => name.into(),
    };
    let names = Vec::from(TABS.map(name));
    let other = task.value.clone().filter(|_| tab != Tab::Result);
    let other = use_later(other.map(|trace| move || other_view(tab, trace, checks, runs, passes.clone())));
    let view = other.or_else(|| task.value.clone().map(|trace| html! { <result::Output {trace} /> }));
    let toggle = store.on(|state, _| state.is_input_hidden ^= true);
    html! {
        <section class="pane right" aria-label="Results" aria-busy={task.is_busy.then_some("true")}>
            <div class="pane-head">
                {icon_button(Icon::Sidebar, if store.is_input_hidden { "Show the left side" } else { "Hide the left side" }, Some(toggle))}
                <Tabs id="view" label="What to show" tabs={names} chosen={tab as usize} on_choose={store.set(|it, at: usize| it.tab = TABS[at].0)} />
            </div>
            <div id="view" class="pane-body" role="tabpanel" aria-labelledby={tab_id("view", tab as usize)}>
                if task.is_busy { {feedback::working(task, "Optimizing")} }
                {task.value.as_ref().filter(|_| task.failure.is_none()).map(|trace| optnone(&store, trace))}
                <div class={classes!("fill", (task.is_slow || task.failure.is_some()).then_some("stale"))}>{view.unwrap_or_else(|| feedback::empty(if task.is_busy { "" } else { "There is no result yet." }))}</div>
                {task.failure.as_ref().map(|it| failure(&store, it))}
            </div>
            <footer role="status">{summary(task)}</footer>
        </section>
    }
}

#[inline(never)]
fn other_view(
    tab: Tab,
    trace: Shared<Trace>,
    checks: check::Checks,
    runs: run::Runs,
    passes: Option<Shared<Vec<PassInfo>>>,
) -> Html {
    match tab {
        Tab::Result => html! {},
        Tab::Passes | Tab::Graphs => html! { <stepper::Stepper {trace} {checks} {passes} /> },
        Tab::Check => html! { <check::Check {trace} {checks} /> },
        Tab::Remarks => html! { <remarks::RemarkList {trace} /> },
        Tab::Statistics => html! { <statistics::Statistics {trace} /> },
        Tab::Compare => html! { <compare::Compare {trace} {passes} /> },
        Tab::Wasm => html! { <wasm::Wasm {trace} /> },
        Tab::Run => html! { <run::Run {trace} {runs} /> },
    }
}

/// An error, with the way to its place.
fn failure(store: &Store, failure: &Failure) -> Html {
    if failure.kind == "input"
        && let Some(source) = Source::of_text(&store.work.input)
    {
        return recipe::not_ir(source);
    }
    let place = match (failure.line, failure.column) {
        (Some(line), column) => {
            let column = column.unwrap_or(1);
            html! { <>{link(&format!("Line {line}, column {column}"), store.reveal(line, column))}{": "}</> }
        }
        _ if failure.kind == "pipeline" => "In the pipeline: ".into(),
        _ => html! {},
    };
    let reduce = failure.pass.as_deref().map(|pass| reduce::button(store, Some(pass), None));
    feedback::failure_with(failure, place, reduce)
}

/// Like [`feedback::state_of`], for a task whose errors have places in the input.
fn state_of<T>(store: &Store, task: &Task<T>, doing: &str) -> Html {
    task.failure
        .as_ref()
        .filter(|_| !task.is_busy)
        .map_or_else(|| feedback::state_of(task, doing), |it| failure(store, it))
}

fn optnone(store: &Store, trace: &Trace) -> Html {
    let marked = trace.functions.iter().filter(|function| function.optnone).count();
    let set = |on| store.set(move |settings, _| settings.ignore_optnone = on);
    html! {
        if store.settings().ignore_optnone && trace.job.input.js().includes("optnone", 0) {
            <div class="banner"><p>{"optnone is being ignored."}</p>{button("Honour optnone", set(false))}</div>
        } else if marked > 0 {
            <div class="banner warning">
                <p>{"Passes skip "}{format::count(marked, "function")}{" marked optnone, as all are in clang's -O0 output."}</p>
                {button("Ignore optnone", set(true))}
            </div>
        }
    }
}

fn summary(task: &Task<Trace>) -> String {
    let Some(trace) = &task.value else { return String::new() };
    if task.failure.is_some() {
        return "This is the last result from before the error.".into();
    }
    let changing = trace.steps.iter().filter(|step| step.changed).count();
    let (before, after) = (
        format::number(trace.summary.instructions_before),
        format::count(trace.summary.instructions_after, "instruction"),
    );
    let steps = format::count(trace.steps.len(), "step");
    format!("{before} → {after} · {changing} of {steps} changed something · {} in passes", format::time(trace.time()))
}

#[derive(PartialEq, Properties)]
pub struct TraceProps {
    pub trace: Shared<Trace>,
}
