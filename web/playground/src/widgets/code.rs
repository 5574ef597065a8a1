//! Highlighted text: a whole editor, or one line.

use std::ops::Range;

use wasm_bindgen::prelude::*;
use yew::prelude::*;

use super::controls::{Icon, icon_button};
use crate::bridge::Failure;
use crate::bridge::compiler::Trace;
use crate::bridge::editor::Editor;
use crate::shared::Shared;
use crate::state::Place;
use crate::text::lexer::{self, Language};

/// `label`, `language` and `on_change` are read once.
#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: &'static str,
    pub language: Language,
    pub text: Shared<String>,
    /// Without it, the text cannot be edited.
    #[prop_or_default]
    pub on_change: Option<Callback<Shared<String>>>,
    #[prop_or_default]
    pub failure: Option<Shared<Failure>>,
    #[prop_or_default]
    pub remarks: Option<Shared<Trace>>,
    #[prop_or_default]
    pub reveal: Option<Shared<Place>>,
}

#[component]
pub fn Code(props: &Props) -> Html {
    let (parent, editor) = (use_node_ref(), use_mut_ref(|| None::<Editor>));
    // What the editor has, so that the text which it reported is not handed back to it.
    let shown = use_mut_ref(|| None::<Shared<String>>);
    let with_editor = {
        let editor = editor.clone();
        move |action: &dyn Fn(&Editor)| editor.borrow().iter().for_each(action)
    };
    use_effect_with((), {
        let (parent, shown, on_change) = (parent.clone(), shown.clone(), props.on_change.clone());
        let (label, language) = (props.label, props.language);
        move |()| {
            let tokenize =
                Closure::<dyn Fn(String) -> Vec<u32>>::new(move |line: String| lexer::spans(&line, language));
            let on_change = on_change.map_or(JsValue::UNDEFINED, |on_change| {
                let report = move |text: String| {
                    let text = Shared::from(text);
                    shown.replace(Some(text.clone()));
                    on_change.emit(text);
                };
                Closure::<dyn Fn(String)>::new(report).into_js_value()
            });
            editor
                .replace(parent.cast().map(|parent| Editor::new(&parent, label, tokenize.into_js_value(), on_change)));
            move || editor.take().iter().for_each(Editor::destroy)
        }
    });
    let with = with_editor.clone();
    use_effect_with(props.text.clone(), move |text| {
        if shown.replace(Some(text.clone())).as_ref() != Some(text) {
            with(&|editor| editor.set_text(text));
        }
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
    html! {
        <div class="code">
            <div ref={parent} class="editor" />
            {icon_button(Icon::Search, "Search this text", Some(Callback::from(move |_| with_editor(&Editor::open_search))))}
        </div>
    }
}

/// The rest of a longer line, which is mostly data, is cut off.
pub const LONGEST_LINE: usize = 600;

/// A line of IR, with the bytes of `emphasis` marked.
pub fn line(text: &str, emphasis: Range<usize>) -> Html {
    let shown = &text[..text.floor_char_boundary(LONGEST_LINE)];
    let (mut parts, mut end) = ([const { Vec::new() }; 3], 0);
    for token in lexer::tokens(shown, Language::Ir) {
        let part = usize::from(token.start >= emphasis.start) + usize::from(token.start >= emphasis.end);
        if part == 1 && parts[1].is_empty() {
            parts[0].push(Html::from(&shown[std::mem::replace(&mut end, token.start)..token.start]));
        }
        parts[part].push(html! { <span class={token.kind.class()}>{&shown[end..token.range().end]}</span> });
        end = token.range().end;
    }
    let [before, marked, after] = parts;
    html! {
        <>
            { for before }
            if !marked.is_empty() { <mark>{ for marked }</mark> }
            { for after }
            if shown.len() < text.len() { {"…"} }
        </>
    }
}
