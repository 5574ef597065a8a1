//! Two pipelines on the same input.

use llathe_driver::PipelineOptions;
use llathe_driver::catalogue::PassInfo;
use yew::prelude::*;

use super::passes::diff_toolbar;
use crate::bridge::compiler::{Job, Trace};
use crate::shared::Shared;
use crate::state::use_store;
use crate::task::{Task, use_task};
use crate::text::diff::Side;
use crate::widgets::controls::button;
use crate::widgets::diff::{Comparison, Diff};
use crate::widgets::feedback::empty;
use crate::widgets::pipeline_field::PipelineField;
use crate::{format, pipeline};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub trace: Shared<Trace>,
    pub passes: Option<Shared<Vec<PassInfo>>>,
}

#[hook]
fn use_wasm_size(job: Option<Job>) -> Task<usize> {
    use_task(job, |job, control| job.map(|job| async move { Ok(job.compile(&control).await?.0.length() as usize) }))
}

#[component]
pub fn Compare(Props { trace, passes }: &Props) -> Html {
    let store = use_store();
    let settings = store.settings();
    // Nothing is shown of an earlier input or pipeline, as the titles would pass it off as the present one's.
    let first = Some(trace).filter(|trace| store.is_current(&trace.job));
    let job = first.map(|first| {
        let options =
            PipelineOptions { passes: Some(pipeline::meant(&settings.second_pipeline)), ..first.job.options.clone() };
        Job { input: first.job.input.clone(), options }
    });
    let second = use_task(job.clone(), |job, control| {
        job.map(|job| async move {
            control.settle(job.input.size()).await?;
            job.optimize(&control).await
        })
    });
    let other = second.current();
    let diff = use_task((trace.ir.clone(), other.cloned(), settings.hiding), |(first, second, hiding), control| {
        second.map(|second| async move {
            Comparison::new([first.to_string(), second.0.clone()].map(Side::from), hiding, &control).await
        })
    });
    let sizes = [use_wasm_size(other.map(|_| trace.job.clone())), use_wasm_size(other.and(job))];

    let row = |name: &'static str, values: [Option<usize>; 2]| {
        let cell = |value: Option<usize>| html! { <td class="number">{value.map_or("–".into(), format::number)}</td> };
        let change = match values {
            [Some(a), Some(b)] if a != b => format!("{} ({})", format::change(a, b), format::percent_change(a, b)),
            [Some(_), Some(_)] => "same".into(),
            _ => String::new(),
        };
        html! { <tr><th scope="row">{name}</th>{ for values.map(cell) }<td class="number">{change}</td></tr> }
    };
    let swap = store.set(|settings, _| {
        let second = std::mem::replace(&mut settings.second_pipeline, settings.pipeline.clone());
        settings.type_pipeline(second);
    });
    let title = |name: &str, text: &str| format!("{name}: {}", if text.trim().is_empty() { "no passes" } else { text });
    let titles = [title("First", &settings.pipeline), title("Second", &settings.second_pipeline)];
    html! {
        <>
            <div class="toolbar">
                <PipelineField id="second-pipeline" label="Second pipeline" text={settings.second_pipeline.clone()} passes={passes.clone()}
                    is_invalid={second.failure.is_some()} on_change={store.set(|settings, text| settings.second_pipeline = text)} />
                {button("Swap", swap)}
            </div>
            <div class="figures">
                <table aria-label="Comparison">
                    <thead><tr><td />{ for ["First", "Second", "Difference"].map(|name| html! { <th class="number">{name}</th> }) }</tr></thead>
                    <tbody>
                        {row("Instructions", [first.map(|it| it.summary.instructions_after), other.map(|it| it.1.instructions_after)])}
                        {row("Bytes of Wasm", sizes.each_ref().map(|size| size.current().map(|size| **size)))}
                    </tbody>
                </table>
                if let Some(failure) = sizes.iter().find_map(|size| size.failure.as_ref()) { <p class="muted">{"No Wasm: "}{&failure.message}</p> }
            </div>
            {diff_toolbar(&store)}
            <div class="fill" aria-busy={(second.is_busy || diff.is_busy).then_some("true")}>
                {super::state_of(&store, &second, "Optimizing")}
                {super::state_of(&store, &diff, "Comparing")}
                if first.is_none() { <div class="late">{empty("The first pipeline has no result to compare.")}</div> }
                if let Some(comparison) = diff.current().cloned().filter(|it| !it.rows.is_empty()) { <Diff {comparison} unified={settings.unified} {titles} /> }
            </div>
        </>
    }
}
