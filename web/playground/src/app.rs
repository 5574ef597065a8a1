//! The page: what is edited on the left, and its results on the right.

use web_sys::Element;
use yew::prelude::*;

use crate::bridge::compiler;
use crate::panels::{Header, Panels, PipelineBar};
use crate::session;
use crate::state::{State, Store};
use crate::task::use_task;
use crate::views::Views;
use crate::widgets::controls::button;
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
    let unsaved = session::use_session(&store);
    let passes = use_task((), |(), _| Some(compiler::list_passes())).value;
    let trace = use_task(store.job(), |job, control| {
        Some(async move {
            control.settle(job.input.len()).await?;
            job.trace(&control).await
        })
    });

    let (share, is_dropping) = (use_state_eq(|| 34.0), use_state_eq(|| false));
    let has_files = |event: &DragEvent| event.data_transfer().is_some_and(|it| it.types().includes(&"Files".into(), 0));
    let ondragover = setter(&is_dropping)
        .reform(move |event: DragEvent| has_files(&event).then(|| event.prevent_default()).is_some());
    let ondrop = setter(&is_dropping).reform({
        let store = store.clone();
        move |event: DragEvent| {
            if let Some(file) = event.data_transfer().and_then(|it| it.files()?.get(0)) {
                event.prevent_default();
                session::open_file(&store, file);
            }
            false
        }
    });
    html! {
        <ContextProvider<Store> context={store.clone()}>
            <div class={classes!("page", is_dropping.then_some("dropping"))} {ondragover} {ondrop} ondragleave={setter(&is_dropping).reform(|_| false)}>
                <Header />
                <main>
                    {notices(&store, unsaved)}
                    <PipelineBar passes={passes.clone()} failure={trace.failure.clone()} />
                    <div class={classes!("panes", store.is_input_hidden.then_some("alone"))} style={format!("--share: {}%", *share)}>
                        <Panels passes={passes.clone()} trace={trace.current().cloned()} failure={trace.failure.clone().filter(|_| !trace.is_busy)} />
                        {splitter(*share, setter(&share))}
                        <Views {passes} {trace} />
                    </div>
                </main>
            </div>
        </ContextProvider<Store>>
    }
}

fn notices(store: &Store, unsaved: Option<String>) -> Html {
    let back = {
        let store = store.clone();
        Callback::from(move |_| session::return_to_draft(&store))
    };
    html! {
        <>
            if store.is_shared {
                <div class="banner">
                    <p>{"This work came from a link. Your own draft is kept."}</p>
                    {button("Back to my draft", back)}
                    {button("Replace my draft with this", store.on(|state, _| session::adopt_as_draft(state)))}
                </div>
            }
            if let Some(notice) = &store.notice {
                <div class="banner bad" role="alert"><p>{notice}</p>{button("Dismiss", store.on(|state, _| state.notice = None))}</div>
            }
            if let Some(reason) = unsaved {
                <div class="banner warning" role="status"><p>{"Your work is not being saved: "}{reason}</p></div>
            }
        </>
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
        let width = line.parent_element().filter(|_| line.has_pointer_capture(event.pointer_id()))?.client_width();
        Some(100.0 * f64::from(event.client_x()) / f64::from(width))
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
