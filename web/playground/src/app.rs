//! The page: what is edited on the left, and its results on the right.

use llathe_driver::catalogue::PassInfo;
use web_sys::Element;
use yew::prelude::*;

use crate::bridge::compiler;
use crate::panels::{CommandBar, Header, Intro, Notices, Panels, PipelineBar, document_list};
use crate::session;
use crate::shared::Shared;
use crate::state::{State, Store, use_store};
use crate::task::use_task;
use crate::views::{Reduction, Views};
use crate::widgets::kept::Kept;
use crate::widgets::later::use_later;
use crate::widgets::setter;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub opened: State,
}

#[component]
pub fn App(props: &Props) -> Html {
    let state = use_reducer(|| props.opened.clone());
    // One copy for each change of the state, so that progress alone does not render every panel again.
    let store = Store { state: use_memo((*state).clone(), State::clone).into(), dispatcher: state.dispatcher() };
    session::use_session(&store);
    let passes = use_task((), |(), _| Some(compiler::list_passes())).value;
    let (share, is_dropping, is_listing) = (use_state_eq(|| 34.0), use_state_eq(|| false), use_state_eq(|| false));
    let list = use_later(is_listing.then_some(document_list));
    let has_files = |event: &DragEvent| event.data_transfer().is_some_and(|it| it.types().includes(&"Files".into(), 0));
    let ondragover = setter(&is_dropping)
        .reform(move |event: DragEvent| has_files(&event).then(|| event.prevent_default()).is_some());
    let ondrop = setter(&is_dropping).reform({
        let store = store.clone();
        move |event: DragEvent| {
            if let Some(files) = event.data_transfer().and_then(|it| it.files()).filter(|files| files.length() > 0) {
                event.prevent_default();
                session::open_files(&store, &files);
            }
            false
        }
    });
    html! {
        <ContextProvider<Store> context={store.clone()}>
            <div class={classes!("page", is_dropping.then_some("dropping"))} {ondragover} {ondrop} ondragleave={setter(&is_dropping).reform(|_| false)}>
                <Header is_listing={*is_listing} on_list={setter(&is_listing)} />
                <Intro />
                <div class="desk">
                    {list}
                    <main aria-busy={store.status.is_busy.then_some("true")}>
                        <Notices />
                        <Reduction />
                        // Each document gets its own, so that no result or undo history passes from one to the next.
                        <Workspace key={store.status.openings} {passes} share={*share} on_share={setter(&share)} />
                    </main>
                </div>
            </div>
        </ContextProvider<Store>>
    }
}

#[derive(PartialEq, Properties)]
struct WorkspaceProps {
    passes: Option<Shared<Vec<PassInfo>>>,
    share: f64,
    on_share: Callback<f64>,
}

#[component]
fn Workspace(WorkspaceProps { passes, share, on_share }: &WorkspaceProps) -> Html {
    let store = use_store();
    let trace = use_task(store.job(), |job, control| {
        Some(async move {
            control.settle(job.input.size()).await?;
            job.trace(&control).await
        })
    });
    let kept = use_state(Kept::default);
    html! {
        <ContextProvider<Kept> context={(*kept).clone()}>
            <PipelineBar passes={passes.clone()} failure={trace.failure.clone()} />
            <CommandBar />
            <div class={classes!("panes", store.is_input_hidden.then_some("alone"))} style={format!("--share: {share}%")}>
                <Panels passes={passes.clone()} trace={trace.current().cloned()} failure={trace.failure.clone().filter(|_| !trace.is_busy)} />
                {splitter(*share, on_share.clone())}
                <Views passes={passes.clone()} {trace} />
            </div>
        </ContextProvider<Kept>>
    }
}

/// The line between the panes. `share` is the percentage of the width to its left.
fn splitter(share: f64, on_change: Callback<f64>) -> Html {
    let on_change = on_change.reform(|share: f64| share.clamp(20.0, 70.0));
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
    };
    let dragged = on_change.filter_reform(|event: PointerEvent| {
        let line: Element = event.target_unchecked_into();
        let panes = line.parent_element().filter(|_| line.has_pointer_capture(event.pointer_id()))?;
        let frame = panes.get_bounding_client_rect();
        Some(100.0 * (f64::from(event.client_x()) - frame.left()) / frame.width())
    });
    let keyed = on_change.filter_reform(move |event: KeyboardEvent| match event.key().as_str() {
        "ArrowLeft" => Some(share - 2.0),
        "ArrowRight" => Some(share + 2.0),
        _ => None,
    });
    html! {
        <div class="splitter" role="separator" tabindex="0" aria-label="Width of the left side" aria-orientation="vertical"
            aria-valuenow={format!("{share:.0}")} aria-valuemin="20" aria-valuemax="70" {onpointerdown}
            onpointermove={move |event| _ = dragged.emit(event)} onkeydown={move |event| _ = keyed.emit(event)} />
    }
}
