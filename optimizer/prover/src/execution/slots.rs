//! Stack slots.
//!
//! A slot that nothing else can reach has an array of its own, which nobody compares. One whose pointer gets out lies
//! in the shared memory from the start, at an address that the two versions agree on. Which slots those are shows only
//! as the execution goes, which then starts again.

use std::rc::Rc;

use llathe_ir::{AttrKind, Captures, Global, Inst, Intrinsic, Op};
use rustc_hash::FxHashMap;

use super::control::Frame;
use super::objects::{self, Object, ObjectKind};
use super::{Counted, Execution, Result, Scalars, Side, State, unsupported};
use crate::terms::{Place, Role, Scalar, Term};

/// One execution of an `alloca`. One that both versions have belongs to neither.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Origin {
    side: Option<Side>,
    function: Global,
    inst: Inst,
    nth: u32,
}

/// What makes slots of the two versions the same one, with their size and alignment.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Identity(Match, Term, u64);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Match {
    Kept(Origin),
    /// By the order in which they got out, or were made.
    Shared(usize),
    Private(u32),
}

/// A slot at one point of the execution.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Slot {
    /// Its bytes, if it is private.
    pub array: Option<Term>,
    pub is_live: Term,
}

struct Record {
    origin: Origin,
    pointer: Scalar,
    size: Term,
    is_shared: bool,
    has_markers: bool,
    has_ended: bool,
    /// Whether its function has returned.
    is_released: bool,
    /// The objects whose pointers have been stored in it.
    holds: Vec<Term>,
}

pub(super) struct Slots<'e> {
    escaped: &'e mut Vec<Origin>,
    /// How many of those this execution started with.
    foreseen: usize,
    records: Vec<Record>,
    by_object: FxHashMap<Term, usize>,
    /// Those whose addresses the new version has used as numbers.
    observed: Vec<usize>,
}

impl<'e> Slots<'e> {
    pub fn new(escaped: &'e mut Vec<Origin>) -> Self {
        Self {
            foreseen: escaped.len(),
            escaped,
            records: Vec::new(),
            by_object: FxHashMap::default(),
            observed: Vec::new(),
        }
    }
}

impl<'a> Execution<'a, '_> {
    pub fn has_new_escapes(&self) -> bool {
        self.slots.escaped.len() > self.slots.foreseen
    }

    /// Whether a callee may reach the function's stack, which has the copies of `byval` arguments too.
    pub(super) fn has_shared_slots(&self) -> bool {
        let mut sets = self.cx.all_param_attrs(self.claim.before_attrs).iter();
        !self.slots.escaped.is_empty() || sets.any(|&set| self.cx.has_attr(set, AttrKind::ByVal))
    }

    pub(super) fn stop_at_escapes(&self) -> Result<()> {
        if self.has_new_escapes() { unsupported("this many stack slots that point to each other") } else { Ok(()) }
    }

    pub(super) fn alloca(&mut self, frame: &mut Frame<'a>, inst: Inst) -> Result<Scalars> {
        let (f, width) = (frame.f, self.pointer_bits());
        let Op::Alloca { allocated, align, in_alloca: false, swift_error: false } = f.op(inst) else {
            return unsupported("`inalloca` or `swifterror`");
        };
        self.width_of(f.result_type(inst))?;
        let count = self.get(frame, f.operand(inst, 0))?[0];
        let count = self.definite(count)?.bits;
        let Some(stride) = self.cx.alloc_size(allocated) else { return unsupported("a slot without a fixed size") };
        let wide = width + self.terms.width(count);
        let factors = [self.size(stride)?, count].map(|factor| self.terms.resize(factor, wide, false));
        let size = self.terms.mul(factors[0], factors[1]);
        let fits = self.terms.fits(size, width - 1, false);
        self.require(fits)?;
        let size = self.terms.truncate(size, width - 1);
        let size = self.terms.resize(size, width, false);
        let has_markers = f.users(inst).any(|user| f.intrinsic(user) == Some(Intrinsic::LifetimeStart));
        Ok([self.make_slot(frame, inst, size, align.bytes(), !has_markers)?].into())
    }

    pub(super) fn make_slot(
        &mut self,
        frame: &mut Frame<'a>,
        inst: Inst,
        size: Term,
        align: u64,
        is_live: bool,
    ) -> Result<Scalar> {
        let (f, other) = (frame.f, self.other_version());
        let is_kept = frame.depth == 0
            && self.claim.is_edited
            && (inst.as_u32() as usize) < other.inst_id_bound()
            && other.is_placed(inst);
        let nth = self.count(Counted::Alloca(f.id, inst));
        let origin = Origin { side: (!is_kept).then_some(self.side), function: f.id, inst, nth };
        let mut peers = self.slots.escaped[..self.slots.foreseen].iter().filter(|it| it.side == origin.side);
        let position = peers.position(|&it| it == origin);
        let matched = match position {
            _ if is_kept => Match::Kept(origin),
            Some(position) => Match::Shared(position),
            None => Match::Private(self.count(Counted::PrivateSlot)),
        };
        let (object, index) = self.identify(objects::Identity::Slot(Identity(matched, size, align)))?;
        let pointer = Scalar { object, ..Scalar::defined(self.aligned_address(index, align)) };
        let record = Record {
            origin,
            pointer,
            size,
            is_shared: position.is_some(),
            has_markers: !is_live,
            has_ended: false,
            is_released: false,
            holds: Vec::new(),
        };
        let slot = *self.slots.by_object.entry(object).or_insert(self.slots.records.len());
        self.slots.records.splice(slot..self.slots.records.len().min(slot + 1), [record]);
        self.objects.known.insert(object, Object { base: pointer.bits, size, kind: ObjectKind::Slot(slot) });
        let array = position.is_none().then(|| self.terms.blank());
        self.set_slot(slot, Slot { array, is_live: is_live.into() });
        frame.slots.push(slot);
        Ok(pointer)
    }

    pub(super) fn slot(&self, slot: usize) -> Option<Slot> {
        *self.state.slots.get(slot)?
    }

    pub(super) fn set_slot(&mut self, slot: usize, state: Slot) {
        if Rc::strong_count(&self.state.slots) > 1 {
            self.terms.steps += self.state.slots.len() as u64 / 8;
        }
        let slots = Rc::make_mut(&mut self.state.slots);
        slots.resize(slots.len().max(slot + 1), None);
        slots[slot] = Some(state);
    }

    pub(super) fn is_live(&self, slot: usize) -> Term {
        self.slot(slot).map_or(Term::FALSE, |slot| slot.is_live)
    }

    /// The slot that an object is, if it is a private one.
    pub(super) fn private_slot(&self, object: Term) -> Option<usize> {
        self.slots.by_object.get(&object).copied().filter(|&slot| !self.slots.records[slot].is_shared)
    }

    pub(super) fn has_same_slots(&mut self, a: Term, b: Term) -> bool {
        let slots = |this: &mut Self, object| {
            let mut objects = this.choices(object);
            objects.retain(|object| this.slots.by_object.contains_key(object));
            objects
        };
        let (a, b) = (slots(self, a), slots(self, b));
        a.iter().all(|it| b.contains(it)) && b.iter().all(|it| a.contains(it))
    }

    pub(super) fn mark_lifetime(&mut self, pointer: Scalar, starts: bool) -> Result<()> {
        let Some(&slot) = self.slots.by_object.get(&pointer.object) else {
            return if pointer.poison == Term::TRUE {
                Ok(())
            } else {
                unsupported("the lifetime of what is no stack slot")
            };
        };
        if !starts {
            self.end_lifetime(slot);
            return Ok(());
        }
        let Record { pointer, size, is_shared, has_ended, .. } = self.slots.records[slot];
        if is_shared && (has_ended || self.is_live(slot) != Term::FALSE) {
            let (place, contents) =
                (self.place(pointer, Term::FALSE), self.outside.array(&mut self.terms, Role::Contents.into()));
            self.state.memory = self.terms.copy(self.state.memory, place, size, contents, place);
        }
        let array = (!is_shared).then(|| self.terms.blank());
        self.set_slot(slot, Slot { array, is_live: Term::TRUE });
        Ok(())
    }

    pub(super) fn end_lifetime(&mut self, slot: usize) {
        let (Record { pointer, size, is_shared, .. }, was_live) = (&self.slots.records[slot], self.is_live(slot));
        let (pointer, size, is_shared) = (*pointer, *size, *is_shared);
        if is_shared && was_live != Term::FALSE {
            let (place, poison) = (self.place(pointer, Term::FALSE), Scalar::new(self.terms.int(8, 0), Term::TRUE));
            self.state.memory = self.filled(self.state.memory, place, size, poison);
        }
        self.slots.records[slot].has_ended = true;
        let array = (!is_shared).then(|| self.terms.blank());
        self.set_slot(slot, Slot { array, is_live: Term::FALSE });
    }

    pub(super) fn release(&mut self, slot: usize) {
        self.slots.records[slot].is_released = true;
    }

    pub(super) fn is_released(&self, slot: usize) -> bool {
        self.slots.records[slot].is_released
    }

    pub(super) fn merge_slots(&mut self, selector: Term, first: &mut State, second: &State) {
        if Rc::ptr_eq(&first.slots, &second.slots) {
            return;
        }
        let slots = Rc::make_mut(&mut first.slots);
        slots.resize(slots.len().max(second.slots.len()), None);
        self.terms.steps += slots.len() as u64 / 4;
        for (ours, theirs) in slots.iter_mut().zip(&*second.slots).filter(|(ours, theirs)| ours != theirs) {
            *ours = match (*ours, *theirs) {
                (Some(yes), Some(no)) => Some(Slot {
                    array: yes.array.zip(no.array).map(|(yes, no)| self.terms.ite(selector, yes, no)),
                    is_live: self.terms.ite(selector, yes.is_live, no.is_live),
                }),
                (yes, no) => yes.or(no),
            };
        }
    }

    /// Whether each slot that others can reach is live now if it was in `before`.
    pub(super) fn keeps_slots_live(&mut self, before: &State) -> Term {
        let pairs = before.slots.iter().zip(&*self.state.slots).filter_map(|(before, now)| before.zip(*now));
        let shared = pairs.filter(|(before, _)| before.array.is_none());
        let conditions: Vec<Term> =
            shared.map(|(before, now)| self.terms.implies(before.is_live, now.is_live)).collect();
        self.terms.all(conditions)
    }

    /// Notes that pointers to `object` are seen elsewhere, or else through the function's result.
    pub(super) fn capture(&mut self, object: Term, what: Captures, is_returned: bool) {
        for object in self.choices(object).into_iter().filter(|&object| object != Term::NO_OBJECT) {
            self.trace().captures.entry(object).or_insert([Captures::empty(); 2])[usize::from(is_returned)] |= what;
            if what.intersects(Captures::PROVENANCE) {
                self.share(object);
            }
        }
    }

    /// Notes that the new version uses the address of `object` as a number.
    pub(super) fn observe_address(&mut self, object: Term) {
        for object in self.choices(object).into_iter().filter(|_| self.side == Side::After) {
            let observed = &mut self.slots.observed;
            observed.extend(self.slots.by_object.get(&object).filter(|slot| !observed.contains(slot)));
        }
    }

    /// Slots that the new version keeps live at different times may share an address, which the old one might not
    /// be able to follow.
    pub(super) fn refuse_shared_addresses(&self) -> Result<()> {
        let Slots { observed, records, .. } = &self.slots;
        let may_share = observed.len() > 1 && observed.iter().any(|&slot| records[slot].has_markers);
        if may_share { unsupported("the addresses of several stack slots that have lifetimes") } else { Ok(()) }
    }

    /// Notes that others can reach the bytes of `object`.
    pub(super) fn share(&mut self, object: Term) {
        for object in self.choices(object) {
            let origin = self.private_slot(object).map(|slot| self.slots.records[slot].origin);
            if let Some(origin) = origin.filter(|origin| !self.slots.escaped.contains(origin)) {
                self.slots.escaped.push(origin);
            }
        }
    }

    /// The objects whose pointers have been stored in a private slot.
    pub(super) fn held(&mut self, slot: usize) -> &mut Vec<Term> {
        &mut self.slots.records[slot].holds
    }

    pub(super) fn place(&self, pointer: Scalar, tags: Term) -> Place {
        Place { address: pointer.bits, object: pointer.object, tags }
    }
}
