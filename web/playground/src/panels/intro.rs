//! What llathe is, where its manual is, and how to get IR for it.

use yew::prelude::*;

use crate::text::source::Source;
use crate::widgets::recipe::Recipe;
use crate::widgets::{aria, setter};

#[component]
pub fn Intro() -> Html {
    let shown = use_state(|| None);
    let offer = |source: Source| {
        let is_shown = *shown == Some(source);
        let onclick = setter(&shown).reform(move |_| (!is_shown).then_some(source));
        html! { <button type="button" class="link" aria-expanded={aria(is_shown)} {onclick}>{source.name()}</button> }
    };
    html! {
        <section class="intro" aria-label="About llathe">
            <p>
                {"llathe optimizes LLVM IR and compiles it to WebAssembly, here in your browser, and shows what each pass did. "}
                <a href="manual/index.html" target="_blank">{"Manual"}</a>
            </p>
            <div class="sources" role="group" aria-label="Get IR from">{"Get IR from"}{ for Source::ALL.map(offer) }</div>
            if let Some(source) = *shown { <Recipe {source} /> }
        </section>
    }
}
