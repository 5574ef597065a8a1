//! A row of tabs, as WAI-ARIA describes it.

use yew::prelude::*;

use super::{aria, use_chosen_in_view};
use crate::bridge::page;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The id of the panel. Those of the tabs begin with it.
    pub id: &'static str,
    pub label: &'static str,
    pub tabs: Vec<Html>,
    pub chosen: usize,
    pub on_choose: Callback<usize>,
}

pub fn tab_id(id: &str, index: usize) -> String {
    format!("{id}-tab-{index}")
}

#[component]
pub fn Tabs(&Props { id, label, ref tabs, chosen, ref on_choose }: &Props) -> Html {
    let (list, count) = (use_chosen_in_view(chosen), tabs.len());
    let onkeydown = on_choose.filter_reform(move |event: KeyboardEvent| {
        let next = match event.key().as_str() {
            "ArrowLeft" => (chosen + count - 1) % count,
            "ArrowRight" => (chosen + 1) % count,
            "Home" => 0,
            "End" => count - 1,
            _ => return None,
        };
        event.prevent_default();
        page::focus(&tab_id(id, next));
        Some(next)
    });
    let tab = |(index, name): (usize, &Html)| {
        html! {
            <button type="button" role="tab" id={tab_id(id, index)} aria-controls={id} aria-selected={aria(index == chosen)}
                tabindex={if index == chosen { "0" } else { "-1" }} onclick={on_choose.reform(move |_| index)}>
                {name.clone()}
            </button>
        }
    };
    html! {
        <div ref={list} class="tabs" role="tablist" aria-label={label} onkeydown={move |event| _ = onkeydown.emit(event)}>
            { for tabs.iter().enumerate().map(tab) }
        </div>
    }
}
