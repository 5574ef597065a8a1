//! Checks a run against its metadata on aliasing: `!tbaa`, `!alias.scope`, `!noalias` and `!invariant.load`.
//!
//! Made-up pointers may overlap where such metadata says that they do not, and then a pass is free to change the
//! outcome. Looking at every access is slow, so `check` does it only to confirm a difference that it has found.

use llathe_ir::{Attachments, ModRef, Symbol};
use rustc_hash::FxHashMap;

use super::Machine;
use super::access::Location;
use crate::refinement::NoAlias;
use crate::value::Provenance;

pub(crate) struct AliasAudit {
    is_no_alias: NoAlias,
    /// The different accesses of each byte, and whether they wrote.
    bytes: FxHashMap<(Provenance, u64), Vec<(Attachments, bool)>>,
    /// Whether two accesses have met that the metadata keeps apart.
    pub is_violated: bool,
}

impl AliasAudit {
    pub fn new(is_no_alias: NoAlias) -> Self {
        Self { is_no_alias, bytes: FxHashMap::default(), is_violated: false }
    }
}

impl Machine<'_> {
    pub(super) fn note_access(&mut self, location: Location, len: u64, access: ModRef) {
        if let Some(trace) = &mut self.trace {
            trace.note_access(location, len);
        }
        let (cx, writes) = (self.cx, access.contains(ModRef::WRITE));
        let Some(audit) = &mut self.audit else { return };
        let is_invariant = |tags| {
            [Symbol::INVARIANT_LOAD, cx.symbol("invariant.group")]
                .iter()
                .any(|&kind| cx.attachment(tags, kind).is_some())
                || is_constant_tag(cx, tags)
        };
        // The metadata on a call holds for all that the callee does.
        for tags in self.frames.iter().map(|frame| frame.f.attachments(frame.inst)) {
            for offset in location.offset..location.offset + len {
                let earlier = audit.bytes.entry((location.object, offset)).or_default();
                if earlier.contains(&(tags, writes)) {
                    continue;
                }
                audit.is_violated |= earlier.iter().any(|&(other, wrote)| {
                    (writes || wrote)
                        && (is_invariant(tags) || is_invariant(other) || (audit.is_no_alias)(cx, tags, other))
                });
                earlier.push((tags, writes));
            }
        }
    }
}

/// Whether `!tbaa` says that the memory never changes.
fn is_constant_tag(cx: &llathe_ir::Context, tags: Attachments) -> bool {
    let flag = cx.attachment(tags, Symbol::TBAA).and_then(|tag| cx.md_tuple(tag).get(3)?.as_value());
    flag.is_some_and(|flag| !cx.is_zero(flag))
}
