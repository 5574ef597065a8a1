//! What a call needs from its caller: a way to hand over bytes, and to tell of progress.

use std::io;
use std::time::Duration;

use llathe_driver::{Ending, Error, Options, Program, Session, Stream, Task};
use llathe_passes::{Clock, Event, Listener, PassKind};
use serde::Serialize;

use crate::{Service, to_json};

/// The time between two reports of progress within a phase.
pub(crate) const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

/// A program that prints more bytes than this to one stream is stopped.
const MAX_PRINTED: usize = 1 << 26;

/// The caller's side of one call.
pub trait Channel {
    /// Takes text or WebAssembly that the call has made.
    fn output(&self, bytes: Vec<u8>);

    /// Whether it wants to know which pass is running, which has the passes work on one function at a time.
    fn wants_progress(&self) -> bool {
        false
    }

    /// Takes the JSON of what is being worked on.
    fn progress(&self, _json: &str) {}
}

/// A part of the work on an input.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Phase {
    #[default]
    Read,
    Optimize,
    Generate,
    Print,
    Run,
}

/// What is being worked on.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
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
    /// What a running program has written to standard output since the last report.
    #[serde(skip_serializing_if = "Option::is_none")]
    stdout: Option<String>,
    /// The same for standard error.
    #[serde(skip_serializing_if = "Option::is_none")]
    stderr: Option<String>,
}

impl dyn Channel + '_ {
    /// A session that is about to read, and that tells of its progress through the pipeline of `task`.
    pub(crate) fn session<'a>(
        &'a self,
        service: Service<'a>,
        options: Options,
        task: Option<Task>,
    ) -> Result<Session<'a>, Error> {
        let mut session = service.session(options);
        if let Some((task, clock)) = task.filter(|_| self.wants_progress()).zip(service.host.clock()) {
            let steps = session.pipeline(task)?.steps().len();
            session = session.with_listener(ProgressListener { channel: self, clock, steps, due: Duration::ZERO });
        }
        self.begin(Phase::Read);
        Ok(session)
    }

    pub(crate) fn begin(&self, phase: Phase) {
        self.progress(&to_json(&Progress { phase, ..Progress::default() }));
    }

    /// Runs a program, and tells of each piece of its output.
    pub(crate) fn run(&self, session: &Session<'_>, program: Program<'_>) -> Result<Ending, Error> {
        self.begin(Phase::Run);
        // How much each stream has taken, and the start of a character that the next piece may complete.
        let mut streams = [(0, Vec::new()), (0, Vec::new())];
        session.run_built(program, &mut |stream, bytes| {
            let (total, held) = &mut streams[stream as usize];
            *total = bytes.len().saturating_add(*total);
            if *total > MAX_PRINTED {
                return Err(io::Error::other("the stream takes no more"));
            }
            held.extend(bytes);
            let last = held.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len());
            let text = Some(String::from_utf8_lossy(held.drain(..held.len() - last).as_slice()).into_owned());
            let (stdout, stderr) = if stream == Stream::Output { (text, None) } else { (None, text) };
            self.progress(&to_json(&Progress { phase: Phase::Run, stdout, stderr, ..Progress::default() }));
            Ok(())
        })
    }
}

/// Tells the caller, now and then, where a pipeline is.
struct ProgressListener<'a> {
    channel: &'a dyn Channel,
    clock: Box<dyn Clock>,
    steps: usize,
    due: Duration,
}

impl Listener for ProgressListener<'_> {
    fn start(&mut self, event: &Event<'_>) {
        let phase = if event.step.info().kind == PassKind::Lowering { Phase::Generate } else { Phase::Optimize };
        let time = self.clock.now();
        if time < self.due && phase == Phase::Optimize {
            return;
        }
        self.due = time + PROGRESS_INTERVAL;
        self.channel.progress(&to_json(&Progress {
            phase,
            pass: Some(event.step.name().to_owned()),
            step: Some(event.step.position()),
            steps: Some(self.steps),
            function: event.function.map(|f| f.cx.global_name(f.id).into_owned()),
            ..Progress::default()
        }));
    }
}
