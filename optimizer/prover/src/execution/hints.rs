//! Brings the new version back to the terms of the old one, so that a change costs only where it is.
//!
//! A pass keeps the ids of what it leaves in place. Where such a block or instruction gets other terms than before, a
//! quick proof that they refine the old ones lets the execution go on with those. That only makes the new version less
//! defined, so what is then proved of it still holds. A wrong guess costs steps, and nothing else.

use llathe_ir::{Block, Inst, Op};
use rustc_hash::FxHashMap;

use super::control::Frame;
use super::refinement::HINT_SHARE;
use super::{Execution, Result, Scalars, Side, State};
use crate::solver::Answer;

#[derive(Default)]
pub(super) struct Hints {
    states: FxHashMap<(Block, u32), State>,
    operands: FxHashMap<(Inst, u32), Vec<Scalars>>,
}

impl<'a> Execution<'a, '_> {
    pub(super) fn align_state(&mut self, block: Block, visit: u32) {
        if self.side == Side::Before {
            self.hints.states.extend(self.claim.is_edited.then(|| ((block, visit), self.state.clone())));
            return;
        }
        let Some(old) = self.hints.states.remove(&(block, visit)) else { return };
        let (theirs, ours) = (self.paths.condition(old.path), self.guard());
        let differs = self.terms.xor(theirs, ours);
        if theirs != ours && self.glance(differs, true.into(), HINT_SHARE) != Answer::Impossible {
            return;
        }
        self.state.path = old.path;
        let has_same_history = self.terms.eq(old.history, self.state.history);
        if !self.is_evident(has_same_history) {
            return;
        }
        self.state.history = old.history;
        if self.version(Side::After).single_predecessor(block).is_none() {
            let refines = self.memory_refines(old.memory);
            if self.is_evident(refines) {
                self.state.memory = old.memory;
            }
        }
    }

    /// The first `count` operands of an instruction whose effect depends on them.
    pub(super) fn operands(&mut self, frame: &Frame<'a>, inst: Inst, count: usize) -> Result<Vec<Scalars>> {
        let (f, other) = (frame.f, self.other_version());
        let values = f.body().operands(inst)[..count].iter();
        let mut operands = values.map(|&value| self.get(frame, value)).collect::<Result<Vec<_>>>()?;
        let is_kept = || {
            (inst.as_u32() as usize) < other.inst_id_bound() && other.is_placed(inst) && other.op(inst) == f.op(inst)
        };
        if frame.depth > 0 || !self.claim.is_edited || !is_kept() {
            return Ok(operands);
        } else if self.side == Side::Before {
            self.hints.operands.insert((inst, frame.visit), operands.clone());
            return Ok(operands);
        }
        // A branch may have swapped its targets, and an exit may have been merged with others.
        let targets = |f: llathe_ir::Function<'a>| &f.body().operands(inst)[1..];
        let is_comparable = match f.op(inst) {
            Op::CondBr | Op::Switch => targets(f) == targets(other),
            op => op != Op::Ret,
        };
        let old = self.hints.operands.remove(&(inst, frame.visit)).filter(|_| is_comparable);
        for (index, (ours, theirs)) in operands.iter_mut().zip(old.unwrap_or_default()).enumerate() {
            if f.type_of(f.operand(inst, index)) != other.type_of(other.operand(inst, index)) {
                continue;
            }
            for (ours, theirs) in ours.iter_mut().zip(theirs).filter(|(ours, theirs)| *ours != theirs) {
                // A private slot is reached by its own number alone, which the other version need not share.
                let refines = self.refines(theirs, *ours);
                if self.has_same_slots(theirs.object, ours.object) && self.is_evident(refines) {
                    *ours = theirs;
                }
            }
        }
        Ok(operands)
    }
}
