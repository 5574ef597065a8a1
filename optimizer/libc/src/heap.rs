//! Hands out ranges of addresses, for the interpreter's objects and for `malloc` in a compiled module.
//!
//! Sizes are rounded up to one of four classes for each power of two, and a released block waits for the next
//! request of its class. The records are kept here, where a program that overruns a block cannot damage them.

use rustc_hash::FxHashMap;

/// Every block starts at a multiple of this.
pub(crate) const GRAIN: u64 = 16;

/// The free addresses of a program.
#[derive(Default)]
pub struct Heap {
    /// The addresses that have never been used.
    pub(crate) fresh: std::ops::Range<u64>,
    released: FxHashMap<u64, Vec<u64>>,
}

impl Heap {
    /// A heap that hands out these addresses.
    pub fn over(fresh: std::ops::Range<u64>) -> Self {
        Self { fresh, ..Self::default() }
    }

    /// The size of the block that serves a request.
    fn class(size: u64) -> u64 {
        let step = (1 << size.max(1).ilog2() >> 2).max(GRAIN);
        size.max(1).checked_next_multiple_of(step).unwrap_or(u64::MAX)
    }

    /// The start of a block of at least `size` bytes, if there is room.
    pub fn take(&mut self, size: u64) -> Option<u64> {
        let size = Self::class(size);
        if let Some(start) = self.released.get_mut(&size).and_then(Vec::pop) {
            return Some(start);
        }
        let start = self.fresh.start;
        self.fresh.start = start.checked_add(size).filter(|&end| end <= self.fresh.end)?;
        Some(start)
    }

    /// Takes back a block, given the size that was asked for.
    pub fn release(&mut self, start: u64, size: u64) {
        self.released.entry(Self::class(size)).or_default().push(start);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_lie_apart_and_waste_at_most_a_quarter() {
        let mut heap = Heap::over(GRAIN..1 << 30);
        for size in (0..300).chain([4096, 4097, 1 << 20 | 1]) {
            let start = heap.take(size).unwrap();
            let len = heap.fresh.start - start;
            assert!(start.is_multiple_of(GRAIN) && len >= size.max(1) && len <= size + GRAIN.max(size / 4), "{size}");
        }
    }

    #[test]
    fn a_released_block_serves_its_own_class_once() {
        let mut heap = Heap::over(0..1024);
        let block = heap.take(100).unwrap();
        heap.release(block, 100);
        assert_ne!(heap.take(113), Some(block));
        assert_eq!(heap.take(112), Some(block));
        assert_ne!(heap.take(112), Some(block));
    }

    #[test]
    fn a_request_that_does_not_fit_takes_nothing() {
        let mut heap = Heap::over(16..80);
        assert_eq!([65, u64::MAX, 64, 1].map(|size| heap.take(size)), [None, None, Some(16), None]);
    }
}
