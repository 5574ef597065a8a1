//! Which values the locals hold at each point of the stack code, for a debugger.
//!
//! A value stays in its local after its last use, until another takes its place. Each instruction is a point, and so are
//! the copies and the exit of a block together.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::code::{Exit, Op};
use crate::graph::Groups;
use crate::ssa::{Source, Stacked, Val};

/// The steps that any function may take, and those for each instruction. After that, no local is known to hold anything.
const BASE_BUDGET: usize = 1 << 20;
const BUDGET_PER_OP: usize = 512;

#[derive(Default)]
pub(crate) struct Contents {
    /// The local of each value that is asked about, and the points before which it holds the value.
    held: FxHashMap<Val, (u32, Vec<Range<u32>>)>,
    /// For each point, a number that it shares only with points at which the same values are held.
    generations: Vec<u32>,
}

impl Contents {
    /// The local of a value that is in one anywhere.
    pub fn local(&self, value: Val) -> Option<u32> {
        self.held.get(&value).map(|entry| entry.0)
    }

    pub fn holder(&self, value: Val, point: u32) -> Option<u32> {
        let (local, spans) = self.held.get(&value)?;
        spans.get(spans.partition_point(|span| span.end <= point))?.contains(&point).then_some(*local)
    }

    pub fn generation(&self, point: u32) -> Option<u32> {
        self.generations.get(point as usize).copied()
    }
}

/// A value that is held: its local, the value, and the point from which it is.
type Holding = (u32, Val, u32);

pub(super) struct Analysis<'a> {
    pub stacked: &'a Stacked,
    pub predecessors: &'a Groups,
    pub parameters: u32,
    /// For each value, whether it is asked about.
    pub is_described: Vec<bool>,
    pub local: &'a dyn Fn(Val) -> u32,
    pub inbox: &'a dyn Fn(Val) -> u32,
}

impl Analysis<'_> {
    pub fn run(&self) -> Option<Contents> {
        let count = self.stacked.blocks.len();
        let mut budget = BASE_BUDGET + BUDGET_PER_OP * self.stacked.ops.len();
        let mut on_exit: Vec<Option<Vec<Holding>>> = vec![None; count];
        loop {
            let (mut contents, mut is_changing) = (Contents::default(), false);
            contents.generations = vec![0; self.stacked.ops.len() + count + 1];
            for block in 0..count as u32 {
                let state = self.on_entry(block, &on_exit, &mut budget)?;
                budget = budget.checked_sub(state.len() * (1 + self.stacked.blocks[block as usize].ops.len() / 8))?;
                let state = self.walk(block, state, &mut contents, &mut budget)?;
                let old = on_exit[block as usize].replace(state);
                // Only a block that leads backward was relied on before it was walked.
                let leads_back =
                    self.stacked.blocks[block as usize].exit.targets().iter().any(|&target| target <= block);
                is_changing |= leads_back && old != on_exit[block as usize];
            }
            if !is_changing {
                (1..contents.generations.len()).for_each(|at| contents.generations[at] += contents.generations[at - 1]);
                return Some(contents);
            }
        }
    }

    fn first_point(&self, block: u32) -> u32 {
        self.stacked.blocks[block as usize].ops.start as u32 + block
    }

    /// What all predecessors that have been walked agree on, in the order of the locals.
    fn on_entry(&self, block: u32, on_exit: &[Option<Vec<Holding>>], budget: &mut usize) -> Option<Vec<Holding>> {
        let parameters = (0..self.parameters).filter(|&value| self.is_described[value as usize]);
        let mut state: Option<Vec<Holding>> =
            (block == 0).then(|| parameters.map(|it| ((self.local)(it), it, 0)).collect());
        for &source in self.predecessors.of(block) {
            let Some(arriving) = &on_exit[source as usize] else { continue };
            *budget = budget.checked_sub(1 + arriving.len())?;
            // An exception may leave before the block has written anything.
            let is_thrown =
                matches!(&self.stacked.blocks[source as usize].exit, Exit::Try(it) if it.targets[1..].contains(&block));
            let arrives = |&(local, value, _): &Holding| {
                let found = arriving.binary_search_by_key(&local, |holding| holding.0).map(|index| arriving[index]);
                found.is_ok_and(|(_, same, since)| same == value && (!is_thrown || since == self.first_point(source)))
            };
            state.get_or_insert_with(|| arriving.clone()).retain(arrives);
        }
        let mut state = state.unwrap_or_default();
        state.iter_mut().for_each(|holding| holding.2 = self.first_point(block));
        Some(state)
    }

    fn walk(
        &self,
        index: u32,
        mut state: Vec<Holding>,
        contents: &mut Contents,
        budget: &mut usize,
    ) -> Option<Vec<Holding>> {
        let (block, first) = (&self.stacked.blocks[index as usize], self.first_point(index));
        let exit = first + block.ops.len() as u32;
        *budget = budget.checked_sub(block.ops.len())?;
        let Contents { held, generations } = contents;
        let mut close = |(local, value, since): Holding, end: u32| {
            let spans = &mut held.entry(value).or_insert((local, Vec::new())).1;
            match spans.last_mut() {
                Some(last) if last.end == since => last.end = end,
                _ => spans.push(since..end),
            }
        };
        generations[first as usize] = 1;
        let mut write = |local: u32, value: Option<Val>, point: u32| {
            let place = state.binary_search_by_key(&local, |holding| holding.0);
            if let Ok(index) = place {
                close(state.remove(index), point);
                generations[point as usize] = 1;
            }
            if let Some(value) = value.filter(|&value| self.is_described[value as usize]) {
                state.insert(place.unwrap_or_else(|index| index), (local, value, point));
                generations[point as usize] = 1;
            }
        };
        let phis = &self.stacked.phis[self.stacked.phis.partition_point(|phi| phi.0 < index)..];
        phis.iter().take_while(|phi| phi.0 == index).for_each(|&(_, phi)| write((self.local)(phi), Some(phi), first));
        for (point, &op) in (first..).zip(&self.stacked.ops[block.ops.clone()]) {
            match op {
                Op::Set(value) | Op::Tee(value) => write((self.local)(value), Some(value), point + 1),
                // Such a value may come to arrive on the stack, and never be in its local.
                Op::Take(phi) if point == first => write((self.local)(phi), None, first),
                _ => {}
            }
        }
        for copy in &self.stacked.copies[block.copies.clone()] {
            if copy.source != Source::Local || (self.local)(copy.value) != (self.inbox)(copy.phi) {
                write((self.inbox)(copy.phi), None, exit);
            }
        }
        state.iter().for_each(|&holding| close(holding, exit + 1));
        Some(state)
    }
}
