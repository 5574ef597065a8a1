//! Where work comes from and where it is kept: links, the draft, files and examples.

use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::bridge::page::{self, Example};
use crate::bridge::{Failure, from_js, storage, to_js};
use crate::state::{Panel, Scope, Settings, State, Store, Work};
use crate::task::use_task;

#[derive(Serialize, Deserialize)]
struct Stored<Text> {
    input: Text,
    #[serde(default)]
    settings: Settings,
}

fn encode(work: &Work) -> JsValue {
    to_js(&Stored { input: work.input.as_str(), settings: work.settings.clone() })
}

fn decode(value: Result<JsValue, JsValue>) -> Result<Option<Work>, Failure> {
    let stored: Option<Stored<String>> =
        from_js(value?).map_err(|_| Failure::new("it holds something else than work"))?;
    Ok(stored.map(|Stored { input, settings }| Work { input: input.into(), settings }))
}

/// The work of the link in the address, or else the draft, or else the first example.
pub async fn open() -> State {
    let mut state = State::default();
    match decode(storage::load_link().await) {
        Ok(Some(work)) => return State { work, is_shared: true, ..state },
        Ok(None) => {}
        Err(failure) => state.notice = Some(format!("The link cannot be opened: {}.", failure.message)),
    }
    if let Ok(Some(draft)) = decode(storage::load_draft().await) {
        state.work = draft;
    } else {
        open_example(&mut state, &page::examples()[0]);
        state.work.settings.tab = Default::default();
        state.work.settings.unified = page::is_narrow();
    }
    state
}

fn reopen(store: &Store) {
    let store = store.clone();
    spawn_local(async move {
        let opened = open().await;
        store.update(|state| *state = opened);
    });
}

pub fn return_to_draft(store: &Store) {
    storage::leave_link();
    reopen(store);
}

pub fn adopt_as_draft(state: &mut State) {
    storage::leave_link();
    state.is_shared = false;
    // Now the work counts as changed, and is saved.
    state.work.input = state.work.input.to_string().into();
}

pub async fn share(state: &State) -> Result<String, Failure> {
    from_js(storage::share(encode(&state.work), state.is_shared).await?)
}

fn replace_input(state: &mut State, file: &str, text: String) {
    let settings = &mut state.work.settings;
    settings.name = file.rsplit_once('.').map_or(file, |(stem, _)| stem).into();
    (settings.example, settings.scope, settings.step) = (None, Scope::Any, None);
    (state.work.input, state.panel, state.notice) = (text.into(), Panel::Input, None);
}

pub fn open_example(state: &mut State, example: &Example) {
    replace_input(state, &example.file, example.ir.clone());
    let settings = &mut state.work.settings;
    settings.set_pipeline(example.pipeline.clone());
    (settings.example, settings.tab) = (Some(example.file.clone()), example.tab);
    settings.scope = example.function.clone().map_or(Scope::Any, Scope::Function);
    (settings.step, settings.ignore_optnone) = (example.step, false);
}

pub fn open_file(store: &Store, file: web_sys::File) {
    let store = store.clone();
    spawn_local(async move {
        let text = page::read_file(&file).await.map_err(Failure::from).and_then(from_js);
        store.update(move |state| match text {
            Ok(text) => replace_input(state, &file.name(), text),
            Err(failure) => state.notice = Some(format!("{} cannot be opened: {}.", file.name(), failure.message)),
        });
    });
}

/// Saves each change, and follows the address. Gives why the work could not be saved, if so.
#[hook]
pub fn use_session(store: &Store) -> Option<String> {
    use_effect_with((), {
        let store = store.clone();
        move |()| storage::on_link_change(Closure::<dyn Fn()>::new(move || reopen(&store)).into_js_value())
    });
    // A tab that is only opened must not write over what another tab has saved since.
    let untouched = use_mut_ref(|| Some(store.work.clone()));
    let saving = use_task((store.work.clone(), store.is_shared), move |(work, is_shared), control| {
        untouched.borrow_mut().take_if(|untouched| *untouched != work);
        untouched.borrow().is_none().then_some(async move {
            control.settle(work.input.len()).await?;
            Ok(storage::save(encode(&work), is_shared).await.map(drop)?)
        })
    });
    saving.failure.map(|failure| failure.message.clone())
}
