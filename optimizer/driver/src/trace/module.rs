//! Runs a traced pipeline again, to see the whole module at one step.
//!
//! Within a group there is no such moment, as one function goes through all its steps before the next begins. So the
//! group is run to its end, and each function is then put back to what it was after the step.

use llathe_ir::{Body, Global, Module};
use llathe_passes::{Event, Listener};
use rustc_hash::FxHashSet;

use crate::source::{Detail, Sources};
use crate::{Error, Session, Source, Task, catalogue};

/// The module after a step.
///
/// # Errors
///
/// As [`Session::optimize`], or if there is no such step.
pub fn module_at(session: &Session<'_>, sources: Vec<Source<'_>>, step: i32) -> Result<Module, Error> {
    let (pipeline, mut sources) = (session.pipeline(Task::Optimize)?, Sources::new(sources));
    let mut module = session.read(&mut sources, Detail::Everything)?;
    if let Ok(step) = usize::try_from(step) {
        let steps = catalogue::steps(&pipeline);
        let group = steps.get(step).ok_or_else(|| Error::usage("the pipeline has no such step"))?.group;
        let end = steps.partition_point(|it| it.group <= group);
        let mut stop = Stop { step, end, saved: FxHashSet::default(), bodies: Vec::new() };
        session.run_passes(&pipeline, &mut module, &sources, Some(&mut stop))?;
        stop.bodies.into_iter().for_each(|(id, body)| module.set_body(id, Box::new(body)));
    }
    Ok(module)
}

struct Stop {
    step: usize,
    /// The first step after the group.
    end: usize,
    saved: FxHashSet<Global>,
    bodies: Vec<(Global, Body)>,
}

impl Listener for Stop {
    fn allow(&mut self, event: &Event<'_>) -> bool {
        event.step.position() < self.end
    }

    fn start(&mut self, event: &Event<'_>) {
        if let Some(f) = event.function.filter(|f| event.step.position() > self.step && self.saved.insert(f.id)) {
            self.bodies.push((f.id, f.body().clone()));
        }
    }
}
