//! What a loop does to memory, over all its iterations.

use llathe_ir::{Attachments, Effects, Function, Inst, ModRef, Op, Value};

use super::cloning::declares_scopes;
use crate::analysis::alias::{Aliases, Location};
use crate::analysis::simplified_loop::SimplifiedLoop;

/// A loop with more blocks, or more instructions that touch memory, is taken to touch all of it.
const MAX_BLOCKS: usize = 400;
const MAX_ACCESSES: usize = 250;

pub(crate) struct LoopMemory {
    pub writers: Vec<Inst>,
    /// Those that read and do not write.
    pub readers: Vec<Inst>,
    /// Whether something may unwind or never return.
    pub may_stop: bool,
    has_own_scopes: bool,
}

impl LoopMemory {
    pub(crate) fn of(f: Function<'_>, target: SimplifiedLoop<'_>) -> Option<Self> {
        if target.blocks().len() > MAX_BLOCKS {
            return None;
        }
        let has_own_scopes = declares_scopes(f, target.blocks());
        let mut memory = Self { writers: Vec::new(), readers: Vec::new(), may_stop: false, has_own_scopes };
        for inst in target.insts(f) {
            let effects = f.effects(inst);
            memory.may_stop |= effects.contains(Effects::MAY_NOT_CONTINUE);
            if f.intrinsic(inst).is_some_and(|id| id.is_marker() && !id.is_lifetime_marker()) {
                continue;
            } else if effects.contains(Effects::WRITES) {
                memory.writers.push(inst);
            } else if effects.contains(Effects::READS) {
                memory.readers.push(inst);
            }
        }
        (memory.writers.len() + memory.readers.len() <= MAX_ACCESSES).then_some(memory)
    }

    pub(crate) fn accesses(&self) -> impl Iterator<Item = Inst> {
        self.writers.iter().chain(&self.readers).copied()
    }

    /// What a load or store touches, with only the promises that hold from one iteration to another.
    pub(crate) fn location(&self, f: Function<'_>, access: Inst) -> Option<Location> {
        Location::of_access(f, access).map(|location| self.lasting(f, location))
    }

    /// Every byte that `access` may touch in some iteration, given that its address is computed from `base`.
    pub(crate) fn object(&self, f: Function<'_>, access: Inst, base: Value) -> Location {
        let tags =
            if matches!(f.op(access), Op::Load(_) | Op::Store(_)) { f.attachments(access) } else { Attachments::NONE };
        self.lasting(f, Location::at(f, base, None, tags))
    }

    fn lasting(&self, f: Function<'_>, location: Location) -> Location {
        self.has_own_scopes.then(|| location.unscoped(f)).flatten().unwrap_or(location)
    }

    /// Whether the loop may write a location whose address it does not change.
    pub(crate) fn may_write(&self, f: Function<'_>, aliases: &mut Aliases, location: &Location) -> bool {
        self.writers.iter().any(|&writer| f.is_placed(writer) && aliases.may_write(f, writer, location))
    }

    /// Whether anything in the loop but `own` may read or write such a location.
    pub(crate) fn is_shared(&self, f: Function<'_>, aliases: &mut Aliases, location: &Location, own: &[Inst]) -> bool {
        let mut others = self.accesses().filter(|&inst| f.is_placed(inst) && !own.contains(&inst));
        others.any(|inst| aliases.may_access(f, inst, location, ModRef::all()))
    }
}

/// The pointer and the type of a load or store that is neither volatile nor atomic.
pub(crate) fn plain_access(f: Function<'_>, inst: Inst) -> Option<PlainAccess> {
    let (access, pointer, ty) = match (f.op(inst), f.operands(inst)) {
        (Op::Load(access), &[pointer]) => (access, pointer, f.result_type(inst)),
        (Op::Store(access), &[value, pointer]) => (access, pointer, f.type_of(value)),
        _ => return None,
    };
    let is_store = matches!(f.op(inst), Op::Store(_));
    let size = f.cx.store_size(ty).filter(|_| access.is_plain())?;
    Some(PlainAccess { inst, pointer, ty, size, align: access.align, is_store })
}

#[derive(Clone, Copy)]
pub(crate) struct PlainAccess {
    pub inst: Inst,
    pub pointer: Value,
    pub ty: llathe_ir::Type,
    pub size: u64,
    pub align: llathe_ir::Align,
    pub is_store: bool,
}

impl PlainAccess {
    /// Which operand the pointer is.
    pub(crate) fn pointer_index(self) -> usize {
        self.is_store.into()
    }
}
