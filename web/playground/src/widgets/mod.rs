//! Components that know nothing of the state.

pub mod canvas;
pub mod code;
pub mod controls;
pub mod diff;
pub mod drawing;
pub mod feedback;
pub mod kept;
pub mod later;
pub mod pipeline_field;
pub mod recipe;
pub mod tabs;

use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::bridge::page;
use crate::bridge::text::Text;
use crate::shared::Shared;
use crate::task::{Task, use_task};

/// The inner width and height of an element, which are 0 until it is shown.
#[hook]
pub fn use_size(node: &NodeRef) -> (f64, f64) {
    let size = use_state_eq(|| (0.0, 0.0));
    let setter = size.setter();
    use_effect_with(node.clone(), |node| {
        let listener = Closure::<dyn Fn(f64, f64)>::new(move |width, height| setter.set((width, height)));
        let stop = node.cast().map(|element| page::watch_size(&element, listener.into_js_value()));
        move || drop(stop.map(|stop| stop.call0(&JsValue::NULL)))
    });
    *size
}

/// Gives `on_key` the keys that are pressed anywhere on the page but in a field.
#[hook]
pub fn use_shortcuts(on_key: Callback<KeyboardEvent>) {
    let latest = use_mut_ref(Callback::noop);
    latest.replace(on_key);
    use_effect_with((), |()| {
        let listener = Closure::<dyn Fn(KeyboardEvent)>::new(move |event| {
            let on_key = latest.borrow().clone();
            on_key.emit(event);
        });
        let stop = page::watch_keys(listener.into_js_value());
        move || drop(stop.call0(&JsValue::NULL))
    });
}

/// Keeps the chosen item of a list in view.
#[hook]
pub fn use_chosen_in_view<T: PartialEq + 'static>(chosen: T) -> NodeRef {
    let list = use_node_ref();
    let node = list.clone();
    use_effect_with(chosen, move |_| node.cast().iter().for_each(page::show_chosen));
    list
}

/// A callback that copies `text`, and how that went. Another text takes the confirmation away.
#[hook]
pub fn use_copy(text: Shared<Text>) -> (Callback<MouseEvent>, Task<()>) {
    // Each click is a new value.
    let asked = use_state(|| None::<Shared<Shared<Text>>>);
    let copied = use_task((*asked).clone().filter(|asked| **asked == text), |text, _| {
        text.map(|text| async move { Ok(page::copy(&text).await.map(drop)?) })
    });
    (setter(&asked).reform(move |_| Some(text.clone().into())), copied)
}

/// A callback that sets a component's own state.
pub fn setter<T: 'static>(state: &UseStateHandle<T>) -> Callback<T> {
    let setter = state.setter();
    Callback::from(move |value| setter.set(value))
}

/// The value of an ARIA state.
pub fn aria(is_on: bool) -> &'static str {
    if is_on { "true" } else { "false" }
}
