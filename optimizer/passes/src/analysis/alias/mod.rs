//! Alias analysis: whether two accesses can touch the same byte, and whether an instruction can write a given one.
//!
//! It reasons from offsets to one base, from distinct objects and addresses that never escape, from type-based
//! metadata and from `noalias` scopes. A value that occurs in both addresses is taken to be the same in both, so a
//! caller must not compare accesses across the instruction that defines it.

mod objects;
mod tags;

use llathe_ir::{Attachments, Function, Inst, MemoryLocation, ModRef, Op, Symbol, Value};

use super::address::Address;
use objects::{Escapes, Object};
use tags::TypeTags;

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
    escapes: Escapes,
    type_tags: TypeTags,
}

impl Aliases {
    /// Whether two locations may share a byte.
    pub(crate) fn may_alias(&mut self, f: Function<'_>, first: &Location, second: &Location) -> bool {
        if first.address.base == second.address.base {
            if let Some(overlaps) = offsets_overlap(first, second) {
                return overlaps;
            }
        } else if self.are_distinct_objects(f, first.address.base, second.address.base) {
            return false;
        }
        !tags::scopes_exclude(f.cx, first.tags, second.tags) && self.type_tags.may_alias(f.cx, first.tags, second.tags)
    }

    /// Whether `inst`, which is no plain store or bulk write, may change the bytes of `location` or what other threads wrote there.
    pub(crate) fn may_write(&mut self, f: Function<'_>, inst: Inst, location: &Location) -> bool {
        let base = location.address.base;
        let Some(call) = f.call(inst) else {
            return match f.op(inst) {
                Op::Load(access) if access.ordering.is_none() => false,
                Op::Store(access) if access.ordering.is_none() => {
                    Location::of_access(f, inst).is_none_or(|written| self.may_alias(f, &written, location))
                }
                _ => true,
            };
        };
        if tags::scopes_exclude(f.cx, f.attachments(inst), location.tags) {
            return false;
        }
        let memory = call.memory();
        let writes = |kind| memory.at(kind).contains(ModRef::WRITE);
        // `stackrestore` ends the life of allocas, and `setjmp` returns again after they have been written.
        let sees_the_frame = call.intrinsic() == Some(llathe_ir::Intrinsic::StackRestore)
            || call.has_attr(llathe_ir::AttrKind::ReturnsTwice);
        let writes_elsewhere = writes(MemoryLocation::Other) || writes(MemoryLocation::Errno);
        if writes_elsewhere && (sees_the_frame || !self.escapes.is_private(f, base)) {
            return true;
        }
        (writes(MemoryLocation::Argument) || writes_elsewhere)
            && call.args.iter().enumerate().any(|(index, &arg)| {
                let ty = f.type_of(arg);
                f.cx.scalar_type(ty).is_ptr()
                    && call.arg_access(index).contains(ModRef::WRITE)
                    && (!ty.is_ptr() || self.may_alias(f, &Location::at(f, arg, None, Attachments::NONE), location))
            })
    }

    fn are_distinct_objects(&mut self, f: Function<'_>, first: Value, second: Value) -> bool {
        let mut cannot_reach = |local: Value, other: Object| match other {
            Object::Argument => true,
            Object::Fetched => self.escapes.is_private(f, local),
            _ => false,
        };
        match (Object::of(f, first), Object::of(f, second)) {
            (Object::Local | Object::Global, Object::Local | Object::Global) => true,
            (Object::Local, other) => cannot_reach(first, other),
            (other, Object::Local) => cannot_reach(second, other),
            _ => false,
        }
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
    let is_frozen = |index| {
        [llathe_ir::AttrKind::NoAlias, llathe_ir::AttrKind::ReadOnly]
            .iter()
            .all(|&kind| cx.has_attr(f.param_attrs(index), kind))
    };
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
    tags::scopes_exclude(cx, first, second) || !TypeTags::default().may_alias(cx, first, second)
}
