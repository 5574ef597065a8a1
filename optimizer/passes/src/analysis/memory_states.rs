//! A light form of memory SSA: the state of memory at each point is the last write before it, or a join of states.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use llathe_ir::graph::Cfg;
use llathe_ir::{Block, Effects, Function, Inst, Intrinsic};

/// A state of memory.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct State(u32);
entity_impl!(State, "state");

/// How a state comes about.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    /// The function starts.
    Entry,
    /// An instruction may write, in the given earlier state.
    Write(Inst, State),
    /// The states at the ends of this block's predecessors meet.
    Join(Block),
}

pub(crate) struct MemoryStates {
    origins: PrimaryMap<State, Origin>,
    /// The states at the start and at the end of each reachable block.
    bounds: SecondaryMap<Block, (State, State)>,
    /// The state that each write makes.
    written: SecondaryMap<Inst, PackedOption<State>>,
}

impl MemoryStates {
    pub(crate) fn new(f: Function<'_>, cfg: &Cfg) -> Self {
        let mut origins = PrimaryMap::new();
        let mut bounds = SecondaryMap::<Block, (State, State)>::with_capacity(f.block_id_bound());
        let mut written = SecondaryMap::new();
        written.resize(f.inst_id_bound());
        for &block in cfg.reverse_postorder() {
            let start = match *cfg.predecessors(block) {
                [] => origins.push(Origin::Entry),
                [first, ref others @ ..]
                    if !cfg.is_cycle_head(block) && others.iter().all(|&other| bounds[other].1 == bounds[first].1) =>
                {
                    bounds[first].1
                }
                _ => origins.push(Origin::Join(block)),
            };
            let mut state = start;
            for inst in f.block_insts(block).filter(|&inst| may_write(f, inst)) {
                state = origins.push(Origin::Write(inst, state));
                written[inst] = state.into();
            }
            bounds[block] = (start, state);
        }
        Self { origins, bounds, written }
    }

    pub(crate) fn len(&self) -> usize {
        self.origins.len()
    }

    pub(crate) fn origin(&self, state: State) -> Origin {
        self.origins[state]
    }

    pub(crate) fn at_start(&self, block: Block) -> State {
        self.bounds[block].0
    }

    pub(crate) fn at_end(&self, block: Block) -> State {
        self.bounds[block].1
    }

    /// The state after `inst`, given the one before it.
    #[inline]
    pub(crate) fn after(&self, inst: Inst, before: State) -> State {
        self.written[inst].expand().unwrap_or(before)
    }
}

fn may_write(f: Function<'_>, inst: Inst) -> bool {
    let is_hint = |id: Intrinsic| id.is_marker() && !id.is_lifetime_marker();
    f.effects(inst).contains(Effects::WRITES) && !f.intrinsic(inst).is_some_and(is_hint)
}
