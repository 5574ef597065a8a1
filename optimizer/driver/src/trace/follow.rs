//! Runs a traced pipeline again, to see the versions of one function and where its instructions come from.

use std::collections::VecDeque;
use std::time::Duration;

use llathe_ir::{Function, Global, text};
use llathe_passes::{Clock, Event, Listener, Outcome, PassError};
use serde::{Deserialize, Serialize};

use super::snapshot::Snapshot;
use super::{INPUT, fingerprint};
use crate::source::{Detail, Sources};
use crate::{Error, Session, Source, Task};

/// How many bytes of text are kept of the versions before the wanted one, and again of those after it.
const BUDGET: usize = 4 << 20;

/// What a second run has seen of one function.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Followed {
    /// Where its instructions came from.
    pub history: History,
    /// The wanted version, and as many of its neighbours as the budget allows.
    pub versions: Vec<Version>,
}

/// What a pipeline did to one function.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct History {
    /// The milliseconds that each step spent on this function.
    pub times: Vec<f64>,
    /// Every instruction that it has at the end of some step.
    pub instructions: Vec<Provenance>,
}

/// Where an instruction came from, and where it went.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Provenance {
    /// As in its snapshots.
    pub id: u32,
    /// The step that made it, unless it is in the input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub created_by: Option<i32>,
    /// The step that removed it, unless it is in the output.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub removed_by: Option<i32>,
    /// The line of the input that has it, or the instruction that it was made for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

/// A function from `step` until its next change.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Version {
    /// The step that made this version.
    pub step: i32,
    /// Its text and graphs.
    pub snapshot: Snapshot,
}

/// Follows the function that is the global `symbol`. Its version at step `wanted` is among those that are kept.
///
/// # Errors
///
/// As [`Session::optimize`], or if the host has no clock.
pub fn follow(session: &Session<'_>, sources: Vec<Source<'_>>, symbol: u32, wanted: i32) -> Result<Followed, Error> {
    let (pipeline, mut sources) = (session.pipeline(Task::Optimize)?, Sources::new(sources));
    let mut module = session.read(&mut sources, Detail::Everything)?;
    let mut follower = Follower {
        sources: &sources,
        clock: session.clock()?,
        id: Global::from_u32(symbol),
        wanted,
        last: None,
        step: INPUT,
        started: Duration::ZERO,
        times: vec![0.0; pipeline.steps().len()],
        instructions: Vec::new(),
        versions: VecDeque::new(),
        bytes_before: 0,
        bytes_after: 0,
    };
    follower.look_at(module.function(follower.id), INPUT);
    session.run_passes(&pipeline, &mut module, &sources, Some(&mut follower))?;
    let Follower { times, instructions, versions, .. } = follower;
    let instructions = instructions.into_iter().flatten().collect();
    Ok(Followed { history: History { times, instructions }, versions: versions.into() })
}

struct Follower<'a> {
    sources: &'a Sources<'a>,
    clock: Box<dyn Clock>,
    id: Global,
    wanted: i32,
    /// The fingerprint of the latest version, and the step that made it.
    last: Option<u64>,
    step: i32,
    started: Duration,
    times: Vec<f64>,
    /// By id.
    instructions: Vec<Option<Provenance>>,
    versions: VecDeque<Version>,
    bytes_before: usize,
    bytes_after: usize,
}

impl Follower<'_> {
    fn look_at(&mut self, function: Option<Function<'_>>, step: i32) {
        let printed = function.map(|f| (f, text::function_with_definitions(f)));
        let now = printed.as_ref().map(|(f, text)| fingerprint(*f, text));
        if std::mem::replace(&mut self.last, now) == now {
            return;
        }
        self.step = self.step.max(step);
        let step = self.step;
        for known in self.instructions.iter_mut().flatten() {
            let is_there = function.is_some_and(|f| f.is_placed(llathe_ir::Inst::from_u32(known.id)));
            known.removed_by = if is_there { None } else { known.removed_by.or(Some(step)) };
        }
        let Some((f, text)) = printed else { return };
        self.instructions.resize_with(self.instructions.len().max(f.inst_id_bound()), || None);
        for inst in f.insts() {
            self.instructions[inst.as_u32() as usize].get_or_insert_with(|| Provenance {
                id: inst.as_u32(),
                created_by: (step != INPUT).then_some(step),
                removed_by: None,
                line: self.sources.line(f.pos(inst)),
            });
        }
        self.keep(f, text);
    }

    fn keep(&mut self, f: Function<'_>, text: String) {
        if self.step > self.wanted {
            self.bytes_after += text.len();
            if self.bytes_after > BUDGET {
                return;
            }
        } else {
            while self.bytes_before > BUDGET
                && let Some(oldest) = self.versions.pop_front()
            {
                self.bytes_before -= oldest.snapshot.size();
            }
            self.bytes_before += text.len();
        }
        self.versions.push_back(Version { step: self.step, snapshot: Snapshot::new(f, text) });
    }

    fn is_subject(&self, event: &Event<'_>) -> bool {
        event.function.is_some_and(|f| f.id == self.id)
    }
}

impl Listener for Follower<'_> {
    fn start(&mut self, event: &Event<'_>) {
        if self.is_subject(event) {
            self.started = self.clock.now();
        }
    }

    fn end(&mut self, event: &Event<'_>, outcome: Outcome) -> Result<(), PassError> {
        if self.is_subject(event) {
            self.times[event.step.position()] += self.clock.now().saturating_sub(self.started).as_secs_f64() * 1e3;
        }
        if outcome == Outcome::Changed && (self.is_subject(event) || event.function.is_none()) {
            self.look_at(event.module.function(self.id), event.step.position() as i32);
        }
        Ok(())
    }
}
