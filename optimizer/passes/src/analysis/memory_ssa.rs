//! MemorySSA, in a light form: the state of memory at each point is the last write before it, or a phi of states.
//!
//! Reads get no access of their own. A walk over a block carries the current one along, with [`MemorySsa::after`].

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use llathe_ir::graph::Cfg;
use llathe_ir::{Block, Effects, Function, Inst, Intrinsic};

/// A `MemoryDef` or `MemoryPhi`, which names the state of memory after it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct MemoryAccess(u32);
entity_impl!(MemoryAccess, "access");

#[derive(Clone, Copy)]
pub(crate) enum AccessKind {
    /// The function starts.
    LiveOnEntry,
    /// An instruction may write, in the given earlier state.
    Def(Inst, MemoryAccess),
    /// The states at the ends of this block's predecessors meet.
    Phi(Block),
}

pub(crate) struct MemorySsa {
    kinds: PrimaryMap<MemoryAccess, AccessKind>,
    /// The states at the start and at the end of each reachable block.
    bounds: SecondaryMap<Block, (MemoryAccess, MemoryAccess)>,
    /// The state that each write makes.
    defs: SecondaryMap<Inst, PackedOption<MemoryAccess>>,
}

impl MemorySsa {
    pub(crate) fn new(f: Function<'_>, cfg: &Cfg) -> Self {
        let mut kinds = PrimaryMap::new();
        let mut bounds = SecondaryMap::<Block, (MemoryAccess, MemoryAccess)>::with_capacity(f.block_id_bound());
        let mut defs = SecondaryMap::new();
        defs.resize(f.inst_id_bound());
        for &block in cfg.reverse_postorder() {
            let start = match *cfg.predecessors(block) {
                [] => kinds.push(AccessKind::LiveOnEntry),
                [first, ref others @ ..]
                    if !cfg.is_cycle_head(block) && others.iter().all(|&other| bounds[other].1 == bounds[first].1) =>
                {
                    bounds[first].1
                }
                _ => kinds.push(AccessKind::Phi(block)),
            };
            let mut state = start;
            for inst in f.block_insts(block).filter(|&inst| may_write(f, inst)) {
                state = kinds.push(AccessKind::Def(inst, state));
                defs[inst] = state.into();
            }
            bounds[block] = (start, state);
        }
        Self { kinds, bounds, defs }
    }

    pub(crate) fn len(&self) -> usize {
        self.kinds.len()
    }

    pub(crate) fn kind(&self, state: MemoryAccess) -> AccessKind {
        self.kinds[state]
    }

    pub(crate) fn at_start(&self, block: Block) -> MemoryAccess {
        self.bounds[block].0
    }

    pub(crate) fn at_end(&self, block: Block) -> MemoryAccess {
        self.bounds[block].1
    }

    /// The state after `inst`, given the one before it.
    #[inline]
    pub(crate) fn after(&self, inst: Inst, before: MemoryAccess) -> MemoryAccess {
        self.defs[inst].expand().unwrap_or(before)
    }
}

fn may_write(f: Function<'_>, inst: Inst) -> bool {
    let is_hint = |id: Intrinsic| id.is_marker() && !id.is_lifetime_marker();
    f.effects(inst).contains(Effects::WRITES) && !f.intrinsic(inst).is_some_and(is_hint)
}
