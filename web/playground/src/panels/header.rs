//! The top of the page: examples, files, sharing and the theme.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::share::Share;
use crate::bridge::page;
use crate::session;
use crate::state::use_store;
use crate::widgets::controls::{button, select};

const THEMES: [(&str, &str); 3] = [("system", "System theme"), ("light", "Light"), ("dark", "Dark")];

#[component]
pub fn Header() -> Html {
    let (store, picker, refresh) = (use_store(), use_node_ref(), use_force_update());
    let examples = page::examples();
    let titles = ["Examples…"].into_iter().chain(examples.iter().map(|it| it.title.as_str()));
    let chosen =
        examples.iter().position(|it| Some(&it.file) == store.settings().example.as_ref()).map_or(0, |at| at + 1);
    let open_example = store.on(|state, at: usize| {
        at.checked_sub(1).into_iter().for_each(|at| session::open_example(state, &examples[at]))
    });
    let browse = Callback::from({
        let picker = picker.clone();
        move |_| picker.cast::<HtmlInputElement>().iter().for_each(|picker| picker.click())
    });
    let open_file = move |event: Event| {
        let picker: HtmlInputElement = event.target_unchecked_into();
        picker.files().and_then(|files| files.get(0)).into_iter().for_each(|file| session::open_file(&store, file));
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
            <div class="examples">{select("Example", titles, chosen, open_example)}</div>
            {button("Open…", browse)}
            <input ref={picker} type="file" accept=".ll,text/plain" hidden=true onchange={open_file} />
            <Share />
            <div class="theme">{select("Theme", THEMES.map(|it| it.1), theme, set_theme)}</div>
        </header>
    }
}
