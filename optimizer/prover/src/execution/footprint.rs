//! Promises about the memory that a function touches: its own `memory`, `readonly` and `noalias`, and `!tbaa` or scopes
//! on an access. The new version keeps them if it touches only bytes that the old one did, in the same way.

use llathe_ir::{Attachments, AttrKind, MemoryLocation, ModRef};

use super::paths::Path;
use super::{Execution, Result, Side};
use crate::terms::{Role, Scalar, Term};

#[derive(Clone, Copy)]
pub(super) struct Access {
    pub path: Path,
    pub pointer: Scalar,
    pub len: Term,
    pub writes: bool,
    /// Its metadata on aliasing.
    pub attachments: Attachments,
    /// Whether it may touch memory that others can reach.
    pub is_shared: bool,
}

impl Execution<'_, '_> {
    pub(super) fn record(&mut self, access: Access) -> Result<()> {
        if self.side == Side::Before && !self.is_permitted(access) {
            self.require(Term::FALSE)?;
        }
        self.trace().accesses.push(access);
        self.spend(1)
    }

    /// Whether the old version's attributes allow an access, as far as its pointer shows what it is based on.
    fn is_permitted(&self, Access { pointer, writes, .. }: Access) -> bool {
        let (cx, attrs) = (self.cx, self.claim.before_attrs);
        let allowed = cx.memory_attr(cx.function_attrs(attrs)).at(MemoryLocation::Argument);
        let Some(index) = self.arguments.iter().position(|it| it.len() == 1 && it[0].object == pointer.object) else {
            return true;
        };
        let has = |kind| cx.has_attr(cx.param_attrs(attrs, index), kind);
        // Where it may write, a function may read back what it has written.
        let is_forbidden =
            allowed.is_empty() || writes && (has(AttrKind::ReadOnly) || !allowed.contains(ModRef::WRITE));
        pointer.object == Term::NO_OBJECT || has(AttrKind::ByVal) || !is_forbidden && !has(AttrKind::ReadNone)
    }

    pub(super) fn compare_footprints(&mut self) -> Result<()> {
        let (cx, attrs) = (self.cx, self.claim.before_attrs);
        let limits = [
            AttrKind::Memory,
            AttrKind::NoAlias,
            AttrKind::ReadNone,
            AttrKind::ReadOnly,
            AttrKind::WriteOnly,
            AttrKind::Initializes,
        ];
        let mut sets = cx.all_param_attrs(attrs).iter().copied().chain([cx.function_attrs(attrs)]);
        let is_limited = sets.any(|set| limits.iter().any(|&kind| cx.has_attr(set, kind)));
        let [old, new] = [Side::Before, Side::After].map(|side| self.traces[side as usize].accesses.clone());
        for access in new {
            let is_limited = is_limited && access.is_shared;
            // The bytes of a private slot are followed without regard to tags, but a later pass may rely on those.
            if !is_limited && access.attachments == Attachments::NONE {
                continue;
            }
            self.spend(old.len() as u64 / 4)?;
            let tags = cx.attachment_list(access.attachments);
            let has_tags = |it: &Access| tags.iter().all(|tag| cx.attachment_list(it.attachments).contains(tag));
            let alike: Vec<Access> =
                old.iter().filter(|it| it.writes == access.writes && has_tags(it)).copied().collect();
            self.state.path = access.path;
            let same = alike.iter().filter(|it| (it.pointer, it.len) == (access.pointer, access.len));
            let is_repeated = self.terms.any(same.map(|it| self.paths.condition(it.path)).collect::<Vec<_>>());
            if is_repeated == Term::FALSE || !self.is_evident(is_repeated) {
                let is_covered = self.is_covered(access, &alike, is_limited);
                self.establish(is_covered, "the new version may break a promise about the memory that it touches")?;
            }
        }
        Ok(())
    }

    fn is_covered(&mut self, access: Access, others: &[Access], by_same_object: bool) -> Term {
        let t = &mut self.terms;
        let probe = t.variable(Role::Probe.into(), t.width(access.len));
        let (address, is_touched) = (t.add(access.pointer.bits, probe), t.ult(probe, access.len));
        let mut covers = vec![t.not(is_touched)];
        for other in others {
            let start = t.sub(access.pointer.bits, other.pointer.bits);
            let is_inside = if other.len == access.len {
                t.eq(access.pointer.bits, other.pointer.bits)
            } else if t.value(start).is_some() && t.value(access.len).is_some() {
                let end = t.add(start, access.len);
                let ends = [t.ult(start, other.len), t.ule(end, other.len)];
                t.all(ends)
            } else {
                Term::FALSE
            };
            let offset = t.sub(address, other.pointer.bits);
            let has_byte = if other.len == access.len { Term::FALSE } else { t.ult(offset, other.len) };
            let is_based_alike =
                if by_same_object { t.eq(access.pointer.object, other.pointer.object) } else { Term::TRUE };
            let conditions = [t.or(is_inside, has_byte), is_based_alike, self.paths.condition(other.path)];
            covers.push(t.all(conditions));
        }
        t.any(covers)
    }
}
