//! What passes count. The counters belong to one run.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Add, AddAssign, Sub, SubAssign};

use serde::{Deserialize, Serialize};

/// Counters by `pass.counter` name. They add and subtract counter by counter, and stop at 0; they display as a table
/// and serialize as one map.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statistics(BTreeMap<String, u64>);

impl Statistics {
    /// The value of a counter, or 0.
    pub fn get(&self, name: &str) -> u64 {
        self.0.get(name).copied().unwrap_or(0)
    }

    /// Every counter that is not 0, by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u64)> {
        self.0.iter().map(|(name, &count)| (name.as_str(), count))
    }

    /// Whether nothing was counted.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn increase(&mut self, name: String, amount: u64) {
        let count = self.0.entry(name).or_default();
        *count = count.saturating_add(amount);
    }
}

impl AddAssign<&Self> for Statistics {
    fn add_assign(&mut self, other: &Self) {
        other.iter().for_each(|(name, amount)| self.increase(name.to_owned(), amount));
    }
}

impl SubAssign<&Self> for Statistics {
    fn sub_assign(&mut self, other: &Self) {
        self.0.retain(|name, count| {
            *count = count.saturating_sub(other.get(name));
            *count > 0
        });
    }
}

impl Add<&Self> for Statistics {
    type Output = Self;

    fn add(mut self, other: &Self) -> Self {
        self += other;
        self
    }
}

impl Sub<&Self> for Statistics {
    type Output = Self;

    fn sub(mut self, other: &Self) -> Self {
        self -= other;
        self
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|(name, count)| writeln!(f, "{count:10} {name}"))
    }
}
