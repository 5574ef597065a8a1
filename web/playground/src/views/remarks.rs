//! What the passes said about single places.

use llathe_driver::Remark;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use super::TraceProps;
use crate::bridge::lines::{Area, use_lines};
use crate::format;
use crate::state::use_store;
use crate::text::names;
use crate::widgets::controls::{button, choice, link, search_box};
use crate::widgets::feedback::empty;
use crate::widgets::kept::use_kept;
use crate::widgets::setter;

/// After the first, in the order of `RemarkKind`.
const KINDS: [(&str, &str); 4] = [("", "All"), ("passed", "Passed"), ("missed", "Missed"), ("analysis", "Analysis")];
const PAGE: usize = 150;

#[component]
pub fn RemarkList(TraceProps { trace }: &TraceProps) -> Html {
    let (store, limit) = (use_store(), use_state(|| PAGE));
    let (kind, query) = (use_kept::<&'static str>("kind of remark"), use_kept::<String>("search in remarks"));
    // The chosen source line, whose remarks are listed even if they are beyond the limit.
    let (list, place) = (use_node_ref(), use_state_eq(String::new));
    let wanted = (trace.clone(), *kind, (*query).clone(), *limit, (*place).clone());
    let found = use_memo(wanted, |(trace, kind, query, limit, place)| trace.remarks(kind, query, *limit, place));
    let include = Closure::<dyn Fn(String)>::new(move |it| place.set(it));
    use_lines(&list, Some(Area("remarks", vec![include.into_js_value()])));
    let (total, remarks) = &*found;
    let row = |(index, remark): (usize, &Remark)| {
        let kind = KINDS[1 + remark.kind as usize].0;
        let place = remark.location.as_ref().map(|at| format!("{}:{}:{}", at.file, at.line, at.column));
        html! {
            <li data-row={index.to_string()} data-place={place.clone()} data-input={remark.line.map(|it| it.to_string())}>
                <span class="place">{remark.line.map(|line| link(&format!("Line {line}"), store.reveal(line, 1)))}</span>
                <div>
                    <p>{&remark.message}</p>
                    <p class="muted">
                        <span class={classes!("remark-dot", kind)} />{" "}{kind}{" · "}<code>{&remark.pass}</code>
                        {" in "}<code>{format::shorten(&names::readable(&remark.function), 80)}</code>
                        if let Some(place) = &place { {" · "}{link(place, Callback::noop())} }
                    </p>
                </div>
            </li>
        }
    };
    let more = *limit + PAGE;
    html! {
        <>
            <div class="toolbar">
                {choice("Kind of remark", &KINDS, *kind, setter(&kind))}
                {search_box("Search remarks", &query, setter(&query))}
                <span class="muted" role="status">{format::count(*total, "remark")}</span>
            </div>
            <div ref={list} class="scroll" role="group" aria-label="List of remarks" tabindex="0">
                if *total == 0 { {empty("No pass made such a remark.")} }
                <ul class="remarks">{ for remarks.iter().enumerate().map(row) }</ul>
                if *total > remarks.len() { <p class="empty">{button("Show more", setter(&limit).reform(move |_| more))}</p> }
            </div>
        </>
    }
}
