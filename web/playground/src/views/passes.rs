//! What one step changed, and where each instruction came from.

use llathe_driver::trace::{History, INPUT};
use yew::prelude::*;

use super::stepper::{Moment, hiding_controls};
use crate::bridge::compiler::Trace;
use crate::shared::Shared;
use crate::state::{Store, use_store};
use crate::task::use_task;
use crate::text::diff::Side;
use crate::text::excerpt::Excerpt;
use crate::widgets::controls::{choice, link};
use crate::widgets::diff::{Comparison, Diff};
use crate::widgets::{code, feedback};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub moment: Moment,
    pub history: Option<Shared<History>>,
}

#[component]
pub fn Changes(Props { moment, history }: &Props) -> Html {
    let store = use_store();
    let task = use_task((moment.clone(), store.settings().hiding), |(moment, hiding), control| {
        Some(async move {
            let comparison = if let Some(function) = moment.function {
                moment.versions(function, hiding, &control).await?.1
            } else {
                let after = moment.trace.module(moment.step, &control).await?;
                let is_changed = moment.step != INPUT;
                let before =
                    if is_changed { moment.trace.module(moment.step - 1, &control).await? } else { after.clone() };
                Comparison::new([before, after].map(Side::from), hiding, &control).await?
            };
            Ok((moment, Shared::from(comparison)))
        })
    });
    let diff = task.value.as_deref().filter(|_| task.failure.is_none()).map(|(shown, comparison)| {
        if comparison.rows.is_empty() {
            return feedback::empty(absence(shown));
        }
        let history = history.clone().filter(|_| (&shown.trace, shown.function) == (&moment.trace, moment.function));
        let details = shown.function.map(|_| {
            let (store, trace, comparison) = (store.clone(), shown.trace.clone(), comparison.clone());
            Callback::from(move |lines| provenance(&store, &trace, history.as_deref(), &comparison, lines))
        });
        let titles = match shown.trace.step(shown.step) {
            Some(step) => ["Before".into(), format!("After {}", step.pass)],
            None => ["Input".into(), "Input".into()],
        };
        html! { <Diff comparison={comparison.clone()} unified={store.settings().unified} {titles} {details} /> }
    });
    html! {
        <>
            {diff_toolbar(&store)}
            <div class="fill" aria-busy={task.is_busy.then_some("true")}>{feedback::state_of(&task, "Replaying")}{diff}</div>
        </>
    }
}

/// Why there is nothing to show.
pub fn absence(moment: &Moment) -> &'static str {
    match moment.function.map(|index| &moment.trace.functions[index]) {
        Some(function) if function.removed_by.is_some_and(|step| step <= moment.step) => {
            "This function has been removed."
        }
        Some(_) => "This function does not exist yet.",
        None => "The module has no functions.",
    }
}

pub fn diff_toolbar(store: &Store) -> Html {
    let layouts = [(false, "Side by side"), (true, "Unified")];
    html! {
        <div class="toolbar">
            {choice("Layout", &layouts, store.settings().unified, store.set(|settings, unified| settings.unified = unified))}
            {hiding_controls(store)}
        </div>
    }
}

fn provenance(
    store: &Store,
    trace: &Trace,
    history: Option<&History>,
    comparison: &Comparison,
    lines: [Option<usize>; 2],
) -> Html {
    let instruction = |side: usize| {
        let line = lines[side]?;
        let &(_, id) = comparison.sides[side].instructions.iter().find(|it| it.0 == line + 1)?;
        Some((history?.instructions.iter().find(|it| it.id == id)?, comparison.line(side, line)))
    };
    let mut found: Vec<_> = [1, 0].into_iter().filter_map(instruction).collect();
    found.dedup_by_key(|it| it.0.id);
    let step = |step: i32| {
        let name = format!("{} (step {})", trace.step(step).map_or("", |it| &it.pass), step + 1);
        link(&name, store.set(move |settings, _| settings.step = Some(step)))
    };
    let describe = found.iter().rev().map(|(it, text)| {
        let text = text.trim_ascii_start();
        let line = it.line.map(|line| link(&format!("line {line}"), store.reveal(line, 1)));
        html! {
            <div>
                <code>{code::line(text, &Excerpt::unchanged(text))}</code>
                <p>
                    if let Some(at) = it.created_by {
                        {"Created by "}{step(at)}if let Some(line) = line { {" for "}{line} }
                    } else {
                        {"In the input"}if let Some(line) = line { {" at "}{line} }
                    }
                    if let Some(at) = it.removed_by { {". Removed by "}{step(at)}{"."} } else { {". It stays to the end."} }
                </p>
            </div>
        }
    });
    html! {
        <div class="provenance" role="status" aria-label="Origin of the instruction">
            if found.is_empty() { <p class="muted">{"Choose an instruction to see which pass created it and which removed it."}</p> }
            { for describe }
        </div>
    }
}
