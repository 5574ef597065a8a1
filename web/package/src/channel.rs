//! What a call needs from JavaScript: a clock, and a way to hand over bytes and to tell of progress.

use llathe_driver::{Error, Options, Session, Task};
use llathe_passes::{Event, Listener, PassKind};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::wasm_bindgen;

/// The milliseconds between two reports of progress within a phase.
const PROGRESS_INTERVAL: f64 = 50.0;

#[wasm_bindgen]
extern "C" {
    /// The caller's side of one call.
    pub type Channel;

    /// Takes a copy of text or WebAssembly that the call has made.
    #[wasm_bindgen(method)]
    pub fn output(this: &Channel, bytes: &[u8]);

    #[wasm_bindgen(method, getter, js_name = wantsProgress)]
    fn wants_progress(this: &Channel) -> bool;

    #[wasm_bindgen(method)]
    fn progress(this: &Channel, json: &str);

    /// The time in milliseconds.
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;
}

/// A part of the work on an input.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Phase {
    Read,
    Optimize,
    Generate,
    Print,
}

/// What is being worked on.
#[derive(Serialize, Tsify)]
struct Progress {
    phase: Phase,
    /// The pass that is running.
    #[serde(skip_serializing_if = "Option::is_none")]
    pass: Option<String>,
    /// Its position in the pipeline, from 0. This goes back for each function of a group.
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<usize>,
    /// How many steps the pipeline has.
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<usize>,
    /// The function that the pass is running on.
    #[serde(skip_serializing_if = "Option::is_none")]
    function: Option<String>,
}

impl Channel {
    /// A session that is about to read, and that tells of its progress through the pipeline of `task`.
    pub(crate) fn session(&self, options: Options, task: Option<Task>) -> Result<Session<'_>, Error> {
        let mut session = crate::session(options);
        if let Some(task) = task.filter(|_| self.wants_progress()) {
            let steps = session.pipeline(task)?.steps().len();
            session = session.with_listener(ProgressListener { channel: self, steps, due: 0.0 });
        }
        self.begin(Phase::Read);
        Ok(session)
    }

    pub(crate) fn begin(&self, phase: Phase) {
        self.progress(&crate::to_json(&Progress { phase, pass: None, step: None, steps: None, function: None }));
    }
}

/// Tells the caller, now and then, where a pipeline is.
struct ProgressListener<'a> {
    channel: &'a Channel,
    steps: usize,
    due: f64,
}

impl Listener for ProgressListener<'_> {
    fn start(&mut self, event: &Event<'_>) {
        let phase = if event.step.info().kind == PassKind::Lowering { Phase::Generate } else { Phase::Optimize };
        let time = now();
        if time < self.due && phase == Phase::Optimize {
            return;
        }
        self.due = time + PROGRESS_INTERVAL;
        self.channel.progress(&crate::to_json(&Progress {
            phase,
            pass: Some(event.step.name().to_owned()),
            step: Some(event.step.position()),
            steps: Some(self.steps),
            function: event.function.map(|f| f.cx.global_name(f.id).into_owned()),
        }));
    }
}
