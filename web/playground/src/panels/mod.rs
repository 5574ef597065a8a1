//! What is edited: the documents, and of one the input, the pipeline and its options.

mod command_bar;
mod documents;
mod header;
mod intro;
mod notices;
mod options;
mod pass_list;
mod pipeline_bar;
mod pipeline_editor;
mod share;

pub use command_bar::CommandBar;
pub use header::Header;
pub use intro::Intro;
use llathe_driver::catalogue::PassInfo;
pub use notices::Notices;
pub use pipeline_bar::PipelineBar;
use yew::prelude::*;

use crate::bridge::compiler::Trace;
use crate::bridge::lines::{Area, use_lines};
use crate::bridge::text::Text;
use crate::bridge::{Failure, page};
use crate::session;
use crate::shared::Shared;
use crate::state::{Panel, use_store};
use crate::text::lexer::Language;
use crate::widgets::code::Code;
use crate::widgets::later::use_later;
use crate::widgets::tabs::{Tabs, tab_id};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub passes: Option<Shared<Vec<PassInfo>>>,
    /// The trace of the input as it is now, or why there is none.
    pub trace: Option<Shared<Trace>>,
    pub failure: Option<Shared<Failure>>,
}

#[component]
pub fn Panels(Props { passes, trace, failure }: &Props) -> Html {
    let store = use_store();
    let example = page::example(store.settings().example.as_deref());
    let program = use_memo(example.map(|it| &it.program), |program| Text::from(program.cloned().unwrap_or_default()));
    let mut tabs = vec![(Panel::Input, "Input"), (Panel::Pipeline, "Edit passes"), (Panel::Options, "Options")];
    tabs.extend(example.filter(|it| it.program != it.ir).map(|example| (Panel::Source, example.file.as_str())));
    let chosen = tabs.iter().position(|tab| tab.0 == store.panel).unwrap_or(0);
    let names: Vec<Html> = tabs.iter().map(|tab| tab.1.into()).collect();
    let panel = tabs[chosen].0;
    let other = use_later((panel != Panel::Input).then_some(|| other_panel(panel, passes.clone(), program.into())));
    let on_change = store.on(session::set_input);
    let dock = use_node_ref();
    use_lines(&dock, Some(Area("dock", vec![store.settings().example.as_deref().into()])));
    html! {
        <section class="pane left" aria-label="What is compiled">
            <div class="pane-head">
                <Tabs id="panel" label="What to edit" tabs={names} {chosen} on_choose={store.on(move |state, at: usize| state.panel = tabs[at].0)} />
            </div>
            <div id="panel" class="pane-body" role="tabpanel" aria-labelledby={tab_id("panel", chosen)}>
                // The editor stays while it is hidden, and with it its history.
                <div class="fill" hidden={panel != Panel::Input}>
                    <Code label="Input IR" language={Language::Ir} document={store.document.clone()} {on_change} remarks={trace.clone()}
                        failure={failure.clone().filter(|it| it.kind == "input")} reveal={store.reveal.clone()} lines={Area::of("input")} />
                    <div ref={dock} />
                    if let Some(example) = example { <p class="caption">{&example.note}</p> }
                </div>
                {other.unwrap_or_default()}
            </div>
        </section>
    }
}

#[inline(never)]
pub fn document_list() -> Html {
    html! { <documents::Documents /> }
}

#[inline(never)]
fn other_panel(panel: Panel, passes: Option<Shared<Vec<PassInfo>>>, program: Shared<Text>) -> Html {
    match panel {
        Panel::Input => html! {},
        Panel::Pipeline => html! { <pipeline_editor::PipelineEditor {passes} /> },
        Panel::Options => html! { <options::Options /> },
        Panel::Source => {
            html! { <Code label="Source" language={Language::Program} text={program} lines={Area::of("program")} /> }
        }
    }
}
