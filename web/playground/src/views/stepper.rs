//! The choice of a function and a step, around the diff or the graph that shows them.

use llathe_driver::catalogue::{PassInfo, PassKind};
use llathe_driver::trace::{History, INPUT, Snapshot};
use yew::prelude::*;

use super::check::{self, Checks};
use super::graphs::Graphs;
use super::passes::Changes;
use crate::bridge::Failure;
use crate::bridge::compiler::Trace;
use crate::format;
use crate::shared::Shared;
use crate::state::{Hiding, Scope, Store, Tab, use_store};
use crate::task::{Control, use_task};
use crate::text::diff::Side;
use crate::text::names;
use crate::widgets::controls::{Icon, Select, checkbox, icon_button, search_box};
use crate::widgets::diff::Comparison;
use crate::widgets::feedback::prose;
use crate::widgets::kept::use_kept;
use crate::widgets::{aria, setter, use_chosen_in_view, use_shortcuts};

/// From this many functions, there is a box to filter them.
const MANY_FUNCTIONS: usize = 10;

/// A function, or the whole module, at a step.
#[derive(Clone, PartialEq)]
pub struct Moment {
    pub trace: Shared<Trace>,
    pub function: Option<usize>,
    pub step: i32,
}

impl Moment {
    /// The name of the function, which holds from one trace to the next as its index does not.
    pub fn subject(&self) -> Option<&str> {
        self.function.map(|index| self.trace.functions[index].name.as_str())
    }

    /// The function before and after the step, lined up.
    pub async fn versions(
        &self,
        function: usize,
        hiding: Hiding,
        control: &Control,
    ) -> Result<([Snapshot; 2], Comparison), Failure> {
        let before = self.trace.snapshot(function, (self.step - 1).max(INPUT), control).await?;
        let snapshots = [before, self.trace.snapshot(function, self.step, control).await?];
        let comparison = Comparison::new(snapshots.each_ref().map(Side::from), hiding, control).await?;
        Ok((snapshots, comparison))
    }
}

/// A row of the list of steps.
struct Entry {
    step: i32,
    is_changed: bool,
    /// Before and after.
    instructions: [usize; 2],
}

fn entries(trace: &Trace, function: Option<usize>) -> Vec<Entry> {
    let function = function.map(|index| &trace.functions[index]);
    let mut count = function.map_or(trace.summary.instructions_before, |it| it.instructions);
    let mut entries = vec![Entry { step: INPUT, is_changed: false, instructions: [count; 2] }];
    for (step, whole) in (0..).zip(&trace.steps) {
        let after = match function {
            Some(function) => {
                function.changes.iter().find(|change| change.step == step).map(|change| change.instructions)
            }
            None => whole.changed.then_some(whole.instructions),
        };
        entries.push(Entry { step, is_changed: after.is_some(), instructions: [count, after.unwrap_or(count)] });
        count = after.unwrap_or(count);
    }
    entries
}

fn chosen_function(trace: &Trace, scope: &Scope) -> Option<usize> {
    let functions = trace.functions.iter().enumerate();
    // Older links have the empty name for the first unnamed function.
    let is_meant = |name: &str, own: &str| name == own || (name.is_empty() && names::is_number(own));
    let named = functions.clone().find(|(_, it)| matches!(scope, Scope::Function(name) if is_meant(name, &it.name)));
    let busiest = || functions.rev().max_by_key(|(_, it)| (it.removed_by.is_none(), it.changes.len()));
    named.or_else(busiest).map(|(index, _)| index).filter(|_| *scope != Scope::Module)
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub trace: Shared<Trace>,
    pub checks: Checks,
    pub passes: Option<Shared<Vec<PassInfo>>>,
}

#[component]
pub fn Stepper(Props { trace, checks, passes }: &Props) -> Html {
    let store = use_store();
    let settings = store.settings();
    let function = chosen_function(trace, &settings.scope);
    let history = use_task((trace.clone(), function), |(trace, function), control| {
        function.map(|function| async move { trace.history(function, &control).await })
    });
    let history = history.current().cloned();

    let mut entries = entries(trace, function);
    let first_change = entries.iter().find(|entry| entry.is_changed).map_or(INPUT, |entry| entry.step);
    let step = settings.step.map_or(first_change, |step| step.clamp(INPUT, trace.steps.len() as i32 - 1));
    entries.retain(|entry| !settings.hide_unchanged || entry.is_changed || [INPUT, step].contains(&entry.step));
    let steps = |only_changes: bool| entries.iter().filter(move |it| it.is_changed || !only_changes).map(|it| it.step);
    let neighbours =
        |only_changes| [steps(only_changes).rfind(|&it| it < step), steps(only_changes).find(|&it| it > step)];
    let ([above, below], [earlier, later], last) = (neighbours(false), neighbours(true), steps(false).next_back());

    let go = store.set(|settings, step: i32| settings.step = Some(step));
    let on_keys = |keys: Vec<(&'static str, Option<i32>)>| {
        let go = go.clone();
        Callback::from(move |event: KeyboardEvent| {
            if let Some(&(_, target)) = keys.iter().find(|it| it.0 == event.key() && !event.meta_key()) {
                event.prevent_default();
                target.into_iter().for_each(|step| go.emit(step));
            }
        })
    };
    use_shortcuts(on_keys(vec![("[", earlier), ("]", later)]));
    let list_keys = vec![
        ("ArrowUp", above),
        ("ArrowDown", below),
        ("ArrowLeft", earlier),
        ("ArrowRight", later),
        ("Home", Some(INPUT)),
        ("End", last),
    ];
    let jump = |target: Option<i32>| target.map(|step| go.reform(move |_| step));
    let list = use_chosen_in_view((step, settings.hide_unchanged));
    let row = |entry: &Entry| {
        let (at, [before, after]) = (entry.step, entry.instructions);
        let time = time(trace, function, history.as_deref(), at);
        html! {
            <li key={at} role="option" id={format!("step{at}")} aria-selected={aria(at == step)} onclick={go.reform(move |_| at)}
                class={classes!(entry.is_changed.then_some("changed"), (at == INPUT).then_some("input"))}>
                <span class="position">{(at != INPUT).then_some(at)}</span>
                <span class="name" title={trace.step(at).map(|it| it.text.clone())}>{trace.step(at).map_or("Input", |it| &it.pass)}</span>
                if entry.is_changed { <span class="unseen">{" changed, "}</span> }
                <span class="mark">{check::mark(checks, at, entry.is_changed)}</span>
                <span class="count">{format::number(after)}<span class="unseen">{" instructions "}</span></span>
                <span class={classes!("delta", if after < before { "less" } else { "more" })}>{format::change(before, after)}</span>
                <span class="time">{time.map(format::time)}</span>
            </li>
        }
    };
    let moment = Moment { trace: trace.clone(), function, step };
    let pass =
        passes.iter().flat_map(|it| it.iter()).find(|pass| trace.step(step).is_some_and(|it| it.pass == pass.name));
    html! {
        <div class="stepper">
            <div class="steps">
                <FunctionPicker trace={trace.clone()} {function} />
                <div class="toolbar">
                    {checkbox("Hide unchanged", settings.hide_unchanged, store.set(|settings, on| settings.hide_unchanged = on))}
                    <span class="grow" />
                    {icon_button(Icon::Up, "Previous change ([)", jump(earlier))}
                    {icon_button(Icon::Down, "Next change (])", jump(later))}
                </div>
                <ol ref={list} role="listbox" aria-label="Steps" tabindex="0" aria-activedescendant={format!("step{step}")} onkeydown={on_keys(list_keys)}>
                    { for entries.iter().map(row) }
                </ol>
            </div>
            <div class="stage">
                <div class="stage-head">
                    <h2>{trace.step(step).map_or("Input", |it| &it.text)}</h2>
                    <p>{prose(pass.map_or(if step == INPUT { "Before the first pass" } else { "" }, |pass| &pass.description))}</p>
                </div>
                {check::at_step(&store, trace, checks, step)}
                if settings.tab == Tab::Graphs { <Graphs {moment} /> } else { <Changes {moment} /> }
            </div>
        </div>
    }
}

fn time(trace: &Trace, function: Option<usize>, history: Option<&History>, step: i32) -> Option<f64> {
    let whole = trace.step(step)?;
    // A module pass works on no single function.
    let is_whole = function.is_none() || whole.kind == PassKind::Module;
    if is_whole { Some(whole.time) } else { history?.times.get(step as usize).copied() }
}

#[derive(PartialEq, Properties)]
struct PickerProps {
    trace: Shared<Trace>,
    function: Option<usize>,
}

#[component]
fn FunctionPicker(PickerProps { trace, function }: &PickerProps) -> Html {
    let (store, query) = (use_store(), use_kept::<String>("filter of functions"));
    // Only a filter could hide the chosen function, so without one the menu does not depend on it.
    let menu = use_memo(
        (trace.clone(), query.to_ascii_lowercase(), function.filter(|_| !query.is_empty())),
        |(trace, query, chosen)| {
            let is_listed = |&at: &usize| Some(at) == *chosen || trace.labels[at].to_ascii_lowercase().contains(query);
            let listed: Vec<_> =
                [None].into_iter().chain((0..trace.functions.len()).filter(is_listed).map(Some)).collect();
            let name =
                |at: &Option<usize>| at.map_or("Whole module".into(), |at| format::shorten(&trace.labels[at], 120));
            (Shared::from(listed.iter().map(name).collect::<Vec<_>>()), listed)
        },
    );
    let (options, chosen) = (menu.0.clone(), menu.1.iter().position(|at| at == function).unwrap_or(0));
    let on_choose = store.set({
        let trace = trace.clone();
        move |settings, at: usize| {
            settings.scope = menu.1[at].map_or(Scope::Module, |at| Scope::Function(trace.functions[at].name.clone()));
        }
    });
    html! {
        <div class="picker">
            if trace.functions.len() >= MANY_FUNCTIONS || !query.is_empty() { {search_box("Filter functions", &query, setter(&query))} }
            <Select label="Function" {options} {chosen} {on_choose} />
        </div>
    }
}

/// The boxes that hide metadata and debug records.
pub fn hiding_controls(store: &Store) -> Html {
    let Hiding { metadata, debug_records } = store.settings().hiding;
    html! {
        <>
            {checkbox("Hide metadata", metadata, store.set(|settings, on| settings.hiding.metadata = on))}
            {checkbox("Hide debug records", debug_records, store.set(|settings, on| settings.hiding.debug_records = on))}
        </>
    }
}
