//! The table of the changes that a pipeline made, each with its verdict.

use llathe_driver::{CheckedChange, Verdict};
use yew::prelude::*;

use super::verdicts::{self, Findings, Kind};
use crate::format;
use crate::shared::Shared;
use crate::state::use_store;
use crate::text::names;
use crate::widgets::controls::{button, link, search_box, select};
use crate::widgets::setter;

const PAGE: usize = 100;

/// What is chosen of the changes. It outlasts the table, which goes while a new input is checked or another tab is open.
#[derive(Clone, Default, PartialEq)]
pub struct Filter {
    kind: Option<Kind>,
    query: String,
    more_pages: usize,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub findings: Shared<Findings>,
    pub is_proving: bool,
    pub filter: UseStateHandle<Filter>,
}

/// All that a search looks at, in lower case.
fn searched_text(change: &CheckedChange) -> String {
    let reason = match &change.verdict {
        Verdict::Tested { reason } | Verdict::Skipped { reason } => reason,
        _ => "",
    };
    let pass = change.pass.as_deref().unwrap_or_default();
    format!("{pass} {} {} {reason}", change.function, names::readable(&change.function)).to_lowercase()
}

#[component]
pub fn Changes(Props { findings, is_proving, filter }: &Props) -> Html {
    let store = use_store();
    let texts = use_memo(findings.clone(), |findings| Vec::from_iter(findings.changes.iter().map(searched_text)));
    let (kinds, labels): (Vec<_>, Vec<_>) = std::iter::once((None, "All verdicts".to_owned()))
        .chain(findings.total.kinds().map(|(kind, label)| (Some(kind), label)))
        .unzip();
    let chosen = kinds.iter().position(|kind| *kind == filter.kind).unwrap_or(0);
    let (kind, query) = (kinds[chosen], filter.query.to_lowercase());
    let is_chosen = |(change, text): &(&CheckedChange, &String)| {
        kind.is_none_or(|kind| kind == Kind::of(&change.verdict))
            && query.split_whitespace().all(|word| text.contains(word))
    };
    let found: Vec<_> = findings.changes.iter().zip(texts.iter()).filter(is_chosen).map(|it| it.0).collect();
    let limit = PAGE * (1 + filter.more_pages);

    let row = |change: &&CheckedChange| {
        let (step, function) = (change.step?, Some(change.function.clone()).filter(|name| !name.is_empty()));
        let name = function.as_ref().map(|name| html! { <code>{format::shorten(&names::readable(name), 80)}</code> });
        Some(html! {
            <tr>
                <td class="number">{step}</td>
                <td>{link(change.pass.as_ref()?, store.visit(step as i32, function))}</td>
                <td>{name.unwrap_or_else(|| "the module".into())}</td>
                <td>{verdicts::verdict(change, *is_proving)}</td>
            </tr>
        })
    };
    let (on_kind, on_query, on_more) = {
        let (query, old) = (filter.query.clone(), (**filter).clone());
        (
            setter(filter).reform(move |at: usize| Filter { kind: kinds[at], query: query.clone(), more_pages: 0 }),
            setter(filter).reform(move |query| Filter { kind, query, more_pages: 0 }),
            setter(filter).reform(move |_| Filter { more_pages: old.more_pages + 1, ..old.clone() }),
        )
    };
    html! {
        <>
            <div class="toolbar">
                {select("Verdict", labels, chosen, on_kind)}
                {search_box("Search changes", &filter.query, on_query)}
                <span class="muted" role="status">{format::count(found.len(), "change")}</span>
            </div>
            <table class="changes" aria-label="Changes" hidden={found.is_empty()}>
                <thead><tr><th class="number">{"Step"}</th><th>{"Pass"}</th><th>{"Function"}</th><th>{"Verdict"}</th></tr></thead>
                <tbody>{ for found.iter().take(limit).filter_map(row) }</tbody>
            </table>
            if found.len() > limit { <p>{button("Show more", on_more)}</p> }
        </>
    }
}
