//! Attributes that newer ones have replaced, and the limits of those that are numbers.

use crate::{Attr, AttrKind, AttrValue, Captures, MemoryEffects, MemoryLocation, ModRef};

pub(crate) const HIGHEST_CONVENTION: u16 = 1023;

/// The keywords with which a variable opts in or out of sanitizers.
pub(crate) const SANITIZERS: [&str; 4] =
    ["no_sanitize_address", "no_sanitize_hwaddress", "sanitize_memtag", "sanitize_address_dyninit"];

/// What `nocapture` has become.
pub(crate) const NO_CAPTURE: Attr =
    Attr::Keyword(AttrKind::Captures, AttrValue::Captures { other: Captures::empty(), result: Captures::empty() });

/// What a function attribute from before LLVM 16 allows.
pub fn old_memory_effects(word: &[u8]) -> Option<MemoryEffects> {
    let only = |location| MemoryEffects::only(location, ModRef::all());
    Some(match word {
        b"readnone" => MemoryEffects::NONE,
        b"readonly" => MemoryEffects::everywhere(ModRef::READ),
        b"writeonly" => MemoryEffects::everywhere(ModRef::WRITE),
        b"argmemonly" => only(MemoryLocation::Argument),
        b"inaccessiblememonly" => only(MemoryLocation::Inaccessible),
        b"inaccessiblemem_or_argmemonly" => only(MemoryLocation::Argument) | only(MemoryLocation::Inaccessible),
        _ => return None,
    })
}
