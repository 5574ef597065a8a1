//! Names and numbers as the text gives them, and tables that are indexed by either.

use std::borrow::Cow;
use std::fmt;

use rustc_hash::FxHashMap;

use super::{Parsed, error_at};

/// What follows a sigil such as `%` or `@`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Name<'a> {
    Number(u32),
    Text(Cow<'a, [u8]>),
}

impl Name<'_> {
    /// The name as the IR keeps it: a number is no name.
    pub fn text(&self) -> &[u8] {
        match self {
            Self::Number(_) => &[],
            Self::Text(text) => text,
        }
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => String::from_utf8_lossy(text).fmt(f),
        }
    }
}

/// Hands out the numbers of unnamed values, which must rise but may skip.
#[derive(Default)]
pub(super) struct Counter(u32);

impl Counter {
    /// The name under which a definition at `at` goes, given the one that it states.
    #[inline(always)]
    pub fn assign<'a>(&mut self, stated: Option<Name<'a>>, at: usize) -> Parsed<Name<'a>> {
        let number = match stated {
            Some(Name::Number(number)) if number < self.0 => return self.out_of_order(number, at),
            Some(Name::Number(number)) => number,
            Some(Name::Text(text)) if !text.is_empty() => return Ok(Name::Text(text)),
            _ => self.0,
        };
        self.0 = number.saturating_add(1);
        Ok(Name::Number(number))
    }

    #[cold]
    fn out_of_order<T>(&self, number: u32, at: usize) -> Parsed<T> {
        error_at(at, format!("numbers must rise: this is {number}, but the next free one is {}", self.0))
    }
}

/// A map from names. Numbers below a limit index an array, so that a huge one costs no memory.
pub(super) struct NameTable<'a, T> {
    dense: Vec<Option<T>>,
    dense_limit: usize,
    sparse: FxHashMap<u32, T>,
    named: FxHashMap<Cow<'a, [u8]>, T>,
}

impl<T> Default for NameTable<'_, T> {
    fn default() -> Self {
        Self { dense: Vec::new(), dense_limit: 0, sparse: FxHashMap::default(), named: FxHashMap::default() }
    }
}

impl<'a, T: Copy> NameTable<'a, T> {
    /// Empties the table, which from now on expects numbers below `dense_limit`.
    pub fn reset(&mut self, dense_limit: usize) {
        self.dense.clear();
        self.dense_limit = dense_limit;
        self.sparse = FxHashMap::default();
        // Clearing costs as much as the capacity, which one large function must not make every later one pay.
        self.named.clear();
        self.named.shrink_to(dense_limit.max(1024));
    }

    /// The entry of a number, unless it is one of the rare large ones.
    #[inline(always)]
    pub fn get_dense(&self, number: u32) -> Option<T> {
        *self.dense.get(number as usize)?
    }

    #[inline(always)]
    pub fn get_number(&self, number: u32) -> Option<T> {
        match self.dense.get(number as usize) {
            Some(&entry) => entry,
            None if self.sparse.is_empty() => None,
            None => self.sparse.get(&number).copied(),
        }
    }

    #[inline(always)]
    pub fn get(&self, name: &Name) -> Option<T> {
        match name {
            Name::Number(number) => self.get_number(*number),
            Name::Text(text) => self.named.get(&**text).copied(),
        }
    }

    /// Sets an entry and gives the one that it replaces.
    #[inline(always)]
    pub fn insert(&mut self, name: &Name<'a>, value: T) -> Option<T> {
        match *name {
            Name::Number(number) if (number as usize) < self.dense_limit => {
                let index = number as usize;
                if index >= self.dense.len() {
                    self.dense.resize((index + 32).min(self.dense_limit), None);
                }
                self.dense[index].replace(value)
            }
            Name::Number(number) => self.sparse.insert(number, value),
            Name::Text(ref text) => self.named.insert(text.clone(), value),
        }
    }
}
