//! Highlighted text: a whole editor, or one line.

use std::ops::Range;

use wasm_bindgen::prelude::*;
use yew::prelude::*;

use super::controls::{Icon, icon_button};
use crate::bridge::Failure;
use crate::bridge::compiler::Trace;
use crate::bridge::documents::Document;
use crate::bridge::editor::Editor;
use crate::bridge::lines::{Area, use_lines};
use crate::bridge::text::{self, Characters, Text};
use crate::shared::Shared;
use crate::state::TextPosition;
use crate::text::excerpt::Excerpt;
use crate::text::lexer::{self, Language, Token};

/// `label`, `language`, `document` and `on_change` are read once.
#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: &'static str,
    pub language: Language,
    /// What is shown, only to be read.
    #[prop_or_default]
    pub text: Option<Shared<Text>>,
    /// Or else whose input is edited, with its undo history.
    #[prop_or_default]
    pub document: Option<Shared<Document>>,
    #[prop_or_default]
    pub on_change: Callback<Shared<Text>>,
    #[prop_or_default]
    pub failure: Option<Shared<Failure>>,
    #[prop_or_default]
    pub remarks: Option<Shared<Trace>>,
    #[prop_or_default]
    pub reveal: Option<Shared<TextPosition>>,
    #[prop_or_default]
    pub lines: Option<Area>,
}

#[component]
pub fn Code(props: &Props) -> Html {
    let (parent, editor) = (use_node_ref(), use_mut_ref(|| None::<Editor>));
    let with_editor = {
        let editor = editor.clone();
        move |action: &dyn Fn(&Editor)| editor.borrow().iter().for_each(action)
    };
    use_effect_with((), {
        let (parent, document, on_change) = (parent.clone(), props.document.clone(), props.on_change.clone());
        let (label, language) = (props.label, props.language);
        move |()| {
            let tokenize =
                Closure::<dyn Fn(String) -> Vec<u32>>::new(move |line: String| lexer::spans(&line, language));
            let on_change = Closure::<dyn Fn(Characters)>::new(move |given| on_change.emit(text::share(given)));
            let input = document.as_deref().map_or(JsValue::UNDEFINED, JsValue::from);
            let create =
                |parent| Editor::new(&parent, label, tokenize.into_js_value(), &input, on_change.into_js_value());
            editor.replace(parent.cast().map(create));
            move || editor.take().iter().for_each(Editor::destroy)
        }
    });
    let with = with_editor.clone();
    use_effect_with(props.text.clone(), move |text| {
        text.iter().for_each(|text| with(&|editor| editor.set_text(text.js())));
    });
    let with = with_editor.clone();
    use_effect_with(props.failure.clone(), move |failure| {
        let Failure { line, column, message, .. } = failure.as_deref().cloned().unwrap_or_default();
        with(&|editor| editor.set_error(line.unwrap_or(0), column.unwrap_or(1), &message));
    });
    let with = with_editor.clone();
    use_effect_with(props.remarks.clone(), move |trace| {
        with(&|editor| editor.set_remarks(trace.as_ref().map_or(&JsValue::UNDEFINED, |trace| trace.js())));
    });
    let with = with_editor.clone();
    use_effect_with(props.reveal.clone(), move |place| {
        place.iter().for_each(|place| with(&|editor| editor.reveal(place.line, place.column)));
    });
    use_lines(&parent, props.lines.clone());
    html! {
        <div class="code">
            <div ref={parent} class="editor" />
            {icon_button(Icon::Search, "Search this text", Some(Callback::from(move |_| with_editor(&Editor::open_search))))}
        </div>
    }
}

/// A line of IR, with an ellipsis wherever the excerpt leaves something out.
pub fn line(text: &str, Excerpt { parts, marked }: &Excerpt) -> Html {
    let is_shown = |token: &Token<'_>| parts.iter().any(|it| token.start < it.end && token.range().end > it.start);
    let end = parts.last().map_or(0, |part| part.end);
    let tokens: Vec<_> = lexer::tokens(&text[..end], Language::Ir).filter(is_shown).collect();
    // A span begins with the space before its token.
    let coloured = |Range { mut start, end }: Range<usize>| {
        let mut spans = Vec::new();
        for token in tokens.iter().filter(|token| token.start < end) {
            let stop = token.range().end.min(end);
            if start < stop {
                spans.push(html! { <span class={token.kind.class()}>{&text[start..stop]}</span> });
                start = stop;
            }
        }
        html! { <>{ for spans }{&text[start..end]}</> }
    };
    let part = |part: &Range<usize>| {
        let from = marked.start.clamp(part.start, part.end);
        let to = marked.end.clamp(from, part.end);
        html! {
            <>
                {coloured(part.start..from)}
                if from < to { <mark>{coloured(from..to)}</mark> }
                {coloured(to..part.end)}
                if part.end < text.len() { {"…"} }
            </>
        }
    };
    parts.iter().map(part).collect()
}
