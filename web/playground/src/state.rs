//! What the visitor chose. [`Settings`] is the format of links and documents: a new field needs a default, and any
//! other change needs new versions in `js/links.ts` and `js/documents/format.ts`.

use std::ops::Deref;
use std::rc::Rc;

use llathe_driver::{CodeOptions, PipelineOptions, TuningOptions};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::bridge::compiler::Job;
use crate::bridge::documents::{Document, Status};
use crate::bridge::text::{self, Text};
use crate::bridge::{from_js, to_js};
use crate::command;
use crate::pipeline::{self, Entry};
use crate::shared::Shared;
use crate::workbench::Workbench;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    /// The file of the example that the input came from.
    pub example: Option<String>,
    pub pipeline: String,
    /// The list that `pipeline` was last written from, which also has the passes that are switched off.
    pub entries: Option<Vec<Entry>>,
    pub second_pipeline: String,
    pub tuning: TuningOptions,
    pub ignore_optnone: bool,
    pub verify_each: bool,
    pub check: bool,
    pub tab: Tab,
    pub scope: Scope,
    /// Until one is chosen, the first that changes something is shown.
    pub step: Option<i32>,
    pub unified: bool,
    pub hide_unchanged: bool,
    pub hiding: Hiding,
    pub graph: GraphKind,
    pub graph_instructions: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            example: None,
            pipeline: "default<O2>".into(),
            entries: None,
            second_pipeline: "default<O1>".into(),
            tuning: TuningOptions::default(),
            ignore_optnone: false,
            verify_each: false,
            check: true,
            tab: Tab::Result,
            scope: Scope::Any,
            step: None,
            unified: false,
            hide_unchanged: false,
            hiding: Hiding::default(),
            graph: GraphKind::ControlFlow,
            graph_instructions: true,
        }
    }
}

impl Settings {
    pub fn set_pipeline(&mut self, text: String) {
        (self.pipeline, self.entries, self.step) = (text, None, None);
    }

    /// Unlike a preset, typing keeps the passes that are switched off.
    pub fn type_pipeline(&mut self, text: String) {
        let entries = self.entries.take().filter(|entries| entries.iter().any(|entry| !entry.on));
        (self.pipeline, self.entries, self.step) = (text, entries, None);
    }
}

/// What diffs and graphs leave out.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Hiding {
    pub metadata: bool,
    pub debug_records: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Tab {
    #[default]
    Result,
    Passes,
    Graphs,
    Check,
    Remarks,
    Statistics,
    Compare,
    Wasm,
    Run,
}

/// What is followed from step to step.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Scope {
    /// The function to which most happens.
    Any,
    Module,
    Function(String),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum GraphKind {
    ControlFlow,
    Dominators,
    PostDominators,
    Calls,
}

/// What a link or a document holds.
#[derive(Clone, PartialEq)]
pub struct Work {
    pub input: Shared<Text>,
    pub settings: Settings,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Panel {
    Input,
    Pipeline,
    Options,
    Source,
}

#[derive(Clone, Copy, PartialEq)]
pub struct TextPosition {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, PartialEq)]
pub struct State {
    /// Where `work` is kept. The editor gives it the input, and each change of the state the settings.
    pub document: Shared<Document>,
    pub work: Work,
    pub status: Status,
    pub panel: Panel,
    pub is_input_hidden: bool,
    /// Where the editor was last asked to go. Each request is a new value.
    pub reveal: Option<Shared<TextPosition>>,
    /// Binaryen's level. It is not a setting, so that only a click downloads Binaryen.
    pub wasm_opt: Option<&'static str>,
    /// How the Wasm view has compiled a job that gives no finished module as it is.
    pub wasm_code: Option<(Job, CodeOptions)>,
    pub workbench: Workbench,
    /// The input that was asked to be checked although it is large.
    pub check_anyway: Option<Shared<Text>>,
}

impl State {
    pub fn new(document: Document, status: Status) -> Self {
        let work =
            Work { input: text::share(document.input()), settings: from_js(document.settings()).unwrap_or_default() };
        Self {
            document: document.into(),
            work,
            status,
            panel: Panel::Input,
            is_input_hidden: false,
            reveal: None,
            wasm_opt: None,
            wasm_code: None,
            workbench: Workbench::default(),
            check_anyway: None,
        }
    }

    /// What the names of downloads begin with.
    pub fn file_stem(&self) -> String {
        command::file_stem(&self.status.name)
    }

    /// Whether a result of `job` is that of the input and the pipeline as they are now. No other may leave the page.
    pub fn is_current(&self, job: &Job) -> bool {
        self.job() == *job
    }

    pub fn job(&self) -> Job {
        let Settings { pipeline, tuning, ignore_optnone, verify_each, .. } = self.work.settings.clone();
        let options = PipelineOptions {
            passes: Some(pipeline::meant(&pipeline)),
            tuning,
            ignore_optnone,
            verify_each,
            ..Default::default()
        };
        Job { input: self.work.input.clone(), options }
    }
}

impl Reducible for State {
    type Action = Box<dyn FnOnce(&mut State)>;

    fn reduce(mut self: Rc<Self>, action: Self::Action) -> Rc<Self> {
        let before = self.clone();
        action(Rc::make_mut(&mut self));
        // Here and not in an effect, as the page may be closed before it renders again.
        if self.document == before.document && self.work.settings != before.work.settings {
            self.document.set_settings(to_js(&self.work.settings));
        }
        self
    }
}

/// The state, and the way to change it.
#[derive(Clone, PartialEq)]
pub struct Store {
    pub state: Shared<State>,
    pub dispatcher: UseReducerDispatcher<State>,
}

#[hook]
pub fn use_store() -> Store {
    use_context().expect("the application provides the store")
}

impl Deref for Store {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

impl Store {
    pub fn settings(&self) -> &Settings {
        &self.work.settings
    }

    pub fn update(&self, change: impl FnOnce(&mut State) + 'static) {
        self.dispatcher.dispatch(Box::new(change));
    }

    pub fn on<T: 'static>(&self, change: impl Fn(&mut State, T) + 'static) -> Callback<T> {
        let (dispatcher, change) = (self.dispatcher.clone(), Rc::new(change));
        Callback::from(move |value| {
            let change = change.clone();
            dispatcher.dispatch(Box::new(move |state| change(state, value)));
        })
    }

    pub fn set<T: 'static>(&self, change: impl Fn(&mut Settings, T) + 'static) -> Callback<T> {
        self.on(move |state, value| change(&mut state.work.settings, value))
    }

    /// Shows a place in the input.
    pub fn reveal(&self, line: usize, column: usize) -> Callback<MouseEvent> {
        self.on(move |state, _| {
            (state.panel, state.is_input_hidden) = (Panel::Input, false);
            state.reveal = Some(TextPosition { line, column }.into());
        })
    }

    /// Shows what a step did, to a function if one is named.
    pub fn visit(&self, step: i32, function: Option<String>) -> Callback<MouseEvent> {
        self.set(move |settings, _| {
            (settings.tab, settings.step) = (Tab::Passes, Some(step));
            settings.scope = function.clone().map_or(Scope::Module, Scope::Function);
        })
    }
}
