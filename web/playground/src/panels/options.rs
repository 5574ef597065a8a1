//! The tuning of the presets, and how the pipeline is run.

use llathe_driver::TuningOptions;
use yew::prelude::*;

use crate::state::use_store;
use crate::widgets::controls::{button, checkbox, on_text, select};

type Switch = fn(&mut TuningOptions) -> &mut Option<bool>;

const SWITCHES: [(&str, Switch); 5] = [
    ("Unroll loops", |it| &mut it.unroll_loops),
    ("Vectorize loops", |it| &mut it.vectorize_loops),
    ("Interleave loops", |it| &mut it.interleave_loops),
    ("Vectorize straight-line code", |it| &mut it.vectorize_slp),
    ("Simplify library calls", |it| &mut it.simplify_library_calls),
];
const POSITIONS: [(Option<bool>, &str); 3] = [(None, "By level"), (Some(true), "On"), (Some(false), "Off")];

#[component]
pub fn Options() -> Html {
    let store = use_store();
    let settings = store.settings();
    let switch = |(label, field): (&'static str, Switch)| {
        let value = *field(&mut settings.tuning.clone());
        let on_choose = store.set(move |settings, at: usize| *field(&mut settings.tuning) = POSITIONS[at].0);
        let chosen = POSITIONS.iter().position(|it| it.0 == value).unwrap_or(0);
        html! { <label class="field"><span>{label}</span>{select(label, POSITIONS.map(|it| it.1), chosen, on_choose)}</label> }
    };
    let threshold = typed("Inline threshold", "By level", |text| text.trim().parse().ok());
    let aliases = typed("Alias analyses", "default", |text| Some(text.trim().to_owned()).filter(|it| !it.is_empty()));
    let public = typed("Public symbols", "main, api_*", |text| {
        text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(String::from).collect()
    });
    html! {
        <div class="scroll form">
            <h2>{"Tuning"}</h2>
            <p class="muted">{"These adjust the presets. A parameter in the text, as in inline<threshold=50>, comes first."}</p>
            <Field<Option<i32>> spec={threshold} value={settings.tuning.inline_threshold}
                text={settings.tuning.inline_threshold.map(|it| it.to_string()).unwrap_or_default()}
                on_change={store.set(|settings, value| settings.tuning.inline_threshold = value)} />
            { for SWITCHES.map(switch) }
            <Field<Option<String>> spec={aliases} value={settings.tuning.aa_pipeline.clone()}
                text={settings.tuning.aa_pipeline.clone().unwrap_or_default()}
                on_change={store.set(|settings, value| settings.tuning.aa_pipeline = value)} />
            <Field<Vec<String>> spec={public} value={settings.tuning.public_symbols.clone()} text={settings.tuning.public_symbols.join(", ")}
                on_change={store.set(|settings, value| settings.tuning.public_symbols = value)} />
            <p class="muted">{"Public symbols are the names that internalize leaves visible."}</p>
            if settings.tuning != TuningOptions::default() {
                <p>{button("Reset the tuning", store.set(|settings, _| settings.tuning = TuningOptions::default()))}</p>
            }
            <h2>{"Running"}</h2>
            {checkbox("Ignore optnone", settings.ignore_optnone, store.set(|settings, on| settings.ignore_optnone = on))}
            {checkbox("Verify the IR after each pass", settings.verify_each, store.set(|settings, on| settings.verify_each = on))}
            {checkbox("Check that each pass keeps the meaning", settings.check, store.set(|settings, on| settings.check = on))}
        </div>
    }
}

#[derive(PartialEq)]
struct Spec<T> {
    label: &'static str,
    placeholder: &'static str,
    parse: Callback<String, T>,
}

fn typed<T: 'static>(label: &'static str, placeholder: &'static str, parse: fn(String) -> T) -> Spec<T> {
    Spec { label, placeholder, parse: parse.into() }
}

#[derive(PartialEq, Properties)]
struct FieldProps<T: PartialEq> {
    spec: Spec<T>,
    value: T,
    /// How the value is written.
    text: String,
    on_change: Callback<T>,
}

/// Keeps what was typed for as long as it means the value, so that a comma or a minus sign is not taken away.
#[component]
fn Field<T: PartialEq + 'static>(FieldProps { spec, value, text, on_change }: &FieldProps<T>) -> Html {
    let written = use_state(|| text.clone());
    let shown = if spec.parse.emit((*written).clone()) == *value { &written } else { text }.clone();
    let is_invalid = !shown.trim().is_empty() && text.is_empty();
    let parse = spec.parse.clone();
    let oninput = on_text(on_change.reform(move |text: String| {
        written.set(text.clone());
        parse.emit(text)
    }));
    html! {
        <label class="field">
            <span>{spec.label}</span>
            <input type="text" spellcheck="false" placeholder={spec.placeholder} aria-invalid={is_invalid.then_some("true")} value={shown} {oninput} />
        </label>
    }
}
