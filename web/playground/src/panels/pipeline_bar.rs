//! The pipeline's text, its undo history, and the presets.

use llathe_driver::catalogue::PassInfo;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::bridge::documents::Document;
use crate::bridge::{Failure, from_js};
use crate::pipeline::{self, LEVELS};
use crate::shared::Shared;
use crate::state::{Settings, State, use_store};
use crate::widgets::aria;
use crate::widgets::controls::{Icon, icon_button};
use crate::widgets::pipeline_field::PipelineField;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub passes: Option<Shared<Vec<PassInfo>>>,
    pub failure: Option<Shared<Failure>>,
}

#[component]
pub fn PipelineBar(Props { passes, failure }: &Props) -> Html {
    let store = use_store();
    let meant = pipeline::meant(&store.settings().pipeline);
    let preset = |(level, purpose): (&str, &'static str)| {
        let text = format!("default<{level}>");
        let is_chosen = meant == text;
        let onclick = store.set(move |settings, _| settings.set_pipeline(text.clone()));
        html! { <button type="button" title={purpose} aria-pressed={aria(is_chosen)} {onclick}>{"-"}{level}</button> }
    };
    let custom = store.document.custom_pipeline().map(|text| {
        let is_preset = LEVELS.iter().any(|(level, _)| meant == format!("default<{level}>"));
        let onclick = is_preset.then(|| store.on(|state, _| recall(state, Document::with_custom_pipeline)));
        let title = is_preset.then(|| format!("Back to {text}"));
        html! { <button type="button" {title} aria-pressed={aria(!is_preset)} {onclick}>{"Custom"}</button> }
    });
    let travel = store.on(|state, is_redo| recall(state, |document| document.travel(is_redo)));
    let step = |is_possible: bool, is_redo: bool| is_possible.then(|| travel.reform(move |_| is_redo));
    // The field's own history knows nothing of presets or of the list of passes.
    let keyed = travel.filter_reform(|event: KeyboardEvent| {
        let is_redo = match event.key().as_str() {
            _ if !(event.ctrl_key() || event.meta_key()) || event.alt_key() => return None,
            "z" | "Z" => event.shift_key(),
            "y" => true,
            _ => return None,
        };
        event.prevent_default();
        Some(is_redo)
    });
    html! {
        <div class="pipeline-bar" onkeydown={move |event| _ = keyed.emit(event)}>
            <PipelineField id="pipeline" label="Pipeline" text={store.settings().pipeline.clone()} passes={passes.clone()}
                is_invalid={failure.as_ref().is_some_and(|it| it.kind == "pipeline")} on_change={store.set(Settings::type_pipeline)} />
            <div class="history">
                {icon_button(Icon::Undo, "Undo a change of passes or tuning", step(store.document.can_undo(), false))}
                {icon_button(Icon::Redo, "Redo a change of passes or tuning", step(store.document.can_redo(), true))}
            </div>
            <div class="choice" role="group" aria-label="Presets">{custom}{ for LEVELS.map(preset) }</div>
        </div>
    }
}

/// Takes the settings from the document's history.
fn recall(state: &mut State, settings: impl Fn(&Document) -> JsValue) {
    if let Ok(settings) = from_js(settings(&state.document)) {
        state.work.settings = settings;
    }
}
