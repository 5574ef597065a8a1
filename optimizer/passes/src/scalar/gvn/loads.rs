//! Finds the value that a load would give.
//!
//! First it tries the latest dominating load or store of the same bytes, and checks every write on the way from
//! there. Failing that, it looks back along straight-line writes for one that covers the load.

use cranelift_entity::SecondaryMap;
use llathe_ir::graph::{Cfg, DomTree};
use llathe_ir::{Block, Editor, Function, Inst, Intrinsic, Op, Symbol, Type, Value, fold};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::address::{Address, strip_constant_offsets};
use crate::analysis::alias::{Aliases, Location, is_invariant};
use crate::analysis::memory_ssa::{AccessKind, MemoryAccess, MemorySsa};
use crate::utils::bytes;

/// How many states are checked between an earlier access and a load.
const PATH_BUDGET: usize = 160;
/// How many writes are looked back over for one that covers a load.
const SCAN_BUDGET: usize = 24;

/// Where the value of a load can be taken from.
#[derive(Clone, Copy)]
pub(super) enum Source {
    /// An earlier load of the same bytes.
    Loaded(Inst),
    /// The value of this store, from this offset on.
    Stored(Inst, u64),
    /// The byte of this `memset`.
    Filled(Inst),
    Constant(Value),
}

impl Source {
    /// The value of `load`, with any conversion placed before `point`.
    pub(super) fn materialize(self, ed: &mut Editor<'_>, load: Inst, point: Inst) -> Value {
        let ty = ed.result_type(load);
        let (value, offset) = match self {
            Self::Constant(value) => return value,
            Self::Filled(fill) => {
                let byte = ed.operand(fill, 2);
                return bytes::repeat(&mut ed.before(point), byte, ty);
            }
            Self::Stored(store, offset) => (ed.operand(store, 0), offset),
            Self::Loaded(earlier) => {
                // These would make it poison where `load` was not, unless breaking them is undefined anyway.
                if ed.attachment(earlier, Symbol::NOUNDEF).is_none() {
                    for kind in [Symbol::RANGE, Symbol::NONNULL, Symbol::ALIGN] {
                        let shared =
                            ed.attachment(earlier, kind).filter(|&node| Some(node) == ed.attachment(load, kind));
                        ed.set_attachment(earlier, kind, shared);
                    }
                }
                (earlier.into(), 0)
            }
        };
        bytes::extract(&mut ed.before(point), value, offset, ty)
    }
}

pub(super) enum Lookup {
    Found(Source),
    /// Nothing writes the bytes between the start of this block, where paths join, and the load.
    Join(Block),
    /// The bytes were known before this instruction.
    Clobbered(Inst),
    Unknown,
}

/// A pointer without its constant offset, that offset, and a size.
pub(super) type AccessKey = (Value, i64, u64);

/// A load or store of a location.
#[derive(Clone, Copy)]
struct Access {
    inst: Inst,
    block: Block,
    /// The state in which the location holds the value of the access.
    state: MemoryAccess,
    /// The index of the latest access of the location that dominates this one.
    above: Option<u32>,
}

pub(super) struct Memory<'g> {
    pub mssa: MemorySsa,
    pub cfg: &'g Cfg,
    pub tree: &'g DomTree,
    aliases: Aliases,
    /// The accesses of each location, in the preorder of the dominator tree.
    accesses: FxHashMap<AccessKey, SmallVec<[Access; 1]>>,
    /// The query that last visited each state.
    visited: SecondaryMap<MemoryAccess, u32>,
    queries: u32,
    /// What the plain stores write that a query has met, and for each state one more than its index here.
    stored: Vec<Location>,
    stored_at: SecondaryMap<MemoryAccess, u32>,
}

/// The location that a load or store accesses.
pub(super) fn access_key(f: Function<'_>, access: Inst) -> Option<AccessKey> {
    let (base, offset) = strip_constant_offsets(f, *f.operands(access).last()?);
    Some((base, offset, f.cx.store_size(accessed_type(f, access))?))
}

/// The same, where the `location` of the access is known.
pub(super) fn key_of(f: Function<'_>, access: Inst, location: &Location) -> Option<AccessKey> {
    let Address { base, offset } = &location.address;
    if offset.scaled.is_empty() { Some((*base, offset.constant, location.size?)) } else { access_key(f, access) }
}

fn accessed_type(f: Function<'_>, access: Inst) -> Type {
    if let Op::Store(_) = f.op(access) { f.type_of(f.operand(access, 0)) } else { f.result_type(access) }
}

/// Whether a value of type `from` can stand for a load of `to` inside it.
fn can_convert(f: Function<'_>, from: Type, to: Type) -> bool {
    let fills_its_bytes = f.cx.size_in_bits(from).is_some_and(|bits| bits.is_multiple_of(8));
    // An integer has lost the provenance that the bytes of a pointer have.
    from == to
        || fills_its_bytes && bytes::has_plain_bytes(f.cx, from) && bytes::has_plain_bytes(f.cx, to) && !to.is_ptr()
}

/// Whether the value of the load or store `earlier` can stand for a load of `ty` from the same location.
fn can_reuse(f: Function<'_>, earlier: Inst, ty: Type) -> bool {
    let held = accessed_type(f, earlier);
    let is_load = matches!(f.op(earlier), Op::Load(_));
    held == ty || can_convert(f, held, ty) && !(is_load && bytes::spreads_poison_further(f.cx, held, ty))
}

impl<'g> Memory<'g> {
    pub(super) fn new(f: Function<'_>, cfg: &'g Cfg, tree: &'g DomTree, aliases: Aliases) -> Self {
        let mssa = MemorySsa::new(f, cfg);
        let visited = SecondaryMap::with_capacity(mssa.len());
        let accesses = FxHashMap::with_capacity_and_hasher(f.inst_count() / 6, Default::default());
        let stored_at = SecondaryMap::with_capacity(mssa.len());
        Self { mssa, cfg, tree, aliases, accesses, visited, queries: 0, stored: Vec::new(), stored_at }
    }

    /// Notes that the location of a load or store holds its value in `state`.
    pub(super) fn record(&mut self, f: Function<'_>, key: AccessKey, inst: Inst, state: MemoryAccess) {
        let (block, list) = (f.block_of(inst), self.accesses.entry(key).or_default());
        let above = latest_dominating(self.tree, list, block);
        list.push(Access { inst, block, state, above });
    }

    /// Whether the location of `store` is known to hold the stored value in `state`.
    pub(super) fn already_holds(&mut self, f: Function<'_>, key: AccessKey, store: Inst, state: MemoryAccess) -> bool {
        let Some(earlier) = self.latest_access(f, key, f.block_of(store)) else { return false };
        let held = if let Op::Store(_) = f.op(earlier.inst) { f.operand(earlier.inst, 0) } else { earlier.inst.into() };
        // The store's own type tag says nothing about what other writes did to the bytes before it.
        held == f.operand(store, 0)
            && Location::of_access(f, store)
                .is_some_and(|at| self.find_clobber(f, &at.untagged(), earlier.state, state).is_ok())
    }

    /// What a load of `ty` would give in `state`, after all accesses of `block` that have been recorded.
    pub(super) fn look_up(
        &mut self,
        f: Function<'_>,
        key: AccessKey,
        location: &Location,
        ty: Type,
        block: Block,
        state: MemoryAccess,
    ) -> Lookup {
        let mut clobber = None;
        if let Some(earlier) = self.latest_access(f, key, block).filter(|found| can_reuse(f, found.inst, ty)) {
            let is_load = matches!(f.op(earlier.inst), Op::Load(_));
            let checked = if is_load && is_invariant(f, location) {
                Ok(())
            } else {
                self.find_clobber(f, location, earlier.state, state)
            };
            match checked {
                Ok(()) if is_load => return Lookup::Found(Source::Loaded(earlier.inst)),
                Ok(()) => return Lookup::Found(Source::Stored(earlier.inst, 0)),
                Err(write) => clobber = write,
            }
        }
        match (self.scan_back(f, location, ty, state), clobber) {
            (Lookup::Unknown, Some(write)) => Lookup::Clobbered(write),
            (found, _) => found,
        }
    }

    /// Whether some load or store other than `load` accesses `key`.
    pub(super) fn has_other_access(&self, key: AccessKey, load: Inst) -> bool {
        self.accesses.get(&key).is_some_and(|list| list.iter().any(|access| access.inst != load))
    }

    fn latest_access(&self, f: Function<'_>, key: AccessKey, block: Block) -> Option<Access> {
        let list = self.accesses.get(&key)?;
        Some(list[latest_dominating(self.tree, list, block)? as usize]).filter(|access| f.is_placed(access.inst))
    }

    /// Checks that no path from `since`, which dominates `start`, writes `location`. The error is such a write, or
    /// `None` when the budget ran out.
    fn find_clobber(
        &mut self,
        f: Function<'_>,
        location: &Location,
        since: MemoryAccess,
        start: MemoryAccess,
    ) -> Result<(), Option<Inst>> {
        self.queries += 1;
        let mut work: SmallVec<[MemoryAccess; 16]> = smallvec::smallvec![start];
        let mut budget = PATH_BUDGET;
        while let Some(state) = work.pop() {
            if state == since || std::mem::replace(&mut self.visited[state], self.queries) == self.queries {
                continue;
            }
            let before = work.len();
            match self.mssa.kind(state) {
                AccessKind::Def(write, _) if self.may_write(f, state, write, location) => return Err(Some(write)),
                AccessKind::Def(_, earlier) => work.push(earlier),
                AccessKind::Phi(block) if self.cfg.predecessors(block).len() <= budget => {
                    if let Some(unscoped) = self.cfg.is_cycle_head(block).then(|| location.unscoped(f)).flatten() {
                        return self.find_clobber(f, &unscoped, since, start);
                    }
                    work.extend(self.cfg.predecessors(block).iter().map(|&pred| self.mssa.at_end(pred)));
                }
                AccessKind::Phi(_) | AccessKind::LiveOnEntry => return Err(None),
            }
            budget = budget.checked_sub(work.len() - before).ok_or(None)?;
        }
        Ok(())
    }

    /// Whether `write`, which leads to `state`, may change `location`.
    fn may_write(&mut self, f: Function<'_>, state: MemoryAccess, write: Inst, location: &Location) -> bool {
        if !f.is_placed(write) {
            return false;
        } else if !matches!(f.op(write), Op::Store(access) if access.is_plain()) {
            return self.aliases.may_write(f, write, location);
        }
        // A value in the address may have been replaced since.
        let is_current = |index: u32| {
            let Address { base, offset } = &self.stored[index as usize].address;
            let is_there = |value: Value| value.as_inst().is_none_or(|inst| f.is_placed(inst));
            is_there(*base) && offset.scaled.iter().all(|term| is_there(term.0))
        };
        if !self.stored_at[state].checked_sub(1).is_some_and(is_current) {
            self.stored.extend(Location::of_access(f, write));
            self.stored_at[state] = self.stored.len() as u32;
        }
        self.aliases.may_alias(f, &self.stored[self.stored_at[state] as usize - 1], location)
    }

    /// Looks back over writes that dominate `state`. One that stands before the definition of a value in the address
    /// cannot use that value itself, so comparing the two addresses is sound.
    fn scan_back(&mut self, f: Function<'_>, location: &Location, ty: Type, mut state: MemoryAccess) -> Lookup {
        for _ in 0..SCAN_BUDGET {
            match self.mssa.kind(state) {
                AccessKind::Def(write, _) if self.may_write(f, state, write, location) => {
                    return covering_source(f, write, location, ty).map_or(Lookup::Unknown, Lookup::Found);
                }
                AccessKind::Def(_, earlier) => state = earlier,
                AccessKind::Phi(block) => return Lookup::Join(block),
                AccessKind::LiveOnEntry
                    if location
                        .address
                        .base
                        .as_inst()
                        .is_some_and(|base| matches!(f.op(base), Op::Alloca { in_alloca: false, .. })) =>
                {
                    return Lookup::Found(Source::Constant(f.cx.undef(ty)));
                }
                AccessKind::LiveOnEntry => break,
            }
        }
        Lookup::Unknown
    }
}

/// The index of the last access in `list` whose block dominates `block`.
fn latest_dominating(tree: &DomTree, list: &[Access], block: Block) -> Option<u32> {
    let position = tree.subtree(block).start;
    let last = list.partition_point(|access| tree.subtree(access.block).start <= position).checked_sub(1);
    let chain = std::iter::successors(last.map(|index| index as u32), |&index| list[index as usize].above);
    chain.take(PATH_BUDGET).find(|&index| tree.dominates(list[index as usize].block, block))
}

/// What `write` leaves in all the bytes of `location`.
fn covering_source(f: Function<'_>, write: Inst, location: &Location, ty: Type) -> Option<Source> {
    let cx = f.cx;
    if let Op::Store(access) = f.op(write) {
        let offset = Location::of_access(f, write)?.offset_of(location)?;
        return (access.is_plain() && can_convert(f, accessed_type(f, write), ty))
            .then_some(Source::Stored(write, offset));
    }
    let intrinsic = f.intrinsic(write)?;
    if intrinsic == Intrinsic::LifetimeStart {
        return (f.operand(write, 1) == location.address.base).then(|| Source::Constant(cx.undef(ty)));
    }
    let offset =
        Location::of_destination(f, write).filter(|_| f.operand(write, 4) == Value::FALSE)?.offset_of(location)?;
    if intrinsic.is_fill() {
        return (bytes::has_plain_bytes(cx, ty) && (!ty.is_ptr() || cx.is_zero(f.operand(write, 2))))
            .then_some(Source::Filled(write));
    }
    let (source, start) = strip_constant_offsets(f, f.operand(write, 2));
    let data = cx.global(source.as_global()?);
    let contents =
        data.definitive_initializer().filter(|_| data.as_variable().is_some_and(|variable| variable.is_constant))?;
    fold::read_constant(cx, contents, offset.checked_add_signed(start)?, ty).map(Source::Constant)
}
