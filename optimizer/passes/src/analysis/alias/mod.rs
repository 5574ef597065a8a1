//! Alias analysis: whether two accesses can touch the same byte, and whether an instruction can reach a given one.
//!
//! It reasons from offsets to one base, from distinct objects and addresses that never escape, from type-based
//! metadata, from `noalias` scopes and from which functions name a variable, as far as the pipeline's
//! [`AliasAnalyses`] allow. A value that occurs in both addresses is taken to be the same in both, so a
//! caller must not compare accesses across the instruction that defines it.

mod globals_aa;
mod metadata;
mod objects;
mod scev_aa;

use std::sync::Arc;

use llathe_ir::{
    AtomicOrdering, Attachments, AttrKind, Call, Effects, Function, Inst, Intrinsic, MemoryLocation, ModRef, Op,
    Symbol, Value,
};

use super::address::Address;
use crate::AliasAnalyses;
pub(crate) use globals_aa::GlobalAccesses;
use metadata::Tbaa;
use objects::{Escapes, Object, Roots};
pub(crate) use objects::{escapes, underlying_objects};

/// The bytes that an access touches.
#[derive(Clone, Debug)]
pub(crate) struct Location {
    pub address: Address,
    /// `None` stands for any bytes of the object, before the address too.
    pub size: Option<u64>,
    /// The metadata of the access.
    pub tags: Attachments,
}

impl Location {
    /// What a load or store touches.
    pub(crate) fn of_access(f: Function<'_>, inst: Inst) -> Option<Self> {
        let (pointer, ty) = match (f.op(inst), f.operands(inst)) {
            (Op::Load(_), &[pointer]) => (pointer, f.result_type(inst)),
            (Op::Store(_), &[value, pointer]) => (pointer, f.type_of(value)),
            _ => return None,
        };
        Some(Self::at(f, pointer, f.cx.store_size(ty), f.attachments(inst)))
    }

    /// What a `memcpy`, `memmove` or `memset` writes.
    pub(crate) fn of_destination(f: Function<'_>, inst: Inst) -> Option<Self> {
        f.intrinsic(inst).filter(|id| id.is_transfer() || id.is_fill())?;
        let (pointer, size) = (f.operand(inst, 1), f.cx.as_u64(f.operand(inst, 3)));
        Some(Self::at(f, pointer, size, f.attachments(inst)))
    }

    /// What a `memcpy` or `memmove` reads.
    pub(crate) fn of_source(f: Function<'_>, inst: Inst) -> Option<Self> {
        f.intrinsic(inst).filter(|id| id.is_transfer())?;
        Some(Self::at(f, f.operand(inst, 2), f.cx.as_u64(f.operand(inst, 3)), f.attachments(inst)))
    }

    /// These bytes, with nothing promised about the access.
    pub(crate) fn untagged(self) -> Self {
        Self { tags: Attachments::NONE, ..self }
    }

    pub(crate) fn at(f: Function<'_>, pointer: Value, size: Option<u64>, tags: Attachments) -> Self {
        Self { address: Address::of(f, pointer), size, tags }
    }

    /// These bytes without their `noalias` scopes, if they have any. Scopes hold within one iteration of a loop only.
    pub(crate) fn unscoped(&self, f: Function<'_>) -> Option<Self> {
        let tags = f.cx.map_attachments(self.tags, |kind, node| (!is_scope_list(kind)).then_some(node));
        (tags != self.tags).then(|| Self { tags, ..self.clone() })
    }

    /// The offset of `inner` within these bytes, if it certainly lies inside them.
    pub(crate) fn offset_of(&self, inner: &Self) -> Option<u64> {
        let offset = u64::try_from(self.address.distance_to(&inner.address)?).ok()?;
        (offset.checked_add(inner.size?)? <= self.size?).then_some(offset)
    }
}

/// Answers queries about one function. It caches which objects escape, so no new escape may be added meanwhile.
#[derive(Default)]
pub(crate) struct Aliases {
    enabled: AliasAnalyses,
    globals: Option<Arc<GlobalAccesses>>,
    escapes: Escapes,
    roots: Roots,
    type_tags: Tbaa,
}

impl Aliases {
    pub(crate) fn new(enabled: AliasAnalyses, globals: Option<Arc<GlobalAccesses>>) -> Self {
        Self { enabled, globals: globals.filter(|_| enabled.contains(AliasAnalyses::GLOBALS)), ..Self::default() }
    }

    /// Whether two locations may share a byte.
    pub(crate) fn may_alias(&mut self, f: Function<'_>, first: &Location, second: &Location) -> bool {
        if self.has(AliasAnalyses::SCEV) && scev_aa::stay_apart(f, first, second) == Some(true) {
            return false;
        } else if first.address.base != second.address.base {
            if self.are_distinct(f, first, second) {
                return false;
            }
        } else if let Some(overlaps) = offsets_overlap(first, second).filter(|_| self.has(AliasAnalyses::BASIC)) {
            return overlaps;
        }
        !self.scopes_exclude(f, first.tags, second.tags)
            && (!self.has(AliasAnalyses::TYPE_BASED) || self.type_tags.may_alias(f.cx, first.tags, second.tags))
    }

    /// Whether `inst` may change the bytes of `location`, or show what other threads wrote there.
    pub(crate) fn may_write(&mut self, f: Function<'_>, inst: Inst, location: &Location) -> bool {
        self.may_access(f, inst, location, ModRef::WRITE)
    }

    /// Whether `inst` may read the bytes of `location`, or show them to other threads.
    pub(crate) fn may_read(&mut self, f: Function<'_>, inst: Inst, location: &Location) -> bool {
        self.may_access(f, inst, location, ModRef::READ)
    }

    /// Whether `inst` may do any of `wanted` to `location`. A lifetime marker counts as a write.
    pub(crate) fn may_access(&mut self, f: Function<'_>, inst: Inst, location: &Location, wanted: ModRef) -> bool {
        let mut touches = |access, place: fn(Function<'_>, Inst) -> Option<Location>| {
            wanted.contains(access) && place(f, inst).is_some_and(|place| self.may_alias(f, &place, location))
        };
        match (f.op(inst), f.intrinsic(inst)) {
            (op, _) if synchronizes(op) => true,
            (Op::Load(_), _) => touches(ModRef::READ, Location::of_access),
            (Op::Store(_), _) => touches(ModRef::WRITE, Location::of_access),
            (_, Some(id)) if id.is_transfer() || id.is_fill() => {
                touches(ModRef::WRITE, Location::of_destination) || touches(ModRef::READ, Location::of_source)
            }
            (_, Some(id)) if id.is_marker() => {
                let object = |f: Function<'_>, inst| Some(Location::at(f, f.operand(inst, 1), None, Attachments::NONE));
                id.is_lifetime_marker() && touches(ModRef::WRITE, object)
            }
            _ => match f.call(inst) {
                Some(call) => {
                    !self.scopes_exclude(f, f.attachments(inst), location.tags)
                        && self.call_may_access(f, call, location, wanted)
                }
                None => f.effects(inst).intersects(Effects::READS | Effects::WRITES),
            },
        }
    }

    fn call_may_access(&mut self, f: Function<'_>, call: Call<'_>, location: &Location, wanted: ModRef) -> bool {
        let (base, memory) = (location.address.base, call.memory());
        let elsewhere = (memory.at(MemoryLocation::Other) | memory.at(MemoryLocation::Errno)) & wanted;
        if !elsewhere.is_empty() {
            // `stackrestore` ends the life of allocas, and `setjmp` returns again after they have been written.
            let sees_the_frame =
                call.intrinsic() == Some(Intrinsic::StackRestore) || call.has_attr(AttrKind::ReturnsTwice);
            let names_it = |globals: &GlobalAccesses| {
                globals
                    .hidden_variable(f.cx, base)
                    .is_none_or(|id| globals.access_by(f.cx, call, id).intersects(wanted))
            };
            if sees_the_frame || self.globals.as_deref().is_none_or(names_it) && !self.is_private(f, base) {
                return true;
            }
        }
        let through_arguments = memory.at(MemoryLocation::Argument) & wanted | elsewhere;
        !through_arguments.is_empty()
            && call.args.iter().enumerate().any(|(index, &arg)| {
                let ty = f.type_of(arg);
                f.cx.scalar_type(ty).is_ptr()
                    && call.arg_access(index).intersects(through_arguments)
                    && (!ty.is_ptr() || self.may_alias(f, &Location::at(f, arg, None, Attachments::NONE), location))
            })
    }

    /// Whether `base` is a local object that can only be reached through pointers visibly computed from it.
    pub(crate) fn is_private(&mut self, f: Function<'_>, base: Value) -> bool {
        self.has(AliasAnalyses::BASIC) && self.escapes.is_private(f, base)
    }

    fn has(&self, analysis: AliasAnalyses) -> bool {
        self.enabled.contains(analysis)
    }

    fn scopes_exclude(&self, f: Function<'_>, first: Attachments, second: Attachments) -> bool {
        self.has(AliasAnalyses::SCOPED) && metadata::scopes_exclude(f.cx, first, second)
    }

    /// Whether two locations with different bases lie in different objects.
    fn are_distinct(&mut self, f: Function<'_>, first: &Location, second: &Location) -> bool {
        let [first, second] =
            [first, second].map(|location| (location.address.base, Object::of(f, location.address.base)));
        match (first.1, second.1) {
            (Object::Merged, _) => self.none_is(f, first.0, second),
            (_, Object::Merged) => self.none_is(f, second.0, first),
            _ => self.are_distinct_objects(f, first, second),
        }
    }

    /// Whether none of the objects that a phi or `select` may point to is `other`.
    fn none_is(&mut self, f: Function<'_>, merged: Value, other: (Value, Object)) -> bool {
        let others = if other.1 == Object::Merged { self.roots.of(f, other.0) } else { smallvec::smallvec![other] };
        let roots = self.roots.of(f, merged);
        roots
            .iter()
            .all(|&root| others.iter().all(|&other| root.0 != other.0 && self.are_distinct_objects(f, root, other)))
    }

    fn are_distinct_objects(&mut self, f: Function<'_>, first: (Value, Object), second: (Value, Object)) -> bool {
        let is_basic = self.has(AliasAnalyses::BASIC);
        let mut cannot_reach = |(object, kind), (_, pointer)| match (kind, pointer) {
            (Object::Local | Object::Global, Object::Local | Object::Global) if is_basic => true,
            (Object::Local, Object::Argument) => is_basic,
            (Object::Local, Object::Fetched) => self.is_private(f, object),
            (Object::Global, Object::Local | Object::Global | Object::Argument | Object::Fetched) => {
                self.globals.as_ref().is_some_and(|globals| globals.hidden_variable(f.cx, object).is_some())
            }
            _ => false,
        };
        cannot_reach(first, second) || cannot_reach(second, first)
    }
}

/// Whether an operation orders memory between threads.
fn synchronizes(op: Op) -> bool {
    match op {
        Op::Load(access) | Op::Store(access) => access.ordering > Some(AtomicOrdering::Unordered),
        _ => matches!(op, Op::Fence(..) | Op::CmpXchg { .. } | Op::AtomicRmw(..)),
    }
}

/// Whether metadata of this kind is a list of `noalias` scopes.
pub(crate) fn is_scope_list(kind: Symbol) -> bool {
    kind == Symbol::ALIAS_SCOPE || kind == Symbol::NOALIAS
}

/// Whether nothing can write `location` while the program may read it.
pub(crate) fn is_invariant(f: Function<'_>, location: &Location) -> bool {
    let cx = f.cx;
    let base = location.address.base;
    let is_frozen =
        |index| [AttrKind::NoAlias, AttrKind::ReadOnly].iter().all(|&kind| cx.has_attr(f.param_attrs(index), kind));
    base.as_global().and_then(|id| cx.global(id).as_variable()).is_some_and(|variable| variable.is_constant)
        || base.as_param().is_some_and(is_frozen)
        || cx.attachment(location.tags, Symbol::INVARIANT_LOAD).is_some()
}

/// Whether two locations with one base overlap, if their offsets decide it.
fn offsets_overlap(first: &Location, second: &Location) -> Option<bool> {
    let (first_size, second_size) = (first.size?, second.size?);
    if let Some(distance) = first.address.distance_to(&second.address) {
        return Some(distance.unsigned_abs() < if distance >= 0 { first_size } else { second_size });
    }
    // Different fields of elements of one array. Only a power of two survives the wrapping of the address.
    let scales =
        first.address.offset.scaled.iter().chain(&second.address.offset.scaled).fold(1 << 7, |all, term| all | term.1);
    let stride = 1u64 << scales.trailing_zeros();
    let phase = (second.address.offset.constant - first.address.offset.constant).rem_euclid(stride as i64) as u64;
    (phase >= first_size && stride - phase >= second_size).then_some(false)
}

/// Whether the metadata of two accesses says that they touch different memory.
pub fn metadata_separates(cx: &llathe_ir::Context, first: Attachments, second: Attachments) -> bool {
    metadata::scopes_exclude(cx, first, second) || !Tbaa::default().may_alias(cx, first, second)
}
