//! Reduce: the button beside a fault, and the banner that follows the work.

use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::bridge::{reduce, to_js};
use crate::state::Store;

/// For a fault of `pass`, in `function` if it is a wrong change. With no pass, for `@tgt` against `@src`.
pub fn button(store: &Store, pass: Option<&str>, function: Option<&str>) -> Html {
    let (store, pass, function) = (store.clone(), pass.map(String::from), function.map(String::from));
    let onclick = move |_| {
        let options = if pass.is_some() { to_js(&store.job().options) } else { JsValue::UNDEFINED };
        reduce::start(options, pass.clone(), function.clone());
    };
    let title = "Make a new document with as little of the input as still shows this";
    html! { <button type="button" {title} {onclick}>{"Reduce"}</button> }
}

#[component]
pub fn Reduction() -> Html {
    let (refresh, stop, is_running) = (use_force_update(), use_node_ref(), reduce::is_running());
    use_effect_with((), move |()| {
        reduce::watch(Closure::<dyn Fn()>::new(move || refresh.force_update()).into_js_value())
    });
    // On a phone that also brings the banner into view.
    use_effect_with((is_running, stop.clone()), |(is_running, stop)| {
        stop.cast::<HtmlElement>().filter(|_| *is_running).inspect(|button| _ = button.focus());
    });
    html! {
        if let Some(text) = reduce::text() {
            <div class={classes!("banner", "reduction", (!is_running).then_some("warning"))}>
                // The figures change too often to be read out.
                if is_running {
                    <p role="progressbar" aria-label="Reducing" aria-valuetext={text.clone()}>{text}</p>
                } else {
                    <p role="alert">{text}</p>
                }
                <button type="button" ref={stop} onclick={|_| reduce::stop()}>
                    {if is_running { "Stop and keep the best" } else { "Dismiss" }}
                </button>
            </div>
        }
    }
}
