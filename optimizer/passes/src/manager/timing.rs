//! How long each stage of each step took, by a clock that the host hands in.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::{Serialize, Serializer};

use super::{Stage, Step};

/// A source of time. A closure that returns a [`Duration`] is one.
pub trait Clock: Send + Sync {
    /// The time since some fixed moment.
    fn now(&self) -> Duration;

    /// A small number for the calling thread, which gets a row of its own in a trace.
    fn thread(&self) -> usize {
        0
    }
}

impl<F: Fn() -> Duration + Send + Sync> Clock for F {
    fn now(&self) -> Duration {
        self()
    }
}

/// The time that one step took, summed over functions and so over threads. It serializes in seconds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StepTime {
    /// The position of the step in its pipeline.
    pub position: usize,
    /// The name of its pass.
    pub name: String,
    /// The time of the first stage.
    #[serde(serialize_with = "seconds")]
    pub initialize: Duration,
    /// The time of the work itself, with the analyses that it had computed.
    #[serde(serialize_with = "seconds")]
    pub run: Duration,
    /// The time of the last stage.
    #[serde(serialize_with = "seconds")]
    pub finalize: Duration,
}

impl StepTime {
    /// The time of all three stages.
    pub fn total(&self) -> Duration {
        self.initialize + self.run + self.finalize
    }
}

/// One stage of one step, on one function or on the module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// The position of the step in its pipeline.
    pub position: usize,
    /// The name of its pass.
    pub name: String,
    /// The stage.
    pub stage: Stage,
    /// The function, unless it ran on the module.
    pub function: Option<String>,
    /// What the clock said when it began.
    pub start: Duration,
    /// How long it took.
    pub duration: Duration,
    /// The [thread](Clock::thread) that it ran on.
    pub thread: usize,
}

/// The times of one or more runs. They display as a table, which is empty if nothing was timed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Timings {
    /// Each step that ran, by position and then name.
    pub steps: Vec<StepTime>,
    /// Every single stretch of work, if [`RunOptions::trace`](super::RunOptions::trace) was set.
    #[serde(skip)]
    pub spans: Vec<Span>,
}

impl Timings {
    /// The time of the step with this position and name.
    pub fn get(&self, position: usize, name: &str) -> Option<&StepTime> {
        self.search(position, name).ok().map(|index| &self.steps[index])
    }

    /// Whether nothing was timed.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// The time of all steps.
    pub fn total(&self) -> Duration {
        self.steps.iter().map(StepTime::total).sum()
    }

    /// The spans in Chrome's trace event format, which Perfetto opens once it is serialized as JSON.
    pub fn chrome_trace(&self) -> impl Serialize {
        let microseconds = |time: Duration| time.as_nanos() as f64 / 1e3;
        let events = self.spans.iter().map(|span| TraceEvent {
            name: &span.name,
            cat: span.stage,
            ph: 'X',
            ts: microseconds(span.start),
            dur: microseconds(span.duration),
            pid: 1,
            tid: span.thread,
            args: TraceArguments { step: span.position, function: span.function.as_deref() },
        });
        Trace { trace_events: events.collect() }
    }

    fn search(&self, position: usize, name: &str) -> Result<usize, usize> {
        self.steps.binary_search_by(|step| (step.position, &*step.name).cmp(&(position, name)))
    }

    fn entry(&mut self, position: usize, name: &str) -> &mut StepTime {
        let index = self.search(position, name).unwrap_or_else(|index| {
            self.steps.insert(index, StepTime { position, name: name.to_owned(), ..StepTime::default() });
            index
        });
        &mut self.steps[index]
    }

    pub(super) fn record(&mut self, step: &Step, stage: Stage, duration: Duration) {
        let time = self.entry(step.position, step.name());
        *match stage {
            Stage::Initialize => &mut time.initialize,
            Stage::Run => &mut time.run,
            Stage::Finalize => &mut time.finalize,
        } += duration;
    }

    pub(super) fn append(&mut self, other: Self) {
        for step in other.steps {
            let time = self.entry(step.position, &step.name);
            time.initialize += step.initialize;
            time.run += step.run;
            time.finalize += step.finalize;
        }
        self.spans.extend(other.spans);
    }
}

impl fmt::Display for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return Ok(());
        }
        let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
        let whole = milliseconds(self.total());
        writeln!(f, "  total ms   share  initialize         run    finalize  step  pass")?;
        for step in &self.steps {
            let [total, initialize, run, finalize] =
                [step.total(), step.initialize, step.run, step.finalize].map(milliseconds);
            let share = if whole > 0.0 { 100.0 * total / whole } else { 0.0 };
            let StepTime { position, name, .. } = step;
            writeln!(f, "{total:10.3} {share:6.1}% {initialize:11.3} {run:11.3} {finalize:11.3} {position:5}  {name}")?;
        }
        writeln!(f, "{whole:10.3} in all, summed over threads")
    }
}

fn seconds<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(time.as_secs_f64())
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Trace<'a> {
    trace_events: Vec<TraceEvent<'a>>,
}

/// The format calls this a complete event.
#[derive(Serialize)]
struct TraceEvent<'a> {
    name: &'a str,
    cat: Stage,
    ph: char,
    ts: f64,
    dur: f64,
    pid: u32,
    tid: usize,
    args: TraceArguments<'a>,
}

#[derive(Serialize)]
struct TraceArguments<'a> {
    step: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    function: Option<&'a str>,
}

/// [`Timers::start`] and [`Timers::finish`] were not called in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TimerError {
    /// The timers were already on.
    #[error("timing has already been started")]
    AlreadyStarted,
    /// The timers were off.
    #[error("timing has not been started")]
    NotStarted,
}

/// Times the runs whose [options](super::RunOptions::timers) hold it, while it is on, and adds up their timings.
/// Clones are the same timers.
#[derive(Clone)]
pub struct Timers {
    clock: Arc<dyn Clock>,
    /// `None` while they are off.
    sum: Arc<Mutex<Option<Timings>>>,
}

impl Timers {
    /// Timers that are off.
    pub fn new(clock: impl Clock + 'static) -> Self {
        Self { clock: Arc::new(clock), sum: Arc::default() }
    }

    /// Switches them on.
    ///
    /// # Errors
    ///
    /// If they are on already.
    pub fn start(&self) -> Result<(), TimerError> {
        match &mut *self.sum() {
            Some(_) => Err(TimerError::AlreadyStarted),
            off => {
                *off = Some(Timings::default());
                Ok(())
            }
        }
    }

    /// Switches them off, and gives what they have gathered.
    ///
    /// # Errors
    ///
    /// If they are off already.
    pub fn finish(&self) -> Result<Timings, TimerError> {
        self.sum().take().ok_or(TimerError::NotStarted)
    }

    /// Switches them on or off, whichever they were. Switching them off drops what they have gathered.
    pub fn set_enabled(&self, enabled: bool) {
        let mut sum = self.sum();
        *sum = enabled.then(|| sum.take().unwrap_or_default());
    }

    /// Gives what they have gathered, which is empty if they are off, and begins again from zero.
    pub fn report_and_reset(&self) -> Timings {
        self.sum().as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// The clock, if they are on.
    pub(super) fn running_clock(&self) -> Option<&dyn Clock> {
        self.sum().is_some().then_some(&*self.clock)
    }

    pub(super) fn add(&self, timings: &Timings) {
        self.sum().iter_mut().for_each(|sum| sum.append(timings.clone()));
    }

    fn sum(&self) -> MutexGuard<'_, Option<Timings>> {
        self.sum.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Timers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timers").field("on", &self.sum().is_some()).finish_non_exhaustive()
    }
}
