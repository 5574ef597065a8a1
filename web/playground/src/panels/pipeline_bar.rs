//! The pipeline's text, and the presets.

use yew::prelude::*;

use crate::bridge::Failure;
use crate::bridge::types::PassInfo;
use crate::shared::Shared;
use crate::state::{Settings, use_store};
use crate::widgets::aria;
use crate::widgets::pipeline_field::{LEVELS, PipelineField};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub passes: Option<Shared<Vec<PassInfo>>>,
    pub failure: Option<Shared<Failure>>,
}

#[component]
pub fn PipelineBar(Props { passes, failure }: &Props) -> Html {
    let store = use_store();
    let preset = |(level, purpose): (&str, &'static str)| {
        let text = format!("default<{level}>");
        let is_chosen = store.settings().pipeline.trim() == text;
        let onclick = store.set(move |settings, _| settings.set_pipeline(text.clone()));
        html! { <button type="button" title={purpose} aria-pressed={aria(is_chosen)} {onclick}>{"-"}{level}</button> }
    };
    html! {
        <div class="pipeline-bar">
            <PipelineField id="pipeline" label="Pipeline" text={store.settings().pipeline.clone()} passes={passes.clone()}
                is_invalid={failure.as_ref().is_some_and(|it| it.kind == "pipeline")} on_change={store.set(Settings::set_pipeline)} />
            <div class="choice" role="group" aria-label="Presets">{ for LEVELS.map(preset) }</div>
        </div>
    }
}
