//! What the passes said about single places.

use llathe_driver::Remark;
use yew::prelude::*;

use super::TraceProps;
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
    let found = use_memo((trace.clone(), *kind, (*query).clone(), *limit), |(trace, kind, query, limit)| {
        trace.remarks(kind, query, *limit)
    });
    let (total, remarks) = &*found;
    let row = |remark: &Remark| {
        let kind = KINDS[1 + remark.kind as usize].0;
        html! {
            <li>
                <span class="place">{remark.line.map(|line| link(&format!("Line {line}"), store.reveal(line, 1)))}</span>
                <div>
                    <p>{&remark.message}</p>
                    <p class="muted">
                        <span class={classes!("remark-dot", kind)} />{" "}{kind}{" · "}<code>{&remark.pass}</code>
                        {" in "}<code>{format::shorten(&names::readable(&remark.function), 80)}</code>
                        if let Some(at) = &remark.location { {format!(" · {}:{}:{}", at.file, at.line, at.column)} }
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
            <div class="scroll" role="group" aria-label="List of remarks" tabindex="0">
                if *total == 0 { {empty("No pass made such a remark.")} }
                <ul class="remarks">{ for remarks.iter().map(row) }</ul>
                if *total > remarks.len() { <p class="empty">{button("Show more", setter(&limit).reform(move |_| more))}</p> }
            </div>
        </>
    }
}
