//! The list of documents, in which they are opened, named, duplicated, deleted and restored.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::bridge::documents::{self, Row};
use crate::bridge::{from_js, page};
use crate::session;
use crate::shared::Shared;
use crate::state::use_store;
use crate::task::use_task;
use crate::widgets::controls::{Icon, button, icon_button, single};
use crate::widgets::feedback::state_of;
use crate::widgets::setter;

const ID: &str = "documents";

/// Does something to a document.
fn request(row: &Row, action: fn(&str)) -> Callback<MouseEvent> {
    let id = row.id.clone();
    single(Callback::from(move |_| action(&id)))
}

/// The same, from a button that is about to go and would take the focus with it.
fn last_request(row: &Row, action: fn(&str)) -> Callback<MouseEvent> {
    request(row, action).reform(|event| {
        page::focus(ID);
        event
    })
}

#[component]
pub fn Documents() -> Html {
    let store = use_store();
    let list = use_task((store.status.clone(), store.settings().pipeline.clone()), |_, _| {
        Some(async { from_js::<Vec<Row>>(documents::list().await?) })
    });
    let (renamed, focus) = (use_state(|| None::<String>), use_state(|| None::<Shared<String>>));
    use_effect_with((*focus).clone(), |id| id.iter().for_each(|id| page::focus(id)));

    let kept = |row: &Row| {
        let (name, id) = (&row.name, format!("document-{}", row.id));
        if renamed.as_ref() == Some(&row.id) {
            let (document, focus) = (row.id.clone(), setter(&focus));
            let on_end = setter(&renamed).reform(move |(name, is_by_key): (Option<String>, bool)| {
                name.iter().for_each(|name| documents::rename(&document, name));
                focus.emit(is_by_key.then(|| id.clone().into()));
                None
            });
            return html! { <li key={row.id.as_str()}><NameField name={name.clone()} {on_end} /></li> };
        }
        let rename = setter(&renamed).reform({
            let id = row.id.clone();
            move |_| Some(id.clone())
        });
        html! {
            <li key={row.id.as_str()} class={row.is_shown.then_some("shown")}>
                <button type="button" {id} class="name" title={name.clone()} aria-current={row.is_shown.then_some("true")}
                    onclick={request(row, documents::open)}>{name}</button>
                <div class="actions">
                    {icon_button(Icon::Pencil, &format!("Rename {name}"), Some(rename))}
                    {icon_button(Icon::Copy, &format!("Duplicate {name}"), Some(request(row, documents::duplicate)))}
                    {icon_button(Icon::Bin, &format!("Delete {name}"), Some(last_request(row, documents::remove)))}
                </div>
                {details(row)}
            </li>
        }
    };
    let deleted = |row: &Row| {
        html! {
            <li key={row.id.as_str()}>
                <span class="name" title={row.name.clone()}>{&row.name}</span>
                <div class="actions">
                    {icon_button(Icon::Undo, &format!("Restore {}", row.name), Some(last_request(row, documents::restore)))}
                </div>
                {details(row)}
            </li>
        }
    };
    let rows = |is_deleted| list.value.iter().flat_map(|it| it.iter()).filter(move |row| row.is_deleted == is_deleted);
    let erase = Callback::from(|_| {
        page::focus(ID);
        documents::erase_deleted();
    });
    html! {
        <aside id={ID} class="documents" aria-label="Documents" tabindex="-1" aria-busy={list.is_busy.then_some("true")}>
            <div class="toolbar">
                <h2 class="grow">{"Documents"}</h2>
                {button("New", Callback::from(move |_| session::open_empty(&store)))}
            </div>
            {state_of(&list, "Listing")}
            <div class="scroll">
                <ul aria-label="Your documents">{ for rows(false).map(kept) }</ul>
                if rows(true).next().is_some() {
                    <div class="toolbar"><h2 class="grow">{"Deleted"}</h2>{button("Erase all", erase)}</div>
                    <ul aria-label="Deleted documents">{ for rows(true).map(deleted) }</ul>
                }
            </div>
            <p class="caption">{"Documents are kept in this browser only, and deleted ones for 30 days."}</p>
        </aside>
    }
}

fn details(row: &Row) -> Html {
    html! {
        <p>
            <code>{if row.pipeline.trim().is_empty() { "no passes" } else { row.pipeline.as_str() }}</code>
            if row.is_unsaved {
                <strong class="less">{"Not saved"}</strong>
            } else {
                <span>{if row.is_elsewhere { "Open in another tab" } else { row.time.as_str() }}</span>
            }
        </p>
    }
}

#[derive(PartialEq, Properties)]
struct NameProps {
    name: String,
    /// Is given the new name, if there is one, and whether a key ended the typing.
    on_end: Callback<(Option<String>, bool)>,
}

#[component]
fn NameField(NameProps { name, on_end }: &NameProps) -> Html {
    let (node, has_ended) = (use_node_ref(), use_mut_ref(|| false));
    use_effect_with((), {
        let (node, name) = (node.clone(), name.clone());
        move |()| {
            if let Some(field) = node.cast::<HtmlInputElement>() {
                field.set_value(&name);
                _ = field.focus();
                field.select();
            }
        }
    });
    let end = Callback::from({
        let (node, name, on_end) = (node.clone(), name.clone(), on_end.clone());
        move |(is_kept, is_by_key): (bool, bool)| {
            // Removing the field blurs it.
            if !has_ended.replace(true) {
                let typed = node.cast::<HtmlInputElement>().map(|field| field.value());
                on_end.emit((typed.filter(|it| is_kept && *it != name && !it.trim().is_empty()), is_by_key));
            }
        }
    });
    let onblur = end.reform(|_: FocusEvent| (true, false));
    let onkeydown = move |event: KeyboardEvent| {
        if matches!(event.key().as_str(), "Enter" | "Escape") && !event.is_composing() {
            event.prevent_default();
            end.emit((event.key() == "Enter", true));
        }
    };
    html! { <input ref={node} type="text" aria-label="Name" maxlength="100" spellcheck="false" {onblur} {onkeydown} /> }
}
