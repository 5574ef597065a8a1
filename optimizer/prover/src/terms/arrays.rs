//! Memory as arrays from addresses to bytes.
//!
//! A read is resolved at once past each write whose distance is known or whose object is another. At the first write
//! that may or may not overlap, it stays a `Read` term, which the solver expands if the answer depends on it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Kind, Role, Term, Terms};

/// The width of an object's number. The highest bit marks a pointer that was made from an integer.
pub(crate) const OBJECT_BITS: u32 = 16;
/// Through how many merges, copies and partial overlaps a read is resolved at once.
const MAX_DEPTH: u32 = 40;

/// An integer, floating-point number or pointer, or some bytes of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Scalar {
    pub bits: Term,
    pub poison: Term,
    /// A pointer's provenance.
    pub object: Term,
}

impl Scalar {
    pub fn new(bits: Term, poison: Term) -> Self {
        Self { bits, poison, object: Term::NO_OBJECT }
    }

    pub fn defined(bits: Term) -> Self {
        Self::new(bits, Term::FALSE)
    }

    pub fn terms(self) -> [Term; 3] {
        [self.bits, self.poison, self.object]
    }

    fn at(args: &[Term]) -> Self {
        Self { bits: args[0], poison: args[1], object: args[2] }
    }
}

/// Where an access goes. Its object and tags only tell which writes a read need not look at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub address: Term,
    pub object: Term,
    /// A constant that stands for its metadata on aliasing, or `false`.
    pub tags: Term,
}

impl Place {
    pub fn anywhere(address: Term) -> Self {
        Self { address, object: Term::NO_OBJECT, tags: Term::FALSE }
    }

    fn at(args: &[Term]) -> Self {
        Self { address: args[0], object: args[1], tags: args[2] }
    }
}

#[derive(Default)]
pub(super) struct Knowledge {
    /// Each result, and whether it has lost objects.
    reads: FxHashMap<(Term, Place, u32, Reader), (Scalar, bool)>,
    /// Whether the running read is unresolved somewhere, or has joined bytes of different objects.
    has_lost_objects: bool,
    /// The pairs of tags whose accesses do not overlap.
    separate_tags: FxHashSet<[Term; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reader {
    /// A load, which is a new use of each `undef` that it finds.
    Load,
    /// The expansion of a `Read`, whose samples have been counted.
    Expansion,
}

impl Terms {
    pub fn note_separate_tags(&mut self, a: Term, b: Term) {
        self.arrays.separate_tags.insert(super::ordered(a, b));
    }

    /// Memory that is all `undef`.
    pub fn blank(&mut self) -> Term {
        self.sample(Role::Undef.into(), 0)
    }

    pub fn uniform(&mut self, byte: Scalar) -> Term {
        self.node(Kind::Uniform, 0, &byte.terms())
    }

    /// Writes whole bytes, the lowest first.
    pub fn write(&mut self, mut array: Term, place: Place, value: Scalar) -> Term {
        if let Some([below, address, _, _, bits, _, _]) = self.matches(array, Kind::Write)
            && (address, self.width(bits)) == (place.address, self.width(value.bits))
        {
            array = below;
        }
        let args = [array, place.address, place.object, place.tags, value.bits, value.poison, value.object];
        self.node(Kind::Write, 0, &args)
    }

    /// The array before a write, and what was written where.
    pub fn last_write(&self, array: Term) -> Option<(Term, Place, Scalar)> {
        self.matches::<7>(array, Kind::Write).map(|args| (args[0], Place::at(&args[1..]), Scalar::at(&args[4..])))
    }

    pub fn copy(&mut self, array: Term, to: Place, len: Term, source: Term, from: Place) -> Term {
        self.node(
            Kind::Copy,
            0,
            &[array, to.address, to.object, to.tags, len, source, from.address, from.object, from.tags],
        )
    }

    /// Some bytes, and whether their object tells of every pointer that they may be part of.
    pub fn read(&mut self, array: Term, place: Place, len: u32) -> (Scalar, bool) {
        self.arrays.has_lost_objects = false;
        (self.resolve(array, place, len, Reader::Load, MAX_DEPTH), !self.arrays.has_lost_objects)
    }

    /// A byte as memory holds it, without using it.
    pub fn peek(&mut self, array: Term, place: Place) -> Scalar {
        self.resolve(array, place, 1, Reader::Expansion, MAX_DEPTH)
    }

    pub fn choose(&mut self, condition: Term, yes: Scalar, no: Scalar) -> Scalar {
        let [bits, poison, object] = [0, 1, 2].map(|index| self.ite(condition, yes.terms()[index], no.terms()[index]));
        Scalar { bits, poison, object }
    }

    fn resolve(&mut self, mut array: Term, place: Place, len: u32, reader: Reader, depth: u32) -> Scalar {
        let mut overlap = None;
        while matches!(self.kind(array), Kind::Write | Kind::Copy) {
            self.steps += 4;
            let theirs = Place::at(&self.args(array)[1..]);
            let distance = self.distance(place.address, theirs.address).and_then(|it| it.to_i64());
            overlap = distance.zip(self.written_len(array));
            let is_apart = match overlap {
                Some((distance, written)) => distance >= written || distance <= -i64::from(len),
                None => self.are_apart(place, theirs) == Term::TRUE,
            };
            if !is_apart {
                break;
            }
            (array, overlap) = (self.args(array)[0], None);
        }
        let key = (array, place, len, reader);
        if let Some(&(known, has_lost_objects)) = self.arrays.reads.get(&key) {
            self.arrays.has_lost_objects |= has_lost_objects;
            return known;
        }
        let had_lost_objects = std::mem::take(&mut self.arrays.has_lost_objects);
        let args = super::Args::from(self.args(array));
        let result = match (self.kind(array), overlap) {
            (Kind::Uniform, _) => Scalar { bits: self.repeat(args[0], 8 * len), ..Scalar::at(&args) },
            (Kind::Sample(name, _), _) if reader == Reader::Load && name.role == Role::Undef => {
                Scalar::defined(self.sample(name, 8 * len))
            }
            (Kind::Unknown(_) | Kind::Sample(..), _) => self.unresolved(array, Place::anywhere(place.address), len),
            (Kind::Ite, _) if depth > 0 => {
                let [yes, no] = [args[1], args[2]].map(|arm| self.resolve(arm, place, len, reader, depth - 1));
                self.choose(args[0], yes, no)
            }
            (kind, Some((distance, written))) if depth > 0 => {
                let first = if distance < 0 { -distance } else { written - distance };
                if first < len.into() {
                    let rest = Place { address: self.offset(place.address, first), ..place };
                    let mut halves = [(place, first as u32), (rest, len - first as u32)]
                        .map(|(place, len)| self.resolve(array, place, len, reader, depth - 1));
                    if reader == Reader::Load {
                        self.separate(&mut halves);
                    }
                    self.arrays.has_lost_objects |= halves[0].object != halves[1].object;
                    self.adjoin(&halves)
                } else if kind == Kind::Write {
                    Scalar { bits: self.extract(args[4], 8 * distance as u32, 8 * len), ..Scalar::at(&args[4..]) }
                } else {
                    let from = Place { address: self.offset(args[6], distance), ..Place::at(&args[6..]) };
                    self.resolve(args[5], from, len, reader, depth - 1)
                }
            }
            _ => {
                self.arrays.has_lost_objects = true;
                self.unresolved(array, place, len)
            }
        };
        self.arrays.reads.insert(key, (result, self.arrays.has_lost_objects));
        self.arrays.has_lost_objects |= had_lost_objects;
        result
    }

    /// The length of a write or copy, if it is known and short enough to be compared with signed distances.
    fn written_len(&self, array: Term) -> Option<i64> {
        let fifth = self.args(array)[4];
        match self.kind(array) {
            Kind::Write => Some((self.width(fifth) / 8).into()),
            _ => self.value(fifth)?.to_i64().filter(|&len| len >= 0),
        }
    }

    pub fn are_apart(&mut self, a: Place, b: Place) -> Term {
        if self.arrays.separate_tags.contains(&super::ordered(a.tags, b.tags)) {
            return Term::TRUE;
        }
        let doubts = [self.sign(a.object), self.sign(b.object), self.eq(a.object, b.object)];
        let doubt = self.any(doubts);
        self.not(doubt)
    }

    fn unresolved(&mut self, array: Term, place: Place, len: u32) -> Scalar {
        let all = self.node(Kind::Read, 8 * len + 1 + OBJECT_BITS, &[array, place.address, place.object, place.tags]);
        let bytes = self.unbundle(all, len);
        // What was never written is `undef`, which is not poison.
        let is_blank = matches!(self.kind(array), Kind::Sample(name, _) if name.role == Role::Undef);
        Scalar { poison: if is_blank { Term::FALSE } else { bytes.poison }, ..bytes }
    }

    /// The three parts of a `Read`.
    fn unbundle(&mut self, all: Term, len: u32) -> Scalar {
        let (bits, poison) = (self.extract(all, 0, 8 * len), self.bit(all, 8 * len));
        Scalar { bits, poison, object: self.extract(all, 8 * len + 1, OBJECT_BITS) }
    }

    /// Neighbouring bytes as one value. A pointer has the object of its first byte.
    fn adjoin(&mut self, parts: &[Scalar]) -> Scalar {
        let bits: super::Args = parts.iter().map(|part| part.bits).collect();
        Scalar { bits: self.concat(&bits), poison: self.any(parts.iter().map(|part| part.poison)), ..parts[0] }
    }

    /// One step of a `Read`. A byte of an array of which nothing is known has none.
    pub(super) fn expand_read(&mut self, term: Term) -> Option<Term> {
        let (array, place) = (self.args(term)[0], Place::at(&self.args(term)[1..]));
        let len = (self.width(term) - 1 - OBJECT_BITS) / 8;
        let bytewise = |terms: &mut Self| {
            let byte = |index| {
                let address = terms.offset(place.address, index);
                terms.resolve(array, Place { address, ..place }, 1, Reader::Expansion, MAX_DEPTH)
            };
            let bytes: Vec<Scalar> = (0..len.into()).map(byte).collect();
            terms.adjoin(&bytes)
        };
        let result = match self.kind(array) {
            Kind::Unknown(_) | Kind::Sample(..) if len == 1 => return None,
            Kind::Unknown(_) | Kind::Sample(..) => bytewise(self),
            Kind::Write | Kind::Copy => {
                let args = super::Args::from(self.args(array));
                let theirs = Place::at(&args[1..]);
                let written = self.written_len(array).map_or(args[4], |written| self.like(place.address, written));
                let (distance, lead) =
                    (self.sub(place.address, theirs.address), self.sub(theirs.address, place.address));
                let starts_inside = self.ult(distance, written);
                let (overlaps, over) = if len == 1 {
                    (starts_inside, self.written_at(array, distance, 1))
                } else {
                    let wanted = self.like(distance, len.into());
                    let (runs_into, mut over) = (self.ult(lead, wanted), bytewise(self));
                    if args[4..].iter().any(|&arg| self.has_samples(arg)) {
                        // Two writes of one `undef` are two uses of it, but have one sample here.
                        let (room, fits) = (self.sub(written, wanted), self.ule(wanted, written));
                        let conditions = [fits, self.ule(distance, room)];
                        let (is_within, own) = (self.all(conditions), super::Args::from(self.args(term)));
                        let any = self.apply(Role::Straddle.into(), self.width(term), &own);
                        let any = self.unbundle(any, len);
                        over = self.choose(is_within, over, any);
                    }
                    if written == wanted {
                        let (is_exact, zero) = (self.eq(place.address, theirs.address), self.like(distance, 0));
                        let whole = self.written_at(array, zero, len);
                        over = self.choose(is_exact, whole, over);
                    }
                    (self.or(starts_inside, runs_into), over)
                };
                let is_apart = self.are_apart(place, theirs);
                let (hits, under) =
                    (self.and_not(overlaps, is_apart), self.resolve(args[0], place, len, Reader::Expansion, MAX_DEPTH));
                self.choose(hits, over, under)
            }
            _ => self.resolve_anew(array, place, len),
        };
        Some(self.concat(&result.terms()))
    }

    /// Resolves a read that was given up for its depth, or whose array has changed since.
    fn resolve_anew(&mut self, array: Term, place: Place, len: u32) -> Scalar {
        self.arrays.reads.remove(&(array, place, len, Reader::Expansion));
        self.resolve(array, place, len, Reader::Expansion, MAX_DEPTH)
    }

    /// The bytes that a write or copy puts at `distance` from its start.
    fn written_at(&mut self, array: Term, distance: Term, len: u32) -> Scalar {
        let args = super::Args::from(self.args(array));
        if self.kind(array) == Kind::Copy {
            let from = Place { address: self.add(args[6], distance), ..Place::at(&args[6..]) };
            return self.resolve(args[5], from, len, Reader::Expansion, MAX_DEPTH);
        }
        let count = self.width(args[4]) / 8;
        let index = self.truncate(distance, (count.ilog2() + 1).min(self.width(distance)));
        let bits = (1..=count - len).fold(self.extract(args[4], 0, 8 * len), |bits, start| {
            let (is_here, here) = (self.is(index, start.into()), self.extract(args[4], 8 * start, 8 * len));
            self.ite(is_here, here, bits)
        });
        Scalar { bits, ..Scalar::at(&args[4..]) }
    }
}
