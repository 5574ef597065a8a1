//! A field for pipeline text, which completes the names of passes.

use llathe_driver::catalogue::PassInfo;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::feedback::prose;
use super::{aria, use_chosen_in_view};
use crate::pipeline::{self, LEVELS};
use crate::shared::Shared;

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

/// All that can be completed, with the descriptions.
fn names(passes: &[PassInfo]) -> impl Iterator<Item = (String, &str)> {
    let passes = passes.iter().map(|pass| (pass.name.clone(), pass.description.as_str()));
    let levels = LEVELS.into_iter().map(|(level, use_)| (format!("default<{level}>"), use_));
    passes.chain(levels).chain(ADAPTORS.into_iter().map(|(name, use_)| (name.to_owned(), use_)))
}

/// The completions of a word. Those that begin with it come first.
fn completions<'a>(word: &str, passes: &'a [PassInfo]) -> Vec<(String, &'a str)> {
    let (found, others): (Vec<_>, Vec<_>) =
        names(passes).filter(|(name, _)| name.contains(word)).partition(|(name, _)| name.starts_with(word));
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
    let start = before.rfind([',', '(', ')', ' ', '\'', '"']).map_or(0, |at| at + 1);
    before.len() - pipeline::after_option(&before[start..]).unwrap_or(&before[start..]).len()
}

/// The texts before and after the cursor, once `name` has taken the place of the word there.
fn complete(before: &str, after: &str, name: &str, passes: &[PassInfo]) -> (String, String) {
    fn stem(name: &str) -> &str {
        &name[..name.find(|it: char| !it.is_ascii_alphanumeric() && it != '-').unwrap_or(name.len())]
    }
    let ((head, word), tail) = (before.split_at(word_start(before)), stem(after));
    let (whole, is_known) = (format!("{word}{tail}"), |it: &str| names(passes).any(|(name, _)| stem(&name) == it));
    // The letters after the cursor are the rest of this word, or else the next pass, which has to stay.
    let is_same_word =
        word.contains('<') || (!word.is_empty() && (whole == stem(name) || (is_known(&whole) && !is_known(tail))));
    let mut rest = if is_same_word { &after[tail.len()..] } else { after };
    if name.ends_with('>') && (word.contains('<') || rest.starts_with('<')) {
        rest = rest.find(['>', ',', ')']).and_then(|at| rest[at..].strip_prefix('>')).unwrap_or(rest);
    }
    let comma = if stem(rest).is_empty() { "" } else { "," };
    let rest = match rest.strip_prefix('(') {
        Some(inside) if name.ends_with('(') => inside.into(),
        _ => format!("{}{comma}{rest}", if name.ends_with('(') { ")" } else { "" }),
    };
    (format!("{head}{name}"), rest)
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
        let (field, open, on_change, passes) = (field.clone(), open.clone(), on_change.clone(), passes.clone());
        move |name: String| {
            let Some(field) = field.cast::<HtmlTextAreaElement>() else { return };
            let value = field.value();
            let (before, after) = value.split_at_checked(cursor(&field)).unwrap_or((&value, ""));
            let (head, rest) = complete(before, after, &name, passes.as_deref().map_or(&[], |it| it));
            let text = format!("{head}{rest}");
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
                ("Tab", Some(name)) if !event.shift_key() => accept.emit(name.clone()),
                ("Enter" | "Escape", _) => open.set(None),
                ("ArrowLeft" | "ArrowRight" | "Home" | "End", _) => return open.set(None),
                _ => return,
            }
            event.prevent_default();
        }
    };
    let option = |(index, (name, description)): (usize, &(String, &str))| {
        let chosen = name.clone();
        html! {
            <li role="option" id={format!("{id}-{index}")} aria-selected={aria(index == marked)} onclick={accept.reform(move |_| chosen.clone())}>
                <code>{name}</code><span>{prose(description)}</span>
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
