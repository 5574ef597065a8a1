//! Says which of its records gives a variable, or one fragment of it, its value at each step.
//!
//! A record holds until the next. At a join it holds on if all paths agree, or if a phi merges just their values.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Operation, Source, Trace};
use crate::graph::{Groups, NONE};

/// Stands for a block that the analysis has not reached yet.
const PENDING: u32 = NONE - 1;
/// How many phis are tried at a join.
const MOST_PHIS: usize = 16;

/// What a record says, apart from where its value is.
#[derive(PartialEq, Eq, Hash, Clone)]
pub(super) struct Claim {
    pub source: Source,
    pub operations: SmallVec<[Operation; 1]>,
}

/// Gives equal claims one number.
#[derive(Default)]
pub(super) struct Claims {
    list: Vec<Claim>,
    numbers: FxHashMap<Claim, u32>,
}

impl Claims {
    pub fn number(&mut self, claim: Claim) -> u32 {
        *self.numbers.entry(claim).or_insert_with_key(|claim| {
            self.list.push(claim.clone());
            self.list.len() as u32 - 1
        })
    }

    pub fn get(&self, number: u32) -> Option<&Claim> {
        self.list.get(number as usize)
    }

    /// What holds on entry to `block`, given what arrives from some of its predecessors.
    fn join(&mut self, block: u32, arriving: impl Iterator<Item = (u32, u32)> + Clone, trace: &Trace) -> Option<u32> {
        let (from, first) = arriving.clone().next()?;
        if arriving.clone().all(|(_, number)| number == first) {
            return Some(first);
        }
        let model = self.get(first)?;
        let takes = |phi, (from, number)| {
            let claim = self.get(number).filter(|claim| claim.operations == model.operations);
            claim.and_then(|claim| trace.phis.get(&(from, block, claim.source))).is_some_and(|phis| phis.contains(phi))
        };
        let mut candidates = trace.phis.get(&(from, block, model.source))?.iter().take(MOST_PHIS);
        let &phi = candidates.find(|phi| arriving.clone().all(|edge| takes(phi, edge)))?;
        Some(self.number(Claim { source: Source::Value(phi), operations: model.operations.clone() }))
    }
}

pub(super) struct History {
    /// The step of each record and the number of what it says, in order. `NONE` says that the value is unknown.
    events: Vec<(u32, u32)>,
    first_block: u32,
    /// What holds on entry to each block from `first_block` on, as far as anyone asks.
    on_entry: Vec<u32>,
}

impl History {
    /// `None` if the budget runs out. No question is about a block after `last_block`.
    pub fn new(
        events: Vec<(u32, u32)>,
        last_block: u32,
        trace: &Trace,
        predecessors: &Groups,
        claims: &mut Claims,
        budget: &mut usize,
    ) -> Option<Self> {
        let first_block = trace.block_of(events[0].0);
        // The rest of a loop can change what its start sees.
        let (mut block, mut end) = (first_block + 1, last_block.max(first_block) + 1);
        while block < end {
            end = predecessors.of(block).iter().fold(end, |end, &source| end.max(source + 1));
            *budget = budget.checked_sub(1 + predecessors.of(block).len())?;
            block += 1;
        }
        let mut last_event = vec![PENDING; (end - first_block) as usize];
        for &(step, state) in &events {
            if let Some(last) = last_event.get_mut((trace.block_of(step) - first_block) as usize) {
                *last = state;
            }
        }
        let mut on_entry = vec![PENDING; last_event.len()];
        on_entry[0] = NONE;
        let mut is_changing = true;
        while std::mem::take(&mut is_changing) {
            for block in first_block + 1..end {
                *budget = budget.checked_sub(1 + predecessors.of(block).len())?;
                let on_exit = |&source: &u32| match source.checked_sub(first_block).map(|index| index as usize) {
                    Some(index) if last_event[index] == PENDING => on_entry[index],
                    Some(index) => last_event[index],
                    None => NONE,
                };
                let arriving = predecessors.of(block).iter().map(|source| (*source, on_exit(source)));
                let state = claims.join(block, arriving.filter(|edge| edge.1 != PENDING), trace).unwrap_or(NONE);
                // What is lost stays so, or two guesses at a loop could take turns.
                let old = &mut on_entry[(block - first_block) as usize];
                is_changing |= *old != NONE && std::mem::replace(old, state) != state;
            }
        }
        Some(Self { events, first_block, on_entry })
    }

    /// What holds at a step, which lies in `block`.
    pub fn at(&self, step: u32, block: u32, trace: &Trace) -> u32 {
        let is_in_block = |&&(at, _): &&(u32, u32)| block == 0 || at > trace.exits[block as usize - 1];
        match self.events[..self.events.partition_point(|event| event.0 <= step)].last().filter(is_in_block) {
            Some(&(_, state)) => state,
            None => block.checked_sub(self.first_block).map_or(NONE, |index| self.on_entry[index as usize]),
        }
    }
}
