//! The order of blocks and of the instructions in them, kept apart from their data.

use super::Body;
use super::body::InstPlace;
use crate::{Block, Inst};

/// The gap between the ranks of appended instructions. It leaves room for 24 insertions at one point.
const RANK_STEP: u64 = 1 << 24;

impl Body {
    /// Puts an unplaced instruction before `next` in `block`, or at its end.
    #[inline]
    pub(super) fn place(&mut self, inst: Inst, block: Block, next: Option<Inst>) {
        assert!(!self.is_placed(inst), "{inst} is already placed");
        let Some(next) = next else {
            self.places[inst] = self.claim_end(block, inst);
            return self.count_move(inst);
        };
        let InstPlace { prev, rank: high, .. } = self.places[next];
        let (prev, low) = (prev.expand(), prev.expand().map_or(0, |prev| self.places[prev].rank));
        let rank = low + (high - low) / 2;
        self.places[inst] = InstPlace { block: block.into(), prev: prev.into(), next: next.into(), rank };
        *prev.map_or(&mut self.blocks[block].first, |prev| &mut self.places[prev].next) = inst.into();
        self.places[next].prev = inst.into();
        if rank == low {
            self.spread_ranks(inst, low);
        }
        self.placed_insts += 1;
        self.count_move(inst);
    }

    /// Ends `block` with an instruction that is about to be made, and gives its place.
    #[inline(always)]
    pub(super) fn claim_end(&mut self, block: Block, inst: Inst) -> InstPlace {
        let (stamp, mut rank) = (self.next_stamp(), RANK_STEP);
        let data = &mut self.blocks[block];
        let prev = std::mem::replace(&mut data.last, inst.into());
        data.touched = stamp;
        match prev.expand() {
            Some(prev) => {
                let place = &mut self.places[prev];
                (place.next, rank) = (inst.into(), place.rank + RANK_STEP);
            }
            None => data.first = inst.into(),
        }
        self.placed_insts += 1;
        InstPlace { block: block.into(), prev, next: None.into(), rank }
    }

    /// Moves `first` and the rest of its block to the end of `to`. Both blocks count as changed, but of the
    /// instructions only the last.
    pub(super) fn splice_tail(&mut self, first: Inst, to: Block) {
        let (from, stamp) = (self.block_of(first), self.next_stamp());
        let (kept, joined) = (self.places[first].prev, self.blocks[to].last);
        let last = std::mem::replace(&mut self.blocks[from].last, kept);
        *kept.expand().map_or(&mut self.blocks[from].first, |prev| &mut self.places[prev].next) = None.into();
        *joined.expand().map_or(&mut self.blocks[to].first, |prev| &mut self.places[prev].next) = first.into();
        (self.places[first].prev, self.blocks[to].last) = (joined, last);
        let (mut cursor, mut rank) = (Some(first), joined.expand().map_or(0, |prev| self.places[prev].rank));
        while let Some(inst) = cursor {
            let place = &mut self.places[inst];
            rank += RANK_STEP;
            (place.block, place.rank, cursor) = (to.into(), rank, place.next.expand());
        }
        self.blocks[from].touched = stamp;
        self.count_move(last.expect("the block had an instruction"));
    }

    /// Makes room by spreading out the shortest run from `first` whose span exceeds the square of its length, which
    /// costs O(log n) amortized (Dietz and Sleator, "Two algorithms for maintaining order in a list").
    #[cold]
    fn spread_ranks(&mut self, first: Inst, low: u64) {
        let (mut count, mut end) = (1, self.next_inst(first));
        while let Some(inst) = end.filter(|&inst| self.places[inst].rank - low <= (count + 1) * (count + 1)) {
            count += 1;
            end = self.next_inst(inst);
        }
        let step = end.map_or(RANK_STEP, |end| (self.places[end].rank - low) / (count + 1));
        let mut cursor = Some(first);
        for index in 1..=count {
            let place = &mut self.places[cursor.expect("the run was just walked")];
            place.rank = low + index * step;
            cursor = place.next.expand();
        }
    }

    #[inline]
    pub(super) fn unplace(&mut self, inst: Inst) {
        let block = self.block_of(inst);
        self.count_move(inst);
        let InstPlace { prev, next, .. } = std::mem::take(&mut self.places[inst]);
        *prev.expand().map_or(&mut self.blocks[block].first, |prev| &mut self.places[prev].next) = next;
        *next.expand().map_or(&mut self.blocks[block].last, |next| &mut self.places[next].prev) = prev;
        self.placed_insts -= 1;
    }

    #[inline]
    fn count_move(&mut self, inst: Inst) {
        self.touch(inst);
        self.graph_edits += u64::from(self.op(inst).is_terminator());
    }

    /// Puts an unplaced block after `prev`, or first.
    pub(super) fn place_block(&mut self, block: Block, prev: Option<Block>) {
        assert!(!self.has_block(block), "{block} is already placed");
        let next = prev.map_or(self.first_block, |prev| self.blocks[prev].next).expand();
        self.blocks[block].placed = true;
        self.join_blocks(prev, Some(block));
        self.join_blocks(Some(block), next);
    }

    pub(super) fn unplace_block(&mut self, block: Block) {
        assert!(self.has_block(block), "{block} is not placed");
        let data = &mut self.blocks[block];
        data.placed = false;
        let (prev, next) = (data.prev.take(), data.next.take());
        self.join_blocks(prev, next);
    }

    fn join_blocks(&mut self, prev: Option<Block>, next: Option<Block>) {
        *prev.map_or(&mut self.first_block, |prev| &mut self.blocks[prev].next) = next.into();
        *next.map_or(&mut self.last_block, |next| &mut self.blocks[next].prev) = prev.into();
        self.edits += 1;
        self.graph_edits += 1;
    }
}
