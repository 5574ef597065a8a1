//! Holds a running function to what its attributes say about memory: `noalias`, `readonly`, `writeonly`,
//! `captures` and `memory(…)`.
//!
//! A pointer parameter with such an attribute gets a tag as its provenance. Pointers derived from it keep the tag,
//! so an access knows each parameter that it is based on.

use llathe_ir::{AttrKind, AttrSet, AttrValue, Captures, Context, MemoryEffects, MemoryLocation, ModRef};
use llathe_libc::{Result, Stop};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Mode;
use super::access::Location;
use crate::value::{Provenance, Val, Word};

/// Tags are never reused. A program that has made this many goes on without these checks.
const MAX_TAGS: usize = 1 << 22;
/// How many of the innermost tags and calls an access is checked against. Calls in `check` nest less deeply.
const MAX_LINKS: usize = 128;

struct Tag {
    object: Provenance,
    parent: Provenance,
    /// The depth of its function, while that runs.
    frame: Option<usize>,
    allowed: ModRef,
    /// What may be kept of the pointer in memory, and through the result.
    stored: Captures,
    returned: Captures,
}

/// A `noalias` parameter, with how each byte has been accessed: through it, and through other pointers.
struct NoAliasParam {
    tag: Provenance,
    object: Provenance,
    bytes: FxHashMap<u64, [ModRef; 2]>,
}

/// A running function that has a `memory` attribute.
struct Restriction {
    frame: usize,
    effects: MemoryEffects,
    /// The objects from this number on are its own.
    first_object: u32,
}

#[derive(Default)]
pub(super) struct Tags {
    tags: Vec<Tag>,
    active: Vec<usize>,
    no_alias_params: Vec<NoAliasParam>,
    restrictions: Vec<Restriction>,
}

impl Tags {
    pub fn object(&self, provenance: Provenance) -> Provenance {
        provenance.as_tag().map_or(provenance, |index| self.tags[index].object)
    }

    pub fn objects_of_tags(&self) -> Vec<Provenance> {
        self.tags.iter().map(|tag| tag.object).collect()
    }

    /// What all running functions together allow.
    pub fn effects(&self) -> MemoryEffects {
        self.restrictions.iter().fold(MemoryEffects::ANY, |all, restriction| all & restriction.effects)
    }

    pub fn is_no_alias(&self, object: Provenance) -> bool {
        self.no_alias_params.iter().any(|param| param.object == object)
    }

    pub fn no_alias_objects(&self) -> Vec<Provenance> {
        self.no_alias_params.iter().map(|param| param.object).collect()
    }

    /// Starts a function with these effects. Says whether its pointer parameters all need tags.
    pub fn restrict(&mut self, frame: usize, effects: MemoryEffects, first_object: u32) -> bool {
        let is_restricted = effects != MemoryEffects::ANY && self.tags.len() < MAX_TAGS;
        if is_restricted {
            self.restrictions.push(Restriction { frame, effects, first_object });
        }
        is_restricted
    }

    /// Tags a parameter if it has any of the attributes, or `always`.
    pub fn tag(&mut self, cx: &Context, frame: usize, pointer: &mut Word, sets: [AttrSet; 2], always: bool) {
        let has = |kind| sets.iter().any(|&set| cx.has_attr(set, kind));
        let mut allowed = if has(AttrKind::ReadNone) { ModRef::empty() } else { ModRef::all() };
        allowed.set(ModRef::WRITE, allowed.contains(ModRef::WRITE) && !has(AttrKind::ReadOnly));
        allowed.set(ModRef::READ, allowed.contains(ModRef::READ) && !has(AttrKind::WriteOnly));
        let (mut stored, mut returned) = (Captures::all(), Captures::all());
        for set in sets {
            if let Some(AttrValue::Captures { other, result }) = cx.attr(set, AttrKind::Captures) {
                (stored, returned) = (stored & other, returned & (other | result));
            }
        }
        let promises = has(AttrKind::NoAlias) || !allowed.is_all() || !stored.is_all();
        if pointer.provenance == Provenance::NONE || !(always || promises && self.tags.len() < MAX_TAGS) {
            return;
        }
        let (parent, object) = (pointer.provenance, self.object(pointer.provenance));
        pointer.provenance = Provenance(Provenance::FIRST_TAG + self.tags.len() as u32);
        self.active.push(self.tags.len());
        self.tags.push(Tag { object, parent, frame: Some(frame), allowed, stored, returned });
        if has(AttrKind::NoAlias) {
            self.no_alias_params.push(NoAliasParam { tag: pointer.provenance, object, bytes: FxHashMap::default() });
        }
    }

    /// The value that the function at depth `frame` returns, as its caller gets it.
    pub fn hand_back(&self, frame: usize, value: Val) -> Val {
        if self.active.last().is_none_or(|&index| self.tags[index].frame != Some(frame)) {
            return value;
        }
        value.map(&mut |word| match word.provenance.as_tag().map(|index| &self.tags[index]) {
            Some(tag) if tag.frame == Some(frame) && tag.returned.is_empty() => Val::Poison,
            Some(tag) if tag.frame == Some(frame) && tag.returned.intersects(Captures::PROVENANCE) => {
                Word { provenance: tag.parent, ..word.clone() }.into()
            }
            _ => word.clone().into(),
        })
    }

    /// An argument of the tail call that ends the function at depth `frame`, without that function's tags.
    pub fn hand_on(&self, frame: usize, value: &Val) -> Val {
        value.map(&mut |word| match word.provenance.as_tag().map(|index| &self.tags[index]) {
            Some(tag) if tag.frame == Some(frame) => Word { provenance: tag.parent, ..word.clone() }.into(),
            _ => word.clone().into(),
        })
    }

    /// Ends the promises of the function at depth `frame`.
    pub fn leave(&mut self, frame: usize) {
        while let Some(index) = self.active.pop_if(|index| self.tags[*index].frame == Some(frame)) {
            self.tags[index].frame = None;
            self.no_alias_params.pop_if(|param| param.tag.as_tag() == Some(index));
        }
        self.restrictions.pop_if(|restriction| restriction.frame == frame);
    }

    /// Whether a pointer has outlived a function that promised to keep nothing of it.
    pub fn was_captured(&self, provenance: Provenance) -> bool {
        self.chain(provenance).any(|(_, tag)| tag.frame.is_none() && tag.stored.is_empty())
    }

    fn chain(&self, provenance: Provenance) -> impl Iterator<Item = (Provenance, &Tag)> {
        let link = |provenance: Provenance| Some((provenance, &self.tags[provenance.as_tag()?]));
        std::iter::successors(link(provenance), move |(_, tag)| link(tag.parent)).take(MAX_LINKS)
    }

    /// Checks and records an access to memory that is not constant.
    pub fn permit(
        &mut self,
        through: Provenance,
        location: Location,
        len: u64,
        access: ModRef,
        mode: Mode,
    ) -> Result<()> {
        if self.tags.is_empty() && self.restrictions.is_empty() {
            return Ok(());
        }
        if through == Provenance::NONE {
            // What a pointer that was an integer is based on is not known.
            let is_lent = self.active.iter().any(|&index| self.tags[index].object == location.object);
            let matters = mode == Mode::All && (is_lent || !self.restrictions.is_empty());
            return if matters { Err(Stop::uncertain()) } else { Ok(()) };
        }
        let mut bases = SmallVec::<[(Provenance, usize); 4]>::new();
        for (provenance, tag) in self.chain(through) {
            match tag.frame {
                Some(frame) if tag.allowed.contains(access) => bases.push((provenance, frame)),
                // A function may read back what it has written through a `writeonly` parameter.
                Some(frame) if tag.allowed == ModRef::WRITE && mode != Mode::All => bases.push((provenance, frame)),
                Some(_) => {
                    return broken("an access through a parameter that is `readonly`, `writeonly` or `readnone`");
                }
                None if tag.stored.intersects(Captures::PROVENANCE) => {}
                None => return broken("an access through a pointer that was kept against its `captures` attribute"),
            }
        }
        for restriction in self.restrictions.iter().rev().take(MAX_LINKS) {
            let is_argument = bases.iter().any(|base| base.1 == restriction.frame);
            let allowed =
                restriction.effects.at(if is_argument { MemoryLocation::Argument } else { MemoryLocation::Other });
            let is_own = location.object.0 >= restriction.first_object;
            let is_errno = !is_argument && restriction.effects.at(MemoryLocation::Errno).contains(access);
            if !is_own && !allowed.contains(access) && (mode == Mode::All || !is_errno && allowed != ModRef::WRITE) {
                return broken("an access that the function's `memory` attribute rules out");
            }
        }
        let no_alias_params = self.no_alias_params.iter_mut().rev().take(MAX_LINKS);
        for param in no_alias_params.filter(|param| param.object == location.object) {
            let is_foreign = bases.iter().all(|base| base.0 != param.tag);
            for offset in location.offset..location.offset + len {
                let seen = param.bytes.entry(offset).or_insert([ModRef::empty(); 2]);
                seen[usize::from(is_foreign)] |= access;
                if !seen[0].is_empty() && !seen[1].is_empty() && (seen[0] | seen[1]).contains(ModRef::WRITE) {
                    return broken(
                        "memory that is written is reached both through a `noalias` parameter and otherwise",
                    );
                }
            }
        }
        Ok(())
    }
}

fn broken(promise: &'static str) -> Result<()> {
    Err(Stop::undefined(promise))
}
