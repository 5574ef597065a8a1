//! Finding the one run of a pass that breaks a program, by skipping all after a limit.

use super::{Event, Listener};

/// Numbers each run of a pass on a function or the module from 1, and skips those past a limit. Mandatory passes are
/// neither numbered nor skipped.
pub struct OptBisect<W> {
    limit: Option<u64>,
    count: u64,
    write: W,
}

impl<W: FnMut(&str)> OptBisect<W> {
    /// Lets `limit` runs through, or all of them, and gives `write` a line on each.
    pub fn new(limit: Option<u64>, write: W) -> Self {
        Self { limit, count: 0, write }
    }

    /// How many runs have been numbered.
    pub fn count(&self) -> u64 {
        self.count
    }
}

impl<W: FnMut(&str)> Listener for OptBisect<W> {
    fn allow(&mut self, event: &Event<'_>) -> bool {
        self.count += 1;
        let is_allowed = self.limit.is_none_or(|limit| self.count <= limit);
        let verb = if is_allowed { "running" } else { "skipping" };
        (self.write)(&format!("bisect: {verb} ({}) {} on {}\n", self.count, event.step.name(), event.subject()));
        is_allowed
    }
}
