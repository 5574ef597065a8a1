//! Counts changes, and notes where they were made, so that a pass can skip what it has already seen.

use super::Body;
use crate::{Block, Inst};

/// The edit count that the latest change to an instruction or block led to. A count too large for it stays recent.
#[derive(Clone, Copy, Default)]
pub(super) struct Stamp(u32);

impl Stamp {
    #[inline]
    fn is_after(self, count: u64) -> bool {
        u64::from(self.0) > count || self.0 == u32::MAX
    }
}

impl Body {
    /// A number that grows with every change.
    #[inline]
    pub fn edit_count(&self) -> u64 {
        self.edits
    }

    /// A number that grows with every change to the blocks or the edges between them.
    #[inline]
    pub fn graph_edit_count(&self) -> u64 {
        self.graph_edits
    }

    /// Whether `inst` was made, moved or changed, or lost a use, since [`edit_count`](Self::edit_count) was `count`.
    #[inline]
    pub fn inst_changed_since(&self, inst: Inst, count: u64) -> bool {
        self.insts[inst].touched.is_after(count)
    }

    /// Whether the instructions of `block` or the edges into it changed since [`edit_count`](Self::edit_count) was
    /// `count`.
    #[inline]
    pub fn block_changed_since(&self, block: Block, count: u64) -> bool {
        self.blocks[block].touched.is_after(count)
    }

    /// The stamp of the change that is counted next.
    #[inline]
    pub(super) fn next_stamp(&self) -> Stamp {
        Stamp((self.edits + 1).try_into().unwrap_or(u32::MAX))
    }

    /// Counts a change to `inst`.
    #[inline]
    pub(super) fn touch(&mut self, inst: Inst) {
        let stamp = self.next_stamp();
        self.insts[inst].touched = stamp;
        if let Some(block) = self.places[inst].block.expand() {
            self.blocks[block].touched = stamp;
        }
        self.edits += 1;
    }
}
