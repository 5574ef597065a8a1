//! An append-only table that threads read without locking and add to under one of several locks.

use std::hash::{BuildHasher, Hash};
use std::sync::Mutex;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

const SHARDS: usize = 16;

/// An item's index, with enough of its hash to grow the table without looking at the item.
#[derive(Clone)]
struct Entry {
    hash: u32,
    index: u32,
}

pub(crate) struct Interner<T> {
    /// The first items, which are quicker to reach than those that threads have added since.
    settled: Vec<T>,
    items: boxcar::Vec<T>,
    shards: [Mutex<HashTable<Entry>>; SHARDS],
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { settled: Vec::new(), items: boxcar::Vec::new(), shards: Default::default() }
    }
}

/// No other thread may be adding to the table.
impl<T: Clone> Clone for Interner<T> {
    fn clone(&self) -> Self {
        let shards = self.shards.each_ref().map(|shard| shard.lock().expect("interning does not panic").clone().into());
        Self { settled: self.settled.clone(), items: self.items.clone(), shards }
    }
}

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<T> Interner<T> {
    #[inline]
    pub(crate) fn get(&self, index: u32) -> &T {
        self.settled.get(index as usize).unwrap_or_else(|| self.recent(index))
    }

    #[inline(never)]
    fn recent(&self, index: u32) -> &T {
        &self.items[index as usize - self.settled.len()]
    }

    pub(crate) fn settle(&mut self) {
        if !self.items.is_empty() {
            self.settled.extend(std::mem::take(&mut self.items));
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.settled.len() + self.items.count()
    }

    /// Adds an item that is equal to no other.
    pub(crate) fn push(&self, item: T) -> u32 {
        (self.settled.len() + self.items.push(item)) as u32
    }

    /// Finds the item that `key` stands for, or makes it. `make` must not use this table.
    pub(crate) fn intern_by<K: Hash>(&self, key: K, same: impl Fn(&K, &T) -> bool, make: impl FnOnce(K) -> T) -> u32 {
        let full = FxBuildHasher.hash_one(&key);
        let hash = full as u32;
        let mut shard = self.shards[(full >> 20) as usize % SHARDS].lock().expect("interning does not panic");
        if let Some(entry) = shard.find(spread(hash), |entry| entry.hash == hash && same(&key, self.get(entry.index))) {
            return entry.index;
        }
        let index = self.push(make(key));
        shard.insert_unique(spread(hash), Entry { hash, index }, |entry| spread(entry.hash));
        index
    }

    pub(crate) fn intern(&self, item: T) -> u32
    where
        T: Hash + Eq,
    {
        self.intern_by(item, T::eq, |item| item)
    }

    pub(crate) fn get_mut(&mut self, index: u32) -> &mut T {
        self.settle();
        &mut self.settled[index as usize]
    }

    pub(crate) fn for_each_mut(&mut self, visit: impl FnMut(&mut T)) {
        self.settle();
        self.settled.iter_mut().for_each(visit);
    }
}

impl<T: Hash + Eq + Clone> Interner<Box<[T]>> {
    pub(crate) fn intern_slice(&self, items: &[T]) -> u32 {
        self.intern_by(items, |key, item| **key == **item, Box::from)
    }
}
