//! The top of the page: documents, examples, files, sharing and the theme.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::share::Share;
use crate::bridge::page;
use crate::session;
use crate::state::use_store;
use crate::widgets::aria;
use crate::widgets::controls::{button, select};

const THEMES: [(&str, &str); 3] = [("system", "System theme"), ("light", "Light"), ("dark", "Dark")];

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Whether the list of documents is shown.
    pub is_listing: bool,
    pub on_list: Callback<bool>,
}

#[component]
pub fn Header(&Props { is_listing, ref on_list }: &Props) -> Html {
    let (store, picker, refresh) = (use_store(), use_node_ref(), use_force_update());
    let examples = page::examples();
    let titles = ["Examples…"].into_iter().chain(examples.iter().map(|it| it.title.as_str()));
    // An edited example is not marked, so that it can be chosen afresh.
    let is_shown =
        |it: &page::Example| Some(&it.file) == store.settings().example.as_ref() && it.ir == **store.work.input;
    let chosen = examples.iter().position(is_shown).map_or(0, |at| at + 1);
    let open_example = Callback::from({
        let store = store.clone();
        move |at: usize| at.checked_sub(1).into_iter().for_each(|at| session::open_example(&store, &examples[at]))
    });
    let name = store.status.name.clone();
    let browse = Callback::from({
        let picker = picker.clone();
        move |_| picker.cast::<HtmlInputElement>().iter().for_each(|picker| picker.click())
    });
    let open_file = move |event: Event| {
        let picker: HtmlInputElement = event.target_unchecked_into();
        picker.files().iter().for_each(|files| session::open_files(&store, files));
        // Or the same file could not be opened twice in a row.
        picker.set_value("");
    };
    let theme = THEMES.iter().position(|it| it.0 == page::theme()).unwrap_or(0);
    let set_theme = Callback::from(move |at: usize| {
        page::set_theme(THEMES[at].0);
        refresh.force_update();
    });
    html! {
        <header>
            <h1>{"llathe"}<span>{" playground"}</span></h1>
            <button type="button" aria-expanded={aria(is_listing)} onclick={on_list.reform(move |_| !is_listing)}>{"Documents"}</button>
            <h2 class="name" title={name.clone()}>{&name}</h2>
            <div class="examples">{select("Example", titles, chosen, open_example)}</div>
            <div class="open">{button("Open…", browse)}</div>
            <input ref={picker} type="file" accept=".ll,.bc,text/plain" multiple=true hidden=true onchange={open_file} />
            <Share />
            <div class="theme">{select("Theme", THEMES.map(|it| it.1), theme, set_theme)}</div>
        </header>
    }
}
