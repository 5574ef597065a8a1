//! What one step changed.

use llathe_driver::trace::INPUT;
use yew::prelude::*;

use super::origin::{Origin, Sought};
use super::stepper::{Moment, hiding_controls};
use crate::shared::Shared;
use crate::state::{Store, use_store};
use crate::task::use_task;
use crate::text::diff::Side;
use crate::widgets::controls::choice;
use crate::widgets::diff::{Comparison, Diff};
use crate::widgets::feedback;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub moment: Moment,
}

#[component]
pub fn Changes(Props { moment }: &Props) -> Html {
    let store = use_store();
    // It is used once, or coming back to its step would take the focus again.
    let (sought, clicks) = (use_mut_ref(|| None::<Sought>), use_state(|| 0));
    let task = use_task((moment.clone(), store.settings().hiding, *clicks), |(moment, hiding, _), control| {
        let sought = sought.borrow_mut().take_if(|it| it.step == moment.step);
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
            let wanted = match sought {
                Some(sought) => sought.line(&moment, &comparison, &control).await?,
                None => None,
            };
            Ok((moment, Shared::from(comparison), wanted))
        })
    });
    let on_seek = store.set(|settings, step| settings.step = Some(step)).reform(move |it: Sought| {
        sought.replace(Some(it));
        clicks.set(*clicks + 1);
        it.step
    });
    let result = task.value.as_deref().filter(|it| task.failure.is_none() && it.0.subject() == moment.subject());
    let diff = result.map(|(shown, comparison, wanted)| {
        if comparison.rows.is_empty() {
            return feedback::empty(absence(shown));
        }
        let details = Callback::from({
            let (moment, comparison) = (shown.clone(), comparison.clone());
            move |lines| html! { <Origin moment={moment.clone()} comparison={comparison.clone()} {lines} on_seek={&on_seek} /> }
        });
        let titles = match shown.trace.step(shown.step) {
            Some(step) => ["Before".into(), format!("After {}", step.pass)],
            None => ["Input".into(), "Input".into()],
        };
        let source = shown.function.map_or_else(Vec::new, |_| vec![shown.trace.js().clone(), shown.step.into()]);
        html! { <Diff comparison={comparison.clone()} unified={store.settings().unified} {titles} {details} wanted={*wanted} {source} /> }
    });
    html! {
        <>
            {diff_toolbar(&store)}
            <div class={classes!("fill", task.is_slow.then_some("stale"))} aria-busy={task.is_busy.then_some("true")}>
                {feedback::state_of(&task, "Replaying")}{diff}
            </div>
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
