//! Counts changes, and notes where they were made, so that a pass can skip what it has already seen.

use super::{Body, Editor};
use crate::{Block, Inst, Value};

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

    /// Whether `inst` and its operands are as they were when the body was [marked](Editor::mark_simplified).
    #[inline]
    pub fn is_simplified(&self, inst: Inst) -> bool {
        let is_old = |inst| !self.inst_changed_since(inst, self.simplified_at);
        self.simplified_at != 0 && is_old(inst) && self.operand_insts(inst).all(is_old)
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

impl Editor<'_> {
    /// Notes whether the peephole rules have nothing left to do, as the body is now. That is no edit.
    pub fn mark_simplified(&mut self, is_simplified: bool) {
        self.body.simplified_at = if is_simplified { self.edits } else { 0 };
    }

    /// Has passes look at `inst` again, as something outside the body has changed that it depends on.
    pub fn mark_changed(&mut self, inst: Inst) {
        self.body.touch(inst);
    }

    /// Lets `copy` count as old if its `original` in `source` [is simplified](Body::is_simplified), and the same
    /// rules apply to both: their operands are of the same kinds, and they have as many uses.
    #[inline]
    pub fn inherit_age(&mut self, copy: Inst, source: &Body, original: Inst) {
        let (ours, theirs) = (self.operands(copy), source.operands(original));
        let is_alike =
            |(ours, theirs): (&Value, &Value)| theirs.as_param().is_none() && ours.is_const() == theirs.is_const();
        if source.is_simplified(original)
            && ours.len() == theirs.len()
            && ours.iter().zip(theirs).all(is_alike)
            && self.uses(copy).take(2).count() == source.uses(original).take(2).count()
        {
            self.body.insts[copy].touched = Stamp(0);
        }
    }
}
