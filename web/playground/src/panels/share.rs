//! Makes a link, and shows it in a dialog.

use web_sys::{HtmlDialogElement, HtmlInputElement};
use yew::prelude::*;

use crate::bridge::page;
use crate::shared::Shared;
use crate::state::{State, use_store};
use crate::task::use_task;
use crate::widgets::feedback::state_of;
use crate::widgets::setter;
use crate::{format, session};

/// Chat programs and mail often cut a longer link.
const LONG_LINK: usize = 8000;

#[component]
pub fn Share() -> Html {
    let (store, dialog, shared) = (use_store(), use_node_ref(), use_state(|| None::<Shared<State>>));
    let link = use_task((*shared).clone(), |state, _| {
        state.map(|state| async move {
            let link = session::share(&state).await?;
            let is_copied = page::copy(&link).await.is_ok();
            Ok((link, is_copied))
        })
    });
    let open = setter(&shared).reform({
        let dialog = dialog.clone();
        move |_| {
            _ = dialog.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal());
            Some(store.state.clone())
        }
    });
    let select_all = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! {
        <>
            <button type="button" class="primary" onclick={open}>{"Share"}</button>
            <dialog ref={dialog} aria-labelledby="share-title" onclose={setter(&shared).reform(|_| None)}>
                <h2 id="share-title">{"Share this work"}</h2>
                <p>{"The link holds the input and the settings. Nothing is sent to a server."}</p>
                <div class="anchor">{state_of(&link, "Packing")}</div>
                if let Some((link, is_copied)) = link.current().map(|it| &**it) {
                    <input type="text" readonly=true aria-label="Link" value={link.clone()} onfocus={select_all} />
                    <p class="muted" role="status">
                        if *is_copied { {"Copied. "} }
                        {"It has "}{format::count(link.len(), "character")}
                        {if link.len() > LONG_LINK { ", which is more than some programs pass on." } else { "." }}
                    </p>
                }
                <form method="dialog"><button>{"Close"}</button></form>
            </dialog>
        </>
    }
}
