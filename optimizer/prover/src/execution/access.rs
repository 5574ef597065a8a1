//! Loads, stores, copies and fills.

use llathe_ir::{Access, Attachments, Captures, Inst, Op, Symbol, Type};
use llathe_passes::analysis::metadata_separates;
use smallvec::SmallVec;

use super::control::Frame;
use super::objects::ObjectKind;
use super::promises::is_about_aliasing;
use super::slots::Slot;
use super::{Execution, Key, Result, Scalars, footprint, unsupported};
use crate::terms::{Place, Scalar, Term};

/// The metadata on aliasing that has come up, with the constant that stands for each.
#[derive(Default)]
pub(super) struct Tags(Vec<(Attachments, Term)>);

/// Where the bytes of an object are.
#[derive(Clone, Copy, PartialEq)]
enum Home {
    Shared,
    Slot(usize),
    Constant(Term),
}

/// Bytes that may be accessed, and each home that they may have with the condition for it.
pub(super) struct Location {
    place: Place,
    homes: SmallVec<[(Home, Term); 1]>,
}

impl<'a> Execution<'a, '_> {
    pub(super) fn access(&mut self, frame: &Frame<'a>, inst: Inst, access: Access) -> Result<Scalars> {
        let (f, is_store) = (frame.f, matches!(frame.f.op(inst), Op::Store(_)));
        let operands = self.operands(frame, inst, 1 + usize::from(is_store))?;
        let ty = if is_store { f.type_of(f.operand(inst, 0)) } else { f.result_type(inst) };
        if self.scalar_types(ty)?.is_empty() {
            return Ok(Scalars::new());
        }
        let len = self.size(self.cx.store_size(ty).unwrap_or(0))?;
        let pointer = operands[usize::from(is_store)][0];
        let location = self.locate(frame, inst, pointer, len, access.align.bytes(), is_store)?;
        if is_store {
            return self.store(&location, &operands[0], ty).map(|()| Scalars::new());
        }
        let mut value = self.load(&location, ty)?;
        self.apply_metadata(f, inst, &mut value).map(|()| value)
    }

    /// Requires that `len` bytes, which are not none, may be accessed.
    pub(super) fn locate(
        &mut self,
        frame: &Frame<'a>,
        inst: Inst,
        pointer: Scalar,
        len: Term,
        align: u64,
        writes: bool,
    ) -> Result<Location> {
        let pointer = self.definite(pointer)?;
        let is_writable = if writes { self.is_writable(pointer.object) } else { Term::TRUE };
        let conditions = [
            self.has_bytes(pointer, len),
            self.exists(pointer.object),
            self.is_aligned(pointer.bits, align),
            is_writable,
        ];
        conditions.into_iter().try_for_each(|condition| self.require(condition))?;
        let mut homes = SmallVec::<[(Home, Term); 1]>::new();
        let objects = self.choices(pointer.object);
        let all = objects.iter().map(|&object| self.home(object)).collect::<Result<SmallVec<[Home; 2]>>>()?;
        for &home in &all {
            if homes.iter().all(|known| known.0 != home) {
                let is_there = |object| objects.iter().zip(&all).any(|pair| pair == (&object, &home)).into();
                homes.push((home, self.map_choices(pointer.object, |_, object| is_there(object))));
            }
        }
        let (attachments, tags) = self.tags_of(frame, inst);
        let is_shared = all.contains(&Home::Shared);
        self.record(footprint::Access { path: self.state.path, pointer, len, writes, attachments, is_shared })?;
        Ok(Location { place: self.place(pointer, if is_shared { tags } else { Term::FALSE }), homes })
    }

    fn home(&mut self, object: Term) -> Result<Home> {
        Ok(match self.objects.known.get(&object).copied() {
            Some(known) if let ObjectKind::Constant(id) = known.kind => Home::Constant(self.contents(id, known)?),
            _ => self.private_slot(object).map_or(Home::Shared, Home::Slot),
        })
    }

    /// What an instruction promises about aliasing, and a constant for the part of it that holds for the whole call.
    pub(super) fn tags_of(&mut self, frame: &Frame<'a>, inst: Inst) -> (Attachments, Term) {
        let (cx, all) = (self.cx, frame.f.attachments(inst));
        if all == Attachments::NONE {
            return (all, Term::FALSE);
        }
        let promised = cx.map_attachments(all, |kind, node| is_about_aliasing(cx, kind).then_some(node));
        // Scopes hold within one iteration of a loop, and within one call.
        let runs_once = frame.depth == 0 && !frame.has_loops;
        let lasting = cx.map_attachments(promised, |kind, node| (runs_once || kind == Symbol::TBAA).then_some(node));
        if lasting == Attachments::NONE {
            return (promised, Term::FALSE);
        } else if let Some(known) = self.tags.0.iter().find(|known| known.0 == lasting) {
            return (promised, known.1);
        }
        let number = self.number(Key::Tags(lasting));
        let term = self.terms.int(32, number.into());
        for &(other, known) in &self.tags.0 {
            self.terms.steps += 16;
            if metadata_separates(cx, lasting, other) {
                self.terms.note_separate_tags(term, known);
            }
        }
        self.tags.0.push((lasting, term));
        (promised, term)
    }

    fn array(&mut self, home: Home) -> Term {
        match home {
            Home::Shared => self.state.memory,
            Home::Slot(slot) => self.slot(slot).and_then(|slot| slot.array).unwrap_or_else(|| self.terms.blank()),
            Home::Constant(array) => array,
        }
    }

    /// Changes the array of each home where the location has it.
    fn update(&mut self, location: &Location, mut change: impl FnMut(&mut Self, Term) -> Term) {
        for &(home, condition) in &location.homes {
            let old = self.array(home);
            let new = change(self, old);
            let new = self.terms.ite(condition, new, old);
            match home {
                Home::Shared => self.state.memory = new,
                Home::Slot(slot) => self.set_slot(slot, Slot { array: Some(new), is_live: self.is_live(slot) }),
                // Writing there is undefined.
                Home::Constant(_) => {}
            }
        }
    }

    /// Notes that a pointer to `object` is written to a location.
    fn keep(&mut self, location: &Location, object: Term) {
        for &(home, _) in location.homes.iter().filter(|_| object != Term::NO_OBJECT) {
            match home {
                Home::Slot(slot) if !self.held(slot).contains(&object) => self.held(slot).push(object),
                Home::Slot(_) => {}
                _ => self.capture(object, Captures::all(), false),
            }
        }
    }

    pub(super) fn load(&mut self, location: &Location, ty: Type) -> Result<Scalars> {
        let (pieces, lane) = self.pieces(ty)?;
        let mut scalars = Scalars::new();
        for (ty, offset) in pieces {
            let width = self.width_of(ty)?;
            let place = Place { address: self.terms.offset(location.place.address, offset as i64), ..location.place };
            let mut found = None;
            for &(home, condition) in &location.homes {
                let bytes = self.read(home, place, width.div_ceil(8), ty.is_ptr());
                found = Some(found.map_or(bytes, |other| self.terms.choose(condition, bytes, other)));
            }
            let mut bytes = found.expect("a location has a home");
            let is_dead = self.map_choices(place.object, |this, object| match this.objects.known.get(&object) {
                Some(known) if let ObjectKind::Slot(slot) = known.kind => this.terms.not(this.is_live(slot)),
                _ => Term::FALSE,
            });
            let ordered = self.in_memory_order(bytes.bits);
            (bytes.bits, bytes.poison) = (self.terms.extract(ordered, 0, width), self.terms.or(bytes.poison, is_dead));
            scalars.push(if ty.is_ptr() { self.as_pointer(bytes) } else { Scalar::new(bytes.bits, bytes.poison) });
        }
        match lane {
            Some(width) => self.regroup(&scalars, width),
            None => Ok(scalars),
        }
    }

    fn read(&mut self, home: Home, place: Place, len: u32, is_pointer: bool) -> Scalar {
        let array = self.array(home);
        let (bytes, is_whole) = self.terms.read(array, place, len);
        let Home::Slot(slot) = home else { return bytes };
        if !is_whole {
            // It may have parts of any pointer that the slot holds.
            self.held(slot).clone().into_iter().for_each(|object| self.capture(object, Captures::all(), false));
        } else if !is_pointer {
            self.capture(bytes.object, Captures::all(), false);
        }
        bytes
    }

    /// Whether `memcpy` may copy between two locations: they are the same, or do not overlap.
    pub(super) fn may_copy(&mut self, to: &Location, from: &Location, len: Term) -> Term {
        if to.homes.iter().all(|ours| from.homes.iter().all(|theirs| ours.0 != theirs.0)) {
            return Term::TRUE;
        }
        let (t, [to, from]) = (&mut self.terms, [to.place, from.place]);
        let gaps = [t.sub(to.address, from.address), t.sub(from.address, to.address)].map(|gap| t.ule(len, gap));
        let are_distant = t.all(gaps);
        let cases = [t.eq(to.address, from.address), t.are_apart(Place { tags: Term::FALSE, ..to }, from), are_distant];
        t.any(cases)
    }

    pub(super) fn store(&mut self, location: &Location, value: &[Scalar], ty: Type) -> Result<()> {
        if ty.is_aggregate() {
            // Its padding becomes `undef`.
            let (len, blank) = (self.size(self.cx.store_size(ty).unwrap_or(0))?, self.terms.blank());
            self.update(location, |this, array| this.terms.copy(array, location.place, len, blank, location.place));
        }
        for (offset, bytes) in self.encode(value, ty)? {
            let place = Place { address: self.terms.offset(location.place.address, offset as i64), ..location.place };
            self.keep(location, bytes.object);
            self.update(location, |this, array| this.terms.write(array, place, bytes));
        }
        Ok(())
    }

    pub(super) fn copy(&mut self, to: &Location, from: &Location, len: Term) {
        let mut source = None;
        for &(home, condition) in &from.homes {
            let array = self.array(home);
            source = Some(source.map_or(array, |other| self.terms.ite(condition, array, other)));
            if let Home::Slot(slot) = home {
                self.held(slot).clone().into_iter().for_each(|object| self.keep(to, object));
            }
        }
        let source = source.expect("a location has a home");
        self.update(to, |this, array| this.terms.copy(array, to.place, len, source, from.place));
    }

    pub(super) fn fill(&mut self, to: &Location, len: Term, byte: Scalar) {
        self.update(to, |this, array| this.filled(array, to.place, len, byte));
    }

    pub(super) fn filled(&mut self, array: Term, place: Place, len: Term, byte: Scalar) -> Term {
        let source = self.terms.uniform(byte);
        self.terms.copy(array, place, len, source, place)
    }

    /// The scalars that a value is in memory. Lanes that are not whole bytes make one integer; their width is given.
    fn pieces(&self, ty: Type) -> Result<(super::constants::ScalarTypes, Option<u32>)> {
        let scalars = self.scalar_types(ty)?;
        let is_packed = |&(lane, _): &(Type, u64)| self.width_of(lane).is_ok_and(|width| width % 8 != 0);
        if ty.is_vector() && is_packed(&scalars[0]) {
            let lane = self.width_of(scalars[0].0)?;
            return Ok(([(Type::int(lane * scalars.len() as u32), 0)].into(), Some(lane)));
        } else if scalars.windows(2).any(|pair| pair[0].1 == pair[1].1) {
            return unsupported("a vector of odd lanes within an aggregate in memory");
        }
        Ok((scalars, None))
    }

    /// The bytes of each scalar of a value, with their offset.
    pub(super) fn encode(&mut self, value: &[Scalar], ty: Type) -> Result<Vec<(u64, Scalar)>> {
        let (pieces, lane) = self.pieces(ty)?;
        let value = if lane.is_some() { self.regroup(value, self.width_of(pieces[0].0)?)? } else { value.into() };
        let bytes = |(scalar, (_, offset)): (Scalar, (Type, u64))| {
            // What is stored in the rest of the last byte is not specified.
            let spare = self.terms.width(scalar.bits).wrapping_neg() % 8;
            let pieces = [Some(scalar.bits), (spare > 0).then(|| self.undef(spare).bits)];
            let bits = self.terms.concat(&pieces.into_iter().flatten().collect::<SmallVec<[Term; 2]>>());
            (offset, Scalar { bits: self.in_memory_order(bits), ..scalar })
        };
        Ok(value.into_iter().zip(pieces).map(bytes).collect())
    }

    fn in_memory_order(&mut self, bits: Term) -> Term {
        if self.cx.data_layout().big_endian { self.terms.reverse(bits, 8) } else { bits }
    }
}
