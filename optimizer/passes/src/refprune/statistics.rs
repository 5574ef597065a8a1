//! How many calls each subpass removed.

use std::fmt;
use std::ops::{Add, AddAssign, Sub, SubAssign};

use crate::Statistics;

const NAMES: [&str; 4] = ["basicblock", "diamond", "fanout", "fanout_raise"];

/// The calls that `refprune` removed, by subpass. Make it from the [`Statistics`] of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RefPruneStats {
    /// Pairs in one block, and calls on a null pointer.
    pub basicblock: u64,
    /// Diamonds.
    pub diamond: u64,
    /// Fanouts.
    pub fanout: u64,
    /// Fanouts in which a path may raise.
    pub fanout_raise: u64,
}

impl RefPruneStats {
    /// All removed calls.
    pub fn total(self) -> u64 {
        self.counts().into_iter().sum()
    }

    fn counts(self) -> [u64; 4] {
        [self.basicblock, self.diamond, self.fanout, self.fanout_raise]
    }

    fn from_fn(count: impl FnMut(usize) -> u64) -> Self {
        let [basicblock, diamond, fanout, fanout_raise] = std::array::from_fn(count);
        Self { basicblock, diamond, fanout, fanout_raise }
    }

    pub(super) fn counters(self) -> [(&'static str, u64); 4] {
        std::array::from_fn(|index| (NAMES[index], self.counts()[index]))
    }
}

impl From<&Statistics> for RefPruneStats {
    fn from(statistics: &Statistics) -> Self {
        Self::from_fn(|index| statistics.get(&format!("refprune.{}", NAMES[index])))
    }
}

impl Add for RefPruneStats {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::from_fn(|index| self.counts()[index].saturating_add(other.counts()[index]))
    }
}

/// A count that would fall below zero is zero.
impl Sub for RefPruneStats {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::from_fn(|index| self.counts()[index].saturating_sub(other.counts()[index]))
    }
}

impl AddAssign for RefPruneStats {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for RefPruneStats {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl fmt::Display for RefPruneStats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.counters().map(|(name, count)| format!("{name}={count}")).join(" "))
    }
}
