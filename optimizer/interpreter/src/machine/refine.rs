//! Whether the values and memory of the run after a pass are among those that the run before it allows.
//!
//! The objects that a run makes for itself have no address or number in common. They are matched where pointers to
//! them are compared, and from then on count as one.

use std::collections::BTreeMap;

use llathe_ir::{Sort, Type};
use llathe_libc::{Result, Stop, StopKind};

use super::access::Location;
use super::{Ending, Machine, Scope};
use crate::bound::Bound;
use crate::memory::{self, Cell, Fill, Kind, Lifetime, Object, Objects, Observers, State};
use crate::value::{Class, Provenance, Shape, Val, Word};

/// The first run's memory at one moment.
pub(crate) struct Snapshot {
    objects: Objects,
    /// The object of each tag.
    tags: Vec<Provenance>,
    /// The objects that nobody else may look at now.
    hidden: Vec<Provenance>,
}

/// For each object of the first run that has been passed out: the second run's, and how far into that it starts.
#[derive(Clone, Default)]
pub(super) struct Links {
    locations: BTreeMap<u32, (Provenance, u64)>,
    /// Those that hold only during one call.
    loans: BTreeMap<u32, (Provenance, u64)>,
}

impl Links {
    pub fn without_locations(&self) -> Self {
        Self { locations: BTreeMap::new(), loans: self.loans.clone() }
    }

    pub fn without_loans(self) -> Self {
        Self { loans: BTreeMap::new(), ..self }
    }

    pub fn lend(&mut self, other: Self) {
        self.loans.extend(other.locations);
    }

    /// Where bytes of the first run are in the second.
    pub fn location(&self, memory: &Snapshot, Location { object, offset }: Location) -> Option<Location> {
        match self.loans.get(&object.0).or(self.locations.get(&object.0)) {
            Some(&(object, start)) => Some(Location { object, offset: start.wrapping_add(offset) }),
            None => memory.objects.get(&object).is_none_or(|it| !it.movable).then_some(Location { object, offset }),
        }
    }
}

impl Snapshot {
    fn untagged(&self, provenance: Provenance) -> Provenance {
        provenance.as_tag().map_or(provenance, |index| self.tags[index])
    }
}

fn differs(message: String) -> Result<()> {
    Err(Stop::new(StopKind::Differs, message))
}

impl Machine<'_> {
    /// With `hides_stack`, nobody may look at the stack slots, as in a `tail` call.
    pub fn snapshot(&mut self, hides_stack: bool) -> Snapshot {
        let mut hidden = self.tags.no_alias_objects();
        hidden.extend(self.slots.iter().filter(|_| hides_stack));
        self.steps += self.objects.len() as u64 / 4;
        Snapshot { objects: self.objects.clone(), tags: self.tags.objects_of_tags(), hidden }
    }

    /// Writes out a variable's initializer if that has not happened.
    pub(super) fn prepare(&mut self, id: Provenance) -> Result<()> {
        if self.object(id).is_some_and(|object| object.fill == Fill::Initializer) {
            self.initialize(id)
        } else {
            Ok(())
        }
    }

    fn earlier<'s>(&'s self, memory: &'s Snapshot, id: Provenance) -> Option<&'s Object> {
        memory.objects.get(&id).or_else(|| self.world.object(id)).map(|object| &**object)
    }

    /// Whether memory that outlives the function holds a pointer that it promised not to keep.
    pub fn has_captured(&self) -> bool {
        let is_captured = |cell: Cell| cell.state == State::Pointer && self.tags.was_captured(Provenance(cell.link));
        let mut shared = self.objects.values().filter(|object| object.observers > Observers::Nobody);
        shared.any(|object| object.written().flatten().any(|offset| is_captured(object.get(offset))))
    }

    /// Compares how this run has ended with how the first did.
    pub fn compare_endings(&mut self, memory: &Snapshot, before: &Ending, after: &Ending) -> Result<()> {
        let mut links = self.trace.as_ref().map(|trace| trace.links.clone()).unwrap_or_default();
        let (values, least) = match (before, after) {
            (Ending::Returned(before), Ending::Returned(after)) => ((before, after), Observers::Caller),
            // What a `noalias` parameter points to may be `dead_on_unwind`.
            (Ending::Unwound(before), Ending::Unwound(after)) => ((before, after), Observers::Module),
            _ => return differs("it ends in another way".into()),
        };
        let is_void = self.cx.signature(self.code.function.global().value_type).result == Type::VOID;
        if !is_void || matches!(before, Ending::Unwound(_)) {
            self.compare_values(memory, values, &mut links, "the result")?;
        }
        if self.has_captured() {
            return differs("it keeps a pointer against its `captures` attribute".into());
        }
        self.compare_memory(memory, least, &mut links)
    }

    pub(super) fn compare_values(
        &mut self,
        memory: &Snapshot,
        (before, after): (&Val, &Val),
        links: &mut Links,
        what: &str,
    ) -> Result<()> {
        let is_allowed = match (before, after) {
            (Val::Poison, _) => {
                self.world.note_open(false);
                true
            }
            (Val::List(elements), _) => {
                let mut pairs = elements.iter().enumerate().map(|(index, element)| (element, after.element(index)));
                return pairs.try_for_each(|pair| self.compare_values(memory, pair, links, what));
            }
            (Val::Word(before), Val::Word(after)) if before.shape() == after.shape() => {
                if let Some(unknown) = before.unknown.as_ref().filter(|unknown| unknown.bound.is_none()) {
                    self.world.note_open(unknown.frozen);
                }
                self.allows(memory, before, after, links)
            }
            _ => false,
        };
        if is_allowed {
            return Ok(());
        }
        let pointer = |word: &Word| match self.earlier(memory, memory.untagged(word.provenance)) {
            Some(object) => format!(
                "{}{:+}",
                object.describe(memory.untagged(word.provenance)),
                word.low().wrapping_sub(object.address) as i64
            ),
            None => format!("{:#x}", word.low()),
        };
        differs(format!("{what} is {} in place of {}", self.show(after), before.show(&pointer)))
    }

    fn allows(&self, memory: &Snapshot, before: &Word, after: &Word, links: &mut Links) -> bool {
        let (id, other) = (memory.untagged(before.provenance), self.object_of(after));
        let Some(object) = self.earlier(memory, id) else {
            let (mask, open) = (before.mask(), after.mask());
            // Rounding may have hidden the `undef` bits of an operand, which another order lets through.
            let may_vary = before.is_undef() || self.world.is_approximate;
            let is_as_settled = open.is_zero() || may_vary && open.is_subset_of(&mask);
            let is_within = |bound: &Bound| after.cases().is_some_and(|cases| cases.iter().all(|it| bound.admits(it)));
            return is_as_settled
                && (&before.bits ^ &after.bits).is_subset_of(&mask)
                && before.bound().is_none_or(|bound| matches!(bound, Bound::Relative(_)) || is_within(bound));
        };
        if after.unknown.is_some() {
            return false;
        } else if !object.movable {
            if object.observers < Observers::Everybody {
                links.locations.entry(id.0).or_insert((id, 0));
            }
            return before.bits == after.bits && (after.provenance == Provenance::NONE || other == id);
        }
        let Some(counterpart) = self.object(other) else {
            // An integer outside every object does not tell which it came from.
            return !after.bits.is_zero()
                || object.offset_of(before.low(), 0).is_none()
                || object.lifetime != Lifetime::Live;
        };
        let start =
            after.low().wrapping_sub(counterpart.address).wrapping_sub(before.low().wrapping_sub(object.address));
        match object.kind {
            Kind::Function => self.code.scope == Scope::Module || other == id,
            // A constant may have been merged with another, and its address means nothing once its life is over.
            _ if !object.writable || object.lifetime == Lifetime::Freed => {
                links.locations.insert(id.0, (other, start));
                true
            }
            _ => *links.locations.entry(id.0).or_insert((other, start)) == (other, start),
        }
    }

    /// Compares the object behind a pointer that has been matched.
    pub(super) fn compare_pointee(&mut self, memory: &Snapshot, pointer: &Val, links: &mut Links) -> Result<()> {
        let Some(id) = pointer.as_word().map(|word| memory.untagged(word.provenance)) else { return Ok(()) };
        match links.location(memory, Location { object: id, offset: 0 }) {
            Some(location) => self.compare_objects(memory, id, location, links),
            None => Ok(()),
        }
    }

    /// Compares what two pointers that are passed by value point to.
    pub(super) fn compare_copies(
        &mut self,
        memory: &Snapshot,
        (before, after): (&Val, &Val),
        size: u64,
        links: &mut Links,
        what: &str,
    ) -> Result<()> {
        let (Some(before), Some(after)) = (before.as_word(), after.as_word()) else { return Ok(()) };
        let (id, other) = (memory.untagged(before.provenance), self.object_of(after));
        let (Some(object), Some(counterpart)) = (self.earlier(memory, id), self.object(other)) else { return Ok(()) };
        let (from, to) = (before.low().wrapping_sub(object.address), after.low().wrapping_sub(counterpart.address));
        let (object, location) = (object.clone(), Location { object: other, offset: to.wrapping_sub(from) });
        self.compare_bytes(memory, &object, from..from + size, location, links, what)
    }

    /// Compares the objects that `least` or more can see, and all that have been passed out.
    pub(super) fn compare_memory(&mut self, memory: &Snapshot, least: Observers, links: &mut Links) -> Result<()> {
        let touched = memory.objects.iter().chain(&self.objects).filter(|(_, it)| it.observers >= least && !it.movable);
        let mut shared: Vec<u32> = touched.map(|(id, _)| id.0).collect();
        shared.sort_values();
        shared.dedup();
        let mut done = Vec::new();
        loop {
            let next = shared.pop().or_else(|| links.locations.keys().copied().find(|id| !done.contains(id)));
            let Some(id) = next.map(Provenance) else { return Ok(()) };
            done.push(id.0);
            let location = links
                .locations
                .get(&id.0)
                .map_or(Location { object: id, offset: 0 }, |&(object, offset)| Location { object, offset });
            if !memory.hidden.contains(&id) {
                self.compare_objects(memory, id, location, links)?;
            }
        }
    }

    fn compare_objects(
        &mut self,
        memory: &Snapshot,
        id: Provenance,
        location: Location,
        links: &mut Links,
    ) -> Result<()> {
        let Some(object) = self.earlier(memory, id).filter(|object| object.fill != Fill::Initializer).cloned() else {
            return Ok(());
        };
        // A constant that this run never named is as it was.
        if object.kind == Kind::Variable && !object.writable && location.object == id && !self.globals.contains_key(&id)
        {
            return Ok(());
        }
        self.prepare(location.object)?;
        let Some(counterpart) = self.object(location.object) else { return Ok(()) };
        let name = object.describe(id);
        if object.lifetime != Lifetime::Live {
            let is_kept = object.kind == Kind::Input && counterpart.lifetime == Lifetime::Live;
            return if is_kept { differs(format!("{name} is not freed")) } else { Ok(()) };
        } else if counterpart.lifetime == Lifetime::Freed && object.kind != Kind::Stack {
            return differs(format!("{name} is freed"));
        }
        let theirs = counterpart.written().filter(|_| location.offset == 0 && object.fill != Fill::Undef);
        let mut pages: Vec<_> = object.written().chain(theirs.filter(|page| page.end <= object.size)).collect();
        pages.sort_on(|page| page.start);
        pages.dedup();
        self.steps += 2 * pages.len() as u64;
        pages.into_iter().try_for_each(|page| self.compare_bytes(memory, &object, page, location, links, &name))
    }

    /// `location` is where `object` starts in this run.
    fn compare_bytes(
        &mut self,
        memory: &Snapshot,
        object: &Object,
        offsets: std::ops::Range<u64>,
        location: Location,
        links: &mut Links,
        what: &str,
    ) -> Result<()> {
        if object.fill == Fill::Initializer {
            return Ok(());
        }
        self.prepare(location.object)?;
        for offset in offsets {
            let (before, there) =
                (object.get(offset), Location { offset: location.offset.wrapping_add(offset), ..location });
            let is_inside = self.object(location.object).is_some_and(|it| there.offset < it.size);
            let after = if is_inside { self.read_cells(there, 1)[0] } else { Cell::POISON };
            if before.bound().is_some() {
                self.compare_bounded(memory, (object, offset), there, links, what)?;
            } else if before.state == State::Poison || before.unknown != 0 {
                self.world.note_open(before.state == State::Frozen);
            }
            // Nothing is asked of a byte that was never set.
            if before.state == State::Poison
                || before.unknown == 0xff
                || before.state == State::Input && before == after
            {
                continue;
            }
            let (before, after) = (self.world.settle_byte(before)?, self.world.settle_byte(after)?);
            let what = || format!("byte {offset} of {what}");
            if before.state == State::Pointer && self.is_private(memory, Provenance(before.link)) {
                if before.part == 0 && offset + self.word_bytes() <= object.size && is_inside {
                    self.compare_pointers(memory, (object, offset), there, links, &what())?;
                }
            } else if after.state == State::Poison
                || ((before.bits ^ after.bits) | after.unknown) & !before.unknown != 0
            {
                return differs(format!("{} is {} in place of {}", what(), show(after), show(before)));
            }
        }
        Ok(())
    }

    /// Compares the word with a bound that starts at `offset`, if one does.
    fn compare_bounded(
        &mut self,
        memory: &Snapshot,
        (object, offset): (&Object, u64),
        there: Location,
        links: &mut Links,
        what: &str,
    ) -> Result<()> {
        let cell = |index: usize| Some(offset + index as u64).filter(|&at| at < object.size).map(|at| object.get(at));
        let Some(before) = self.world.bounded(&cell).cloned() else { return Ok(()) };
        let len = u64::from(before.bits.width().div_ceil(8));
        if self.object(there.object).is_none_or(|it| there.offset.saturating_add(len) > it.size) {
            return Ok(());
        }
        let mut theirs = self.read_cells(there, len);
        self.world.settle(&mut theirs, before.shape(), &Default::default())?;
        let after = memory::decode(&theirs, before.shape(), self.cx.data_layout().big_endian, &|_| false);
        self.compare_values(memory, (&before.into(), &after), links, &format!("the value at byte {offset} of {what}"))
    }

    fn is_private(&self, memory: &Snapshot, provenance: Provenance) -> bool {
        self.earlier(memory, memory.untagged(provenance))
            .is_some_and(|it| it.movable || it.observers < Observers::Everybody)
    }

    fn compare_pointers(
        &mut self,
        memory: &Snapshot,
        (object, offset): (&Object, u64),
        there: Location,
        links: &mut Links,
        what: &str,
    ) -> Result<()> {
        let (size, big_endian) = (self.word_bytes(), self.cx.data_layout().big_endian);
        let mut theirs = self.read_cells(there, size);
        let ours: Vec<Cell> = (offset..offset + size).map(|offset| object.get(offset)).collect();
        let shape = Shape { class: Class::Pointer, ..Shape::of(self.cx, Type::PTR)? };
        if big_endian
            || ours
                .iter()
                .zip(0..)
                .any(|(cell, part)| cell.state != State::Pointer || cell.part != part || cell.link != ours[0].link)
        {
            return Ok(());
        }
        self.world.settle(&mut theirs, shape, &Default::default())?;
        let [before, after] = [&ours[..], &theirs].map(|cells| memory::decode(cells, shape, false, &|_| false));
        self.compare_values(memory, (&before, &after), links, what)
    }
}

fn show(cell: Cell) -> String {
    match cell.state {
        State::Poison => "poison".into(),
        _ if cell.unknown == 0xff => "undef".into(),
        _ => format!("{:#04x}", cell.bits),
    }
}
