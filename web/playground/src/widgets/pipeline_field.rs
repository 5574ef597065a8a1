//! A field for pipeline text, which completes the names of passes.

use llathe_driver::catalogue::PassInfo;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::{aria, use_chosen_in_view};
use crate::shared::Shared;

/// The presets, with what each is for.
pub const LEVELS: [(&str, &str); 6] = [
    ("O0", "No optimization"),
    ("O1", "Quick optimization"),
    ("O2", "Fast code"),
    ("O3", "Fast code, even if it is larger"),
    ("Os", "Small code that is still fast"),
    ("Oz", "The smallest code"),
];

const ADAPTORS: [(&str, &str); 4] = [
    ("function(", "Runs passes on one function after another"),
    ("cgscc(", "Runs passes on callees before their callers"),
    ("loop(", "Runs passes on each loop, from the inside out"),
    ("module(", "Runs passes on the whole module"),
];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub id: &'static str,
    pub label: &'static str,
    pub text: String,
    pub passes: Option<Shared<Vec<PassInfo>>>,
    pub is_invalid: bool,
    pub on_change: Callback<String>,
}

/// The completions of a word, with their descriptions. Those that begin with it come first.
fn completions(word: &str, passes: &[PassInfo]) -> Vec<(String, String)> {
    let passes = passes.iter().map(|pass| (pass.name.clone(), pass.description.clone()));
    let levels = LEVELS.iter().map(|(level, use_)| (format!("default<{level}>"), use_.to_string()));
    let adaptors = ADAPTORS.iter().map(|(name, use_)| (name.to_string(), use_.to_string()));
    let (found, others): (Vec<_>, Vec<_>) = passes
        .chain(levels)
        .chain(adaptors)
        .filter(|(name, _)| name.contains(word))
        .partition(|(name, _)| name.starts_with(word));
    // A finished name needs no help.
    if found.iter().any(|(name, _)| name == word) { Vec::new() } else { [found, others].concat() }
}

/// The offset in bytes of the cursor, which the browser counts in UTF-16 units.
fn cursor(field: &HtmlTextAreaElement) -> usize {
    let units: Vec<_> =
        field.value().encode_utf16().take(field.selection_start().ok().flatten().unwrap_or(0) as usize).collect();
    String::from_utf16_lossy(&units).len()
}

fn word_start(before: &str) -> usize {
    before.rfind([',', '(', ')', ' ']).map_or(0, |at| at + 1)
}

#[component]
pub fn PipelineField(&Props { id, label, ref text, ref passes, is_invalid, ref on_change }: &Props) -> Html {
    let field = use_node_ref();
    // While the list is open: the cursor, and the completion that is marked.
    let open = use_state_eq(|| None::<(usize, usize)>);
    let list = use_chosen_in_view(*open);
    let (at, marked) = open.unwrap_or_default();
    let before = text.get(..at).filter(|_| open.is_some());
    let found = before.map(|before| completions(&before[word_start(before)..], passes.as_deref().map_or(&[], |it| it)));
    let found = found.unwrap_or_default();

    let accept = Callback::from({
        let (field, open, on_change) = (field.clone(), open.clone(), on_change.clone());
        move |name: String| {
            let Some(field) = field.cast::<HtmlTextAreaElement>() else { return };
            let value = field.value();
            let (before, after) = value.split_at_checked(cursor(&field)).unwrap_or((&value, ""));
            let head = format!("{}{name}", &before[..word_start(before)]);
            let rest = after.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || it == '-');
            let text = format!("{head}{}{rest}", if name.ends_with('(') && !rest.starts_with('(') { ")" } else { "" });
            let units = head.encode_utf16().count() as u32;
            field.set_value(&text);
            _ = field.set_selection_range(units, units);
            open.set(name.ends_with('(').then_some((head.len(), 0)));
            on_change.emit(text);
        }
    });
    let oninput = {
        let (open, on_change) = (open.clone(), on_change.clone());
        move |event: InputEvent| {
            let field: HtmlTextAreaElement = event.target_unchecked_into();
            let (text, at) = (field.value().replace('\n', " "), cursor(&field));
            open.set((at > 0 && !text.get(..at).is_some_and(|it| it.ends_with(')'))).then_some((at, 0)));
            on_change.emit(text);
        }
    };
    let onkeydown = {
        let (open, accept, count, name) =
            (open.clone(), accept.clone(), found.len(), found.get(marked).map(|it| it.0.clone()));
        move |event: KeyboardEvent| {
            match (event.key().as_str(), &name) {
                (" ", _) if event.ctrl_key() => open.set(Some((cursor(&event.target_unchecked_into()), 0))),
                ("ArrowDown", Some(_)) => open.set(Some((at, (marked + 1) % count))),
                ("ArrowUp", Some(_)) => open.set(Some((at, (marked + count - 1) % count))),
                ("Enter", Some(name)) => accept.emit(name.clone()),
                ("Enter" | "Escape", _) => open.set(None),
                ("ArrowLeft" | "ArrowRight" | "Home" | "End", _) => return open.set(None),
                _ => return,
            }
            event.prevent_default();
        }
    };
    let option = |(index, (name, description)): (usize, &(String, String))| {
        let chosen = name.clone();
        html! {
            <li role="option" id={format!("{id}-{index}")} aria-selected={aria(index == marked)} onclick={accept.reform(move |_| chosen.clone())}>
                <code>{name}</code><span>{description}</span>
            </li>
        }
    };
    let (close, is_open) = (super::setter(&open), !found.is_empty());
    html! {
        <div class="pipeline-field">
            <label for={id}>{label}</label>
            <div class="anchor">
                <textarea ref={field} {id} rows="1" value={text.clone()} spellcheck="false" autocapitalize="off" autocomplete="off"
                    placeholder="No passes" aria-autocomplete="list" aria-invalid={aria(is_invalid)}
                    aria-controls={is_open.then(|| format!("{id}-list"))} aria-activedescendant={is_open.then(|| format!("{id}-{marked}"))}
                    {oninput} {onkeydown} onblur={close.reform(|_| None)} onclick={close.reform(|_| None)} />
                if is_open {
                    // The field keeps the focus when an option is clicked.
                    <ul ref={list} id={format!("{id}-list")} class="completions" role="listbox" aria-label="Completions" tabindex="0"
                        onmousedown={|event: MouseEvent| event.prevent_default()}>
                        { for found.iter().enumerate().map(option) }
                    </ul>
                }
            </div>
        </div>
    }
}
