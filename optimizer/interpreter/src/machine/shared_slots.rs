//! Lets the function after a pass put stack slots that are never live at once at one address, as a code generator may.

use std::cell::Cell;
use std::ops::Range;

use llathe_ir::{Function, Inst, Intrinsic, Op, Type, ValueKind};
use llathe_libc::Result;
use rustc_hash::FxHashSet;

use super::Machine;
use crate::value::{Provenance, Word};

/// How many slots of a run are considered, as each pair of them costs a walk over their function.
const MAX_SLOTS: usize = 16;

#[derive(Default)]
pub(crate) struct SharedSlots {
    places: Vec<Place>,
    considered: usize,
    /// Whether an integer has been taken for a pointer to a shared place, which does not tell the slot that it means.
    pub is_ambiguous: Cell<bool>,
}

/// Room for any of the slots of one frame that have lifetime markers.
struct Place {
    addresses: Range<u64>,
    /// The slot that it was made for.
    first: Provenance,
    allocas: Vec<Inst>,
}

impl SharedSlots {
    pub(super) fn note_lookup(&self, address: u64) {
        let is_there = |place: &Place| (place.addresses.start..=place.addresses.end).contains(&address);
        if self.places.iter().any(|place| place.allocas.len() > 1 && is_there(place)) {
            self.is_ambiguous.set(true);
        }
    }
}

impl<'m> Machine<'m> {
    /// The slot of an `alloca` with lifetime markers, if it is one that may share its address.
    pub(super) fn shared_slot(&mut self, f: Function<'m>, inst: Inst, size: u64, align: u64) -> Result<Option<Word>> {
        let Some(shared) = self.shared_slots.as_mut().filter(|it| it.considered < MAX_SLOTS) else { return Ok(None) };
        shared.considered += 1;
        let room = room(f).filter(|room| f.block_of(inst) == f.entry() && size <= room.0);
        let (Some((most_size, most_align)), Type::PTR) = (room, f.result_type(inst)) else { return Ok(None) };
        let own = &self.slots[self.frames.last().expect("a function is running").slots..];
        let is_free = |place: &&mut Place| {
            own.contains(&place.first)
                && place.allocas.iter().all(|&other| !starts_during(f, inst, other) && !starts_during(f, other, inst))
        };
        let place = shared.places.iter_mut().filter(is_free).find(|_| self.random.one_in(2));
        let address = place.map(|place| {
            place.allocas.push(inst);
            place.addresses.start
        });
        let slot = self.stack_slot(most_size, most_align, Type::PTR)?;
        if let (None, Some(shared)) = (address, &mut self.shared_slots) {
            let addresses = slot.low()..slot.low() + most_size;
            shared.places.push(Place { addresses, first: slot.provenance, allocas: vec![inst] });
        }
        let object = self.object_mut(slot.provenance);
        (object.address, object.size, object.align) = (address.unwrap_or(slot.low()), size, align);
        Ok(Some(Word::pointer(slot.bits.width(), object.address, slot.provenance)))
    }
}

/// The largest size and alignment among the slots with markers, unless a marker does not name its slot.
fn room(f: Function<'_>) -> Option<(u64, u64)> {
    let mut starts = f.insts().filter(|&inst| f.intrinsic(inst) == Some(Intrinsic::LifetimeStart));
    starts.try_fold((0, 1), |(size, most_align), start| {
        let ValueKind::Inst(slot) = f.call(start)?.args[0].kind() else { return None };
        let Op::Alloca { allocated, align, .. } = f.op(slot) else { return None };
        Some((f.cx.alloc_size(allocated)?.max(size), align.bytes().max(most_align)))
    })
}

/// Whether some path starts the lifetime of `slot` within that of `live`.
fn starts_during(f: Function<'_>, slot: Inst, live: Inst) -> bool {
    let marks = |inst, marker, slot: Inst| {
        f.intrinsic(inst) == Some(marker) && f.call(inst).is_some_and(|call| call.args[0] == slot.into())
    };
    let mut work: Vec<Inst> = f.users(live).filter(|&user| marks(user, Intrinsic::LifetimeStart, live)).collect();
    let mut seen = FxHashSet::default();
    while let Some(inst) = work.pop() {
        if marks(inst, Intrinsic::LifetimeStart, slot) {
            return true;
        } else if marks(inst, Intrinsic::LifetimeEnd, live) || !seen.insert(inst) {
            continue;
        }
        match f.next_inst(inst) {
            Some(next) => work.push(next),
            None => work.extend(f.successors(f.block_of(inst)).map(|block| f.first_non_phi(block))),
        }
    }
    false
}
