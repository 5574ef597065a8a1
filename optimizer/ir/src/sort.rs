//! Sorting that is fast natively and small in WebAssembly.
//!
//! The standard sorts are compiled anew for each comparison, at some 5 KB each. In WebAssembly, where they would be a
//! sixteenth of the download, all callers share one that calls back. Both ways give the same order.

use std::cmp::Ordering;

const IS_SHARED: bool = cfg!(target_family = "wasm");

/// Up to this many items are sorted by insertion, which allocates nothing.
const FEW: usize = 12;

/// The sorts of a slice, for code that also ships to browsers: natively they are the standard ones, and in
/// WebAssembly all callers share one copy. The order is the same in both.
pub trait Sort<T> {
    /// Like `sort_unstable`, for items that cannot be told apart if they are equal.
    fn sort_values(&mut self)
    where
        T: Ord;

    /// Like `sort_by_key`.
    fn sort_on<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    /// Like `sort_by`.
    fn sort_with(&mut self, compare: impl FnMut(&T, &T) -> Ordering);
}

impl<T> Sort<T> for [T] {
    #[inline]
    fn sort_values(&mut self)
    where
        T: Ord,
    {
        if IS_SHARED { sort_shared(self, T::lt) } else { self.sort_unstable() }
    }

    #[inline]
    fn sort_on<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        if IS_SHARED { sort_shared(self, |a, b| key(a) < key(b)) } else { self.sort_by_key(key) }
    }

    #[inline]
    fn sort_with(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        if IS_SHARED { sort_shared(self, |a, b| compare(a, b).is_lt()) } else { self.sort_by(compare) }
    }
}

/// Items that are known only by their positions.
trait Sequence {
    fn is_less(&mut self, first: usize, second: usize) -> bool;
    fn swap(&mut self, first: usize, second: usize);
}

impl<T, F: FnMut(&T, &T) -> bool> Sequence for (&mut [T], F) {
    fn is_less(&mut self, first: usize, second: usize) -> bool {
        (self.1)(&self.0[first], &self.0[second])
    }

    fn swap(&mut self, first: usize, second: usize) {
        self.0.swap(first, second);
    }
}

fn sort_shared<T>(items: &mut [T], is_less: impl FnMut(&T, &T) -> bool) {
    sort_sequence(items.len(), &mut (items, is_less));
}

#[inline(never)]
fn sort_sequence(length: usize, items: &mut dyn Sequence) {
    if length <= FEW {
        for mut at in 1..length {
            while at > 0 && items.is_less(at, at - 1) {
                items.swap(at, at - 1);
                at -= 1;
            }
        }
        return;
    }
    let mut sources: Vec<usize> = (0..length).collect();
    // Of equal items the earlier is less, so the order is stable and one call back decides.
    sources.sort_unstable_by(|&a, &b| match a.cmp(&b) {
        Ordering::Less if items.is_less(b, a) => Ordering::Greater,
        Ordering::Greater if items.is_less(a, b) => Ordering::Less,
        by_position => by_position,
    });
    for start in 0..length {
        let mut at = start;
        while sources[at] != start {
            let source = std::mem::replace(&mut sources[at], at);
            items.swap(at, source);
            at = source;
        }
        sources[at] = at;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn the_shared_sort_gives_the_order_of_a_stable_one() {
        let mut random = Random::new(0);
        for _ in 0..256 {
            let mut items: Vec<(usize, u64)> = (0..random.index(5 * FEW)).map(|at| (at, random.below(9))).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.1);
            sort_shared(&mut items, |a, b| a.1 < b.1);
            assert_eq!(items, expected);
        }
    }
}
