//! Use lists. The operand slots that hold one instruction, parameter or block form a doubly linked list.
//!
//! Constants have no lists, and the blocks that a phi names are not uses, so a block's uses are its incoming edges.

use std::iter::successors;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, entity_impl};

use super::Body;
use crate::{Inst, Op, Value, ValueKind};

/// An index into the operands of a body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Slot(u32);
entity_impl!(Slot, "slot");

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub user: Inst,
    pub prev: PackedOption<Slot>,
    pub next: PackedOption<Slot>,
}

impl Link {
    pub(super) fn unlinked(user: Inst) -> Self {
        Self { user, prev: None.into(), next: None.into() }
    }
}

/// One operand of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    /// The instruction.
    pub user: Inst,
    /// The position among its operands.
    pub index: usize,
}

impl Body {
    /// The uses of an instruction, parameter or block; none for a constant. Debug records do not count.
    #[inline]
    pub fn uses(&self, value: impl Into<Value>) -> impl Iterator<Item = Use> {
        self.use_slots(value.into()).map(|slot| {
            let user = self.links[slot.index()].user;
            Use { user, index: slot.index() - self.insts[user].start as usize }
        })
    }

    /// The instruction of each use.
    #[inline]
    pub fn users(&self, value: impl Into<Value>) -> impl Iterator<Item = Inst> {
        self.use_slots(value.into()).map(|slot| self.links[slot.index()].user)
    }

    /// Whether there are no uses.
    #[inline]
    pub fn is_unused(&self, value: impl Into<Value>) -> bool {
        self.first_use(value.into()).is_none()
    }

    /// Whether there is exactly one use.
    #[inline(always)]
    pub fn has_one_use(&self, value: impl Into<Value>) -> bool {
        self.first_use(value.into()).is_some_and(|slot| self.links[slot.index()].next.is_none())
    }

    /// Whether the use lists hold exactly the operands of the placed instructions.
    pub fn use_lists_are_consistent(&self) -> bool {
        let tracked =
            |inst: Inst| self.operands(inst).iter().filter(move |&&value| self.is_tracked(inst, value)).count();
        let mut remaining: usize = self.insts().map(tracked).sum();
        let values = self.insts.keys().map(Value::from).chain(self.blocks.keys().map(Value::from)).chain(self.params());
        for value in values {
            for Use { user, index } in self.uses(value) {
                if remaining == 0 || !self.is_placed(user) || self.operands(user).get(index) != Some(&value) {
                    return false;
                }
                remaining -= 1;
            }
        }
        remaining == 0
    }

    #[inline]
    fn use_slots(&self, value: Value) -> impl Iterator<Item = Slot> {
        successors(self.first_use(value), |slot| self.links[slot.index()].next.expand())
    }

    #[inline]
    pub(super) fn first_use(&self, value: Value) -> Option<Slot> {
        match value.kind() {
            ValueKind::Inst(inst) => self.insts[inst].first_use.expand(),
            ValueKind::Param(index) => self.params[index as usize].first_use.expand(),
            ValueKind::Block(block) => self.blocks[block].first_use.expand(),
            ValueKind::Const => None,
        }
    }

    #[inline]
    pub(super) fn is_tracked(&self, user: Inst, value: Value) -> bool {
        !value.is_const() && (value.as_block().is_none() || self.op(user) != Op::Phi)
    }

    /// The head of the list that a use of `value` belongs in, if any. An edge that is about to change is counted here.
    #[inline(always)]
    fn list_head(&mut self, value: Value, is_in_phi: impl FnOnce(&Self) -> bool) -> Option<&mut PackedOption<Slot>> {
        match value.kind() {
            ValueKind::Inst(inst) => Some(&mut self.insts[inst].first_use),
            ValueKind::Param(index) => Some(&mut self.params[index as usize].first_use),
            ValueKind::Block(block) if !is_in_phi(self) => {
                self.graph_edits += 1;
                self.blocks[block].touched = self.next_stamp();
                Some(&mut self.blocks[block].first_use)
            }
            _ => None,
        }
    }

    /// Stores `value` in a slot that is in no list.
    #[inline]
    pub(super) fn link(&mut self, slot: usize, value: Value) {
        self.operands[slot] = value;
        let Some(head) = self.list_head(value, |body| body.op(body.links[slot].user) == Op::Phi) else { return };
        let next = std::mem::replace(head, Slot::new(slot).into());
        self.links[slot].prev = None.into();
        self.links[slot].next = next;
        if let Some(next) = next.expand() {
            self.links[next.index()].prev = Slot::new(slot).into();
        }
    }

    /// Adds a slot at the end, which holds `value` for `user`.
    #[inline(always)]
    pub(super) fn push_slot(&mut self, user: Inst, value: Value, is_phi: bool) {
        let slot = Slot::new(self.links.len()).into();
        let next = self.list_head(value, |_| is_phi).map_or(None.into(), |head| std::mem::replace(head, slot));
        if let Some(next) = next.expand() {
            self.links[next.index()].prev = slot;
        }
        self.operands.push(value);
        self.links.push(Link { next, ..Link::unlinked(user) });
    }

    /// Takes a slot out of its list.
    #[inline(always)]
    pub(super) fn unlink(&mut self, slot: usize) {
        let value = self.operands[slot];
        if value.is_const() {
            return;
        }
        let Link { user, prev, next } = self.links[slot];
        if let Some(used) = value.as_inst() {
            self.insts[used].touched = self.next_stamp();
        }
        let Some(head) = self.list_head(value, |body| body.op(user) == Op::Phi) else { return };
        match prev.expand() {
            Some(prev) => self.links[prev.index()].next = next,
            None => *head = next,
        }
        if let Some(next) = next.expand() {
            self.links[next.index()].prev = prev;
        }
    }
}
