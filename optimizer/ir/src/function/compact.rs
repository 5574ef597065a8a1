//! Closes the gaps that erased instructions leave in a body's arrays.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap};

use super::Body;
use super::body::{InstData, InstPlace};
use super::debug_records::DebugRecords;
use super::uses::{Link, Slot};
use crate::{Inst, Value};

/// Where an instruction goes: its new id, and the wrapping distance by which its operands move.
#[derive(Clone, Copy)]
struct Move {
    to: Inst,
    shift: u32,
}

impl Body {
    /// Gives the instructions new ids without gaps, if more than half of the ids are no longer in use and there are no
    /// debug records. Says whether it did, which makes every [`Inst`] held elsewhere meaningless.
    ///
    /// That is no edit: the order of ids and of uses, the blocks and the change counts stay as they are.
    pub fn compact(&mut self) -> bool {
        if self.inst_id_bound() <= 2 * self.inst_count() || self.has_debug_records() {
            return false;
        }
        let kept: Vec<Inst> = self.places.keys().filter(|&inst| self.is_placed(inst)).collect();
        let mut moves = vec![Move { to: Inst::new(0), shift: 0 }; self.inst_id_bound()];
        let mut slot_count = 0u32;
        for (index, &old) in kept.iter().enumerate() {
            let InstData { start, capacity, .. } = self.insts[old];
            moves[old.index()] = Move { to: Inst::new(index), shift: slot_count.wrapping_sub(start) };
            slot_count += capacity;
        }
        // Without room to spare, the next instruction to be made would have all of them copied again.
        let [room, slot_room] = [kept.len(), slot_count as usize].map(|count| count + count / 2);
        let old_links = std::mem::replace(&mut self.links, Vec::with_capacity(slot_room));
        let old_operands = std::mem::replace(&mut self.operands, Vec::with_capacity(slot_room));
        let inst = |old: PackedOption<Inst>| old.map(|old| moves[old.index()].to).into();
        let slot = |old: PackedOption<Slot>| {
            let shift = |old: Slot| moves[old_links[old.index()].user.index()].shift;
            old.map(|old| Slot::from_u32(old.as_u32().wrapping_add(shift(old)))).into()
        };

        let (mut insts, mut places) = (PrimaryMap::with_capacity(room), PrimaryMap::with_capacity(room));
        for &old in &kept {
            let (data, place, start) = (&self.insts[old], &self.places[old], self.operands.len());
            let user = insts.push(InstData { start: start as u32, first_use: slot(data.first_use), ..*data });
            places.push(InstPlace { prev: inst(place.prev), next: inst(place.next), ..*place });
            for index in data.start as usize..(data.start + data.len) as usize {
                let (value, Link { prev, next, .. }) = (old_operands[index], old_links[index]);
                self.operands.push(value.as_inst().map_or(value, |old| moves[old.index()].to.into()));
                self.links.push(match self.is_tracked(old, value) {
                    true => Link { user, prev: slot(prev), next: slot(next) },
                    false => Link::unlinked(user),
                });
            }
            // Spare slots stay, as outgrowing them changes the order of uses.
            for _ in data.len..data.capacity {
                self.operands.push(Value::FALSE);
                self.links.push(Link::unlinked(user));
            }
        }
        for block in self.blocks.values_mut() {
            (block.first, block.last, block.first_use) = (inst(block.first), inst(block.last), slot(block.first_use));
        }
        self.params.iter_mut().for_each(|param| param.first_use = slot(param.first_use));
        self.names.keep_insts(&kept);
        (self.insts, self.places, self.debug) = (insts, places, DebugRecords::default());
        true
    }
}
