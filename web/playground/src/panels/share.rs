//! Makes a link, and shows it in a dialog.

use web_sys::{HtmlDialogElement, HtmlInputElement};
use yew::prelude::*;

use crate::bridge::{documents, from_js, page};
use crate::format;
use crate::task::use_task;
use crate::widgets::feedback::state_of;
use crate::widgets::setter;

/// Chat programs and mail often cut a longer link.
const LONG_LINK: usize = 8000;

#[component]
pub fn Share() -> Html {
    let (dialog, is_open) = (use_node_ref(), use_state(|| false));
    let link = use_task(*is_open, |is_open, _| {
        is_open.then_some(async {
            let link: String = from_js(documents::share().await?)?;
            let is_copied = page::copy(&link).await.is_ok();
            Ok((link, is_copied))
        })
    });
    let open = setter(&is_open).reform({
        let dialog = dialog.clone();
        move |_| {
            _ = dialog.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal());
            true
        }
    });
    let select_all = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! {
        <>
            <button type="button" class="primary" onclick={open}>{"Share"}</button>
            <dialog ref={dialog} aria-labelledby="share-title" onclose={setter(&is_open).reform(|_| false)}>
                <h2 id="share-title">{"Share this document"}</h2>
                <p>{"The link holds its name, input and settings. Nothing is sent to a server."}</p>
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
