//! Joins the state to the documents: what a new one begins as, and which one is shown.

use std::cell::RefCell;

use rustc_hash::FxHashSet;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::bridge::documents::{self, Status};
use crate::bridge::page::{self, Example};
use crate::bridge::text::Text;
use crate::bridge::{from_js, to_js};
use crate::shared::Shared;
use crate::state::{Scope, Settings, State, Store, Tab};

/// Opens the document that the address names or holds, or else the latest, or else the first example.
pub async fn open() -> State {
    let complete = |given| from_js::<Settings>(given).map_or(JsValue::UNDEFINED, |settings| to_js(&settings));
    let first = &page::examples()[0];
    let settings = Settings { tab: Tab::Result, ..example_settings(first, &initial_settings()) };
    documents::start(Closure::<dyn Fn(JsValue) -> JsValue>::new(complete).into_js_value(), encode(first, settings))
        .await;
    State::new(documents::current(), status())
}

fn status() -> Status {
    from_js(documents::status()).unwrap_or_default()
}

/// Keeps the state up with the documents.
#[hook]
pub fn use_session(store: &Store) {
    let store = store.clone();
    use_effect_with((), move |()| {
        let last = RefCell::new(store.status.clone());
        let follow = move || {
            let status = status();
            if last.replace(status.clone()) == status {
                return;
            }
            store.update(move |state| {
                if state.status.openings == status.openings {
                    state.status = status;
                } else {
                    let State { is_input_hidden, wasm_opt, .. } = *state;
                    *state = State { is_input_hidden, wasm_opt, ..State::new(documents::current(), status) };
                }
            });
        };
        documents::watch(Closure::<dyn Fn()>::new(follow).into_js_value());
    });
}

fn initial_settings() -> Settings {
    Settings { unified: page::is_narrow(), ..Settings::default() }
}

/// The default passes and tuning, shown in the way that the visitor has chosen.
fn fresh_settings(now: &Settings) -> Settings {
    let Settings { check, unified, hide_unchanged, hiding, graph_instructions, .. } = *now;
    Settings { check, unified, hide_unchanged, hiding, graph_instructions, ..Settings::default() }
}

fn example_settings(example: &Example, now: &Settings) -> Settings {
    Settings {
        example: Some(example.file.clone()),
        pipeline: example.pipeline.clone(),
        tab: example.tab,
        scope: example.function.clone().map_or(Scope::Any, Scope::Function),
        step: example.step,
        ..fresh_settings(now)
    }
}

fn encode(example: &Example, settings: Settings) -> JsValue {
    #[derive(Serialize)]
    struct Encoded<'a> {
        file: &'a str,
        input: &'a str,
        settings: Settings,
    }
    to_js(&Encoded { file: &example.file, input: &example.ir, settings })
}

pub fn open_example(store: &Store, example: &Example) {
    documents::open_example(encode(example, example_settings(example, store.settings())));
}

pub fn open_empty(store: &Store) {
    documents::open_empty(to_js(&fresh_settings(store.settings())));
}

/// Each file begins with a copy of the pipeline at hand, so that one pipeline can be tried on many.
pub fn open_files(store: &Store, files: &web_sys::FileList) {
    let mut settings = store.settings().clone();
    forget_subject(&mut settings);
    documents::open_files(files, to_js(&settings));
}

/// Drops what was chosen for another input. An example's pipeline goes too, unless the visitor has changed it.
fn forget_subject(settings: &mut Settings) {
    if page::example(settings.example.take().as_deref()).is_some_and(|it| it.pipeline == settings.pipeline) {
        settings.set_pipeline(Settings::default().pipeline);
    }
    (settings.scope, settings.step) = (Scope::Any, None);
}

/// An example keeps its note, its name and its pipeline while it is edited, and loses them when it is replaced.
pub fn set_input(state: &mut State, text: Shared<Text>) {
    let old = std::mem::replace(&mut state.work.input, text.clone());
    let is_one_key = old.size().abs_diff(text.size()) <= 1 && old.size() >= 24 && old.start(24) == text.start(24);
    // An empty input may be on its way to either.
    if !is_one_key
        && let Some(example) = page::example(state.work.settings.example.as_deref())
        && !text.trim().is_empty()
        && !is_version_of(&example.ir, &text)
    {
        documents::leave_example(&example.file);
        forget_subject(&mut state.work.settings);
    }
}

/// Whether most of the example's code is still there, or most of the text's is from it. Only the lines of functions
/// count, as all modules of one compiler have the others in common.
fn is_version_of(example: &str, text: &str) -> bool {
    fn code(text: &str) -> FxHashSet<&str> {
        text.lines().filter(|line| line.starts_with("define ") || line.starts_with("  ")).collect()
    }
    let (original, edited) = (code(example), code(text));
    2 * original.intersection(&edited).count() > original.len().min(edited.len())
}

/// Downloads the input under the name that the command gives it.
pub fn save_input(store: &Store) -> Callback<MouseEvent> {
    let (name, input) = (format!("{}.ll", store.file_stem()), store.work.input.clone());
    Callback::from(move |_| page::download(&name, input.js(), "text/plain"))
}
