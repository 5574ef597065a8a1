//! The stretches of a function over which a variable must keep its contents.

use llathe_ir::Sort;
use smallvec::SmallVec;

use crate::ssa::Val;

/// From `start` up to but not including `end`, the variable holds `value`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub start: u32,
    pub end: u32,
    pub value: Val,
}

/// Disjoint segments in ascending order.
#[derive(Default)]
pub(super) struct LiveRange(SmallVec<[Segment; 2]>);

impl LiveRange {
    pub fn segments(&self) -> &[Segment] {
        &self.0
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Adds a segment that starts no earlier than any other.
    pub fn push(&mut self, segment: Segment) {
        match self.0.last_mut() {
            Some(last) if last.value == segment.value && last.end >= segment.start => {
                last.end = last.end.max(segment.end)
            }
            _ => self.0.push(segment),
        }
    }

    /// Makes the last segment reach at least to `end`.
    pub fn extend_to(&mut self, end: u32) {
        if let Some(last) = self.0.last_mut() {
            last.end = last.end.max(end);
        }
    }

    /// Whether the two hold different values at some point.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        let (short, mut long) = if self.len() < other.len() {
            (self.segments(), other.segments())
        } else {
            (other.segments(), self.segments())
        };
        short.iter().any(|segment| {
            long = &long[long.partition_point(|other| other.end <= segment.start)..];
            long.iter().take_while(|other| other.start < segment.end).any(|other| other.value != segment.value)
        })
    }

    /// Adds a range that does not conflict, and returns how many segments had to move.
    pub fn absorb(&mut self, mut other: Self) -> usize {
        if other.0.first().map(|first| first.start) < self.0.first().map(|first| first.start) {
            std::mem::swap(self, &mut other);
        }
        let Some(first) = other.0.first() else { return 0 };
        let kept = self.0.partition_point(|segment| segment.start <= first.start);
        other.0.extend(self.0.drain(kept..));
        // A stable sort merges the two runs in linear time.
        other.0.sort_on(|segment| segment.start);
        other.0.iter().for_each(|&segment| self.push(segment));
        other.len()
    }
}
