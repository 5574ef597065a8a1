//! Which reduction to try next, and at which of its places.

use std::ops::Range;

/// In a coarse round a reduction is left after this many failures in a row. Its small chunks are many, and cheaper to
/// try once the others have shrunk the module.
const PATIENCE: usize = 16;
/// Rounds are coarse for as long as each removes one part in this many of the text.
const COARSE_GAIN: usize = 10;

pub(crate) struct Schedule {
    reductions: usize,
    /// The reduction whose turn it is.
    current: Option<usize>,
    /// The length of a chunk in this sweep, and how many places the sweep has left. It goes from the last to the
    /// first, which meets uses before their definitions, and lets the places that are left keep their numbers.
    chunk: usize,
    remaining: usize,
    failures: usize,
    has_gained: bool,
    /// How many reductions in a row have failed at every single place.
    exhausted: usize,
    /// In a coarse round, the module's size at its start.
    coarse_from: Option<usize>,
}

impl Schedule {
    pub fn new(reductions: usize, size: usize) -> Self {
        let coarse_from = Some(size);
        Self {
            reductions,
            current: None,
            chunk: 0,
            remaining: 0,
            failures: 0,
            has_gained: false,
            exhausted: 0,
            coarse_from,
        }
    }

    /// A reduction and a chunk of its places. `count` tells how many places one has in the module, whose size is given.
    pub fn next(&mut self, size: usize, count: &mut dyn FnMut(usize) -> usize) -> Option<(usize, Range<usize>)> {
        loop {
            let has_patience = self.coarse_from.is_none() || self.failures < PATIENCE;
            match self.current {
                _ if self.exhausted >= self.reductions => return None,
                Some(current) if has_patience && self.remaining > 0 => {
                    let chunk = self.remaining.saturating_sub(self.chunk)..self.remaining;
                    (self.remaining, self.failures) = (chunk.start, self.failures + 1);
                    return Some((current, chunk));
                }
                Some(current) if has_patience && self.chunk > 1 => {
                    self.remaining = count(current);
                    self.chunk = self.chunk.min(self.remaining).div_ceil(2);
                }
                _ => {
                    self.remaining = count(self.pass_turn(size));
                    self.chunk = self.remaining;
                }
            }
        }
    }

    /// Notes that the latest chunk has been accepted.
    pub fn gain(&mut self) {
        (self.has_gained, self.failures) = (true, 0);
    }

    fn pass_turn(&mut self, size: usize) -> usize {
        let is_exhausted = self.current.is_some() && !self.has_gained && self.chunk <= 1 && self.remaining == 0;
        self.exhausted = if is_exhausted { self.exhausted + 1 } else { 0 };
        (self.has_gained, self.failures) = (false, 0);
        let next = self.current.map_or(0, |current| current + 1);
        if next == self.reductions {
            self.coarse_from = self.coarse_from.filter(|&from| size < from - from / COARSE_GAIN).map(|_| size);
        }
        *self.current.insert(next % self.reductions)
    }
}
