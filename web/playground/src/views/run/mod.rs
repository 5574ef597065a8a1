//! Runs a function of the input and of the optimized module, or the two versions of a counterexample.

mod form;
mod outcome;
mod tasks;

use llathe_driver::Counterexample;
use llathe_driver::trace::INPUT;
use yew::prelude::*;

use super::wasm::wasm_opt_menu;
use crate::bridge::compiler::Trace;
use crate::bridge::{page, run};
use crate::format;
use crate::shared::Shared;
use crate::state::{Store, use_store};
use crate::task::use_task;
use crate::text::names;
use crate::text::signature::{self, Signature};
use crate::widgets::controls::{Select, button, checkbox};
use crate::widgets::feedback::empty;
use form::{Form, MAINS};
pub use tasks::{Runs, use_runs};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub trace: Shared<Trace>,
    pub runs: Runs,
}

struct Functions {
    signatures: Vec<Signature>,
    labels: Shared<Vec<String>>,
}

impl Functions {
    fn new(ir: &str) -> Self {
        let label = |it: &Signature| {
            let note = if it.is_internal { " (internal)" } else { "" };
            format!("{}{note}", format::shorten(&names::readable(&it.name), 120))
        };
        let signatures = signature::defined(ir);
        Self { labels: Vec::from_iter(signatures.iter().map(label)).into(), signatures }
    }

    fn position(&self, is_wanted: impl Fn(&Signature) -> bool) -> Option<usize> {
        self.signatures.iter().position(is_wanted)
    }
}

#[component]
pub fn Run(Props { trace, runs }: &Props) -> Html {
    let store = use_store();
    let workbench = &store.workbench;
    // Passes may have made the function of a counterexample, or changed its parameters.
    let step = workbench.replay.as_ref().and_then(|it| it.step).map_or(INPUT, |step| step as i32 - 1);
    let listing = use_task((trace.clone(), step), |(trace, step), control| {
        Some(async move { Ok(Functions::new(trace.module(step, &control).await?.as_str())) })
    });
    let outcome = use_node_ref();
    // While they run, Stop stays in view.
    use_effect_with(runs.request.clone().filter(|_| !runs.is_busy() && listing.value.is_some()), {
        let outcome = outcome.clone();
        move |ended| outcome.cast().filter(|_| ended.is_some()).iter().for_each(page::show_start)
    });
    let waiting = || html! { <div class="fill" aria-busy={listing.is_busy.then_some("true")}>{super::state_of(&store, &listing, "Reading")}</div> };
    let Some(functions) = &listing.value else { return waiting() };
    let index = match &workbench.replay {
        Some(example) => functions.position(|it| it.name == example.replay.invoke[0]),
        None => (functions.position(|it| Some(&it.name) == workbench.function.as_ref()))
            .or_else(|| functions.position(|it| MAINS.contains(&it.name.as_str())))
            .or_else(|| functions.position(|it| !it.is_internal))
            .or_else(|| functions.position(|_| true)),
    };
    let Some(index) = index else {
        return if listing.is_busy { waiting() } else { empty("The module defines no function.") };
    };

    let form = Form { store: &store, function: &functions.signatures[index] };
    let onsubmit = {
        let (store, trace, functions) = (store.clone(), trace.clone(), functions.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let request = Form { store: &store, function: &functions.signatures[index] }.request(&trace);
            store.update(move |state| state.workbench.request = Some(request.into()));
        }
    };
    let on_choose = store.on({
        let functions = functions.clone();
        move |state, at: usize| {
            state.workbench.reset();
            state.workbench.function = Some(functions.signatures[at].name.clone());
        }
    });
    let is_ready = listing.current().is_some() && store.is_current(&trace.job);
    html! {
        <div class="scroll document run" aria-busy={listing.is_busy.then_some("true")}>
            {workbench.replay.as_ref().map(|example| replaying(&store, example))}
            <form class="form" {onsubmit}>
                <label class="field"><span>{"Function"}</span><Select label="Function" options={functions.labels.clone()} chosen={index} {on_choose} /></label>
                {form.fields()}
                <div class="actions">
                    <button type="submit" class="primary" disabled={!is_ready}>{"Run"}</button>
                    <button type="button" disabled={!runs.is_busy()} onclick={|_| run::stop()}>{"Stop"}</button>
                    if !workbench.interpret { {wasm_opt_menu(&store)} }
                    {checkbox("Interpret the IR, to catch undefined behaviour", workbench.interpret, store.on(|state, on| state.workbench.interpret = on))}
                </div>
            </form>
            <div ref={outcome} class="outcome" role="status" aria-label="Outcome">
                if let Some(request) = &runs.request {
                    {outcome::outcome(&form, request, runs)}
                } else {
                    <p class="muted">{"The input and the optimized code each run in a worker, with a small C library and no access to files or the network."}</p>
                }
            </div>
        </div>
    }
}

fn replaying(store: &Store, example: &Counterexample) -> Html {
    let subject =
        example.pass.as_ref().zip(example.step).map_or("@tgt".into(), |(pass, step)| format!("{pass} (step {step})"));
    html! {
        <div class="banner" role="note" aria-label="Replay">
            <p>{format!("This replays the counterexample to {subject}.")}</p>
            {button("Leave the replay", store.on(|state, _| state.workbench.reset()))}
            <p class="help">{"It may show less than the check, which tries many values for each undef, lets callees write to memory, and has other addresses."}</p>
        </div>
    }
}
