//! Numbers things in the order in which they are first met.

use std::hash::Hash;

use rustc_hash::FxHashMap;

pub(super) struct Table<T> {
    items: Vec<T>,
    numbers: FxHashMap<T, u32>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { items: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<T: Copy + Eq + Hash> Table<T> {
    pub fn get(&self, item: T) -> Option<u64> {
        self.numbers.get(&item).map(|&number| number.into())
    }

    /// The number of `item`, which is the next one if it is new.
    pub fn number(&mut self, item: T) -> u64 {
        self.get(item).unwrap_or_else(|| {
            self.numbers.insert(item, self.items.len() as u32);
            self.items.push(item);
            self.len() - 1
        })
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn len(&self) -> u64 {
        self.items.len() as u64
    }

    /// Forgets all but the first `len`.
    pub fn truncate(&mut self, len: u64) {
        self.items.drain(len as usize..).for_each(|item| _ = self.numbers.remove(&item));
    }
}
