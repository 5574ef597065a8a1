//! Labelled controls.

use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::aria;
use crate::shared::Shared;

pub fn button(label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" {onclick}>{label}</button> }
}

/// A button that is disabled while it has nothing to do.
pub fn button_if(label: &str, onclick: Option<Callback<MouseEvent>>) -> Html {
    html! { <button type="button" disabled={onclick.is_none()} {onclick}>{label}</button> }
}

/// A button that looks like a link.
pub fn link(label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" class="link" {onclick}>{label}</button> }
}

/// Ignores the second click of a double click, which may land on a button that has moved up meanwhile.
pub fn single(onclick: Callback<MouseEvent>) -> Callback<MouseEvent> {
    Callback::from(move |event: MouseEvent| {
        if event.detail() < 2 {
            onclick.emit(event);
        }
    })
}

#[derive(Clone, Copy)]
pub enum Icon {
    Up,
    Down,
    Plus,
    Minus,
    Cross,
    Search,
    Fit,
    Sidebar,
    Undo,
    Redo,
    Copy,
    Tick,
    Save,
    Pencil,
    Bin,
}

/// A disabled one keeps the focus, which a keyboard's user would otherwise lose at the end of a list.
pub fn icon_button(icon: Icon, label: &str, onclick: Option<Callback<MouseEvent>>) -> Html {
    let path = match icon {
        Icon::Up => "M4 10l4-4 4 4",
        Icon::Down => "M4 6l4 4 4-4",
        Icon::Plus => "M3 8h10M8 3v10",
        Icon::Minus => "M3 8h10",
        Icon::Cross => "M4 4l8 8M12 4l-8 8",
        Icon::Search => "M10 10l4 4M11.5 6.8a4.7 4.7 0 1 1-9.4 0 4.7 4.7 0 0 1 9.4 0",
        Icon::Fit => "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
        Icon::Sidebar => "M2 3h12v10H2zM6.5 3v10",
        Icon::Undo => "M5.5 3l-3 3 3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
        Icon::Redo => "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3",
        Icon::Copy => "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
        Icon::Tick => "M3 8.5l3.5 3.5L13 4.5",
        Icon::Save => "M8 2.5V10M5 7l3 3 3-3M3 13.5h10",
        Icon::Pencil => "M2.5 13.5l.7-3.2L11 2.5 13.5 5l-7.8 7.8z",
        Icon::Bin => "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.5 9h7l.5-9",
    };
    let (label, is_disabled) = (AttrValue::from(label.to_owned()), onclick.is_none());
    html! {
        <button type="button" class="icon" aria-label={&label} title={&label} aria-disabled={is_disabled.then_some("true")} {onclick}>
            <svg viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg>
        </button>
    }
}

pub fn checkbox(label: &str, checked: bool, on_change: Callback<bool>) -> Html {
    let onchange = on_change.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked());
    html! { <label class="checkbox"><input type="checkbox" {checked} {onchange} /><span>{label}</span></label> }
}

/// For an input or a text area.
pub fn on_text(on_change: Callback<String>) -> Callback<InputEvent> {
    on_change.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value())
}

pub fn search_box(label: &'static str, value: &str, on_change: Callback<String>) -> Html {
    html! { <input type="search" aria-label={label} placeholder={label} value={value.to_owned()} oninput={on_text(on_change)} /> }
}

/// A row of buttons of which one is pressed.
pub fn choice<T: Copy + PartialEq + 'static>(
    label: &'static str,
    options: &[(T, &'static str)],
    chosen: T,
    on_choose: Callback<T>,
) -> Html {
    let option = |&(value, name): &(T, &'static str)| {
        html! { <button type="button" aria-pressed={aria(value == chosen)} onclick={on_choose.reform(move |_| value)}>{name}</button> }
    };
    html! { <div class="choice" role="group" aria-label={label}>{ for options.iter().map(option) }</div> }
}

#[derive(PartialEq, Properties)]
pub struct SelectProps {
    pub label: AttrValue,
    pub options: Shared<Vec<String>>,
    pub chosen: usize,
    pub on_choose: Callback<usize>,
}

#[component]
pub fn Select(props: &SelectProps) -> Html {
    let node = use_node_ref();
    // Attributes stop deciding what a menu shows once it has been used.
    use_effect({
        let (node, chosen) = (node.clone(), props.chosen as i32);
        move || node.cast::<HtmlSelectElement>().iter().for_each(|select| select.set_selected_index(chosen))
    });
    let chosen = |event: Event| event.target_unchecked_into::<HtmlSelectElement>().selected_index().max(0) as usize;
    html! {
        <select ref={node} aria-label={&props.label} onchange={props.on_choose.reform(chosen)}>
            <Options names={props.options.clone()} />
        </select>
    }
}

#[derive(PartialEq, Properties)]
struct OptionsProps {
    names: Shared<Vec<String>>,
}

/// Apart from its menu, so that thousands of options are not rendered again at each step.
#[component]
fn Options(props: &OptionsProps) -> Html {
    props.names.iter().map(|name| html! { <option>{name}</option> }).collect()
}

pub fn select(
    label: &'static str,
    options: impl IntoIterator<Item = impl ToString>,
    chosen: usize,
    on_choose: Callback<usize>,
) -> Html {
    let options: Vec<_> = options.into_iter().map(|option| option.to_string()).collect();
    html! { <Select {label} options={Shared::from(options)} {chosen} {on_choose} /> }
}
