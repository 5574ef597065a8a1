//! What the documents have to say.

use yew::prelude::*;

use crate::bridge::documents;
use crate::session;
use crate::state::use_store;
use crate::text::source::Source;
use crate::widgets::controls::button;
use crate::widgets::recipe::Recipe;

#[component]
pub fn Notices() -> Html {
    let store = use_store();
    html! {
        <>
            if let Some(notice) = &store.status.notice {
                <div class={classes!("banner", notice.is_error.then_some("bad"))} role={if notice.is_error { "alert" } else { "status" }}>
                    <p>{&notice.text}</p>
                    if let Some(offer) = &notice.offer { {button(&offer.label, Callback::from(|_| documents::accept_offer()))} }
                    {button("Dismiss", Callback::from(|_| documents::dismiss()))}
                    if let Some(file) = &notice.source { <Recipe source={Source::of_file(file)} file={file.clone()} /> }
                </div>
            }
            if let Some(reason) = &store.status.unsaved {
                <div class="banner warning" role="status">
                    <p>
                        <strong>{"Your work is not being saved: "}{reason}{"."}</strong>
                        {" It stays while this tab is open, and saving is tried again. To be safe, save the input or share a link."}
                    </p>
                    {button("Save the input", session::save_input(&store))}
                </div>
            }
        </>
    }
}
