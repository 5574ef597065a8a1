//! Finds the live range of every value that needs a local.
//!
//! A value is followed from its uses back to its definition. Where thousands of values cross thousands of blocks that
//! would be quadratic, so past a budget a long range is widened to one segment that is sure to cover it.
//!
//! Positions count two to a step, so that what a step reads can share a local with what it writes. The steps of a
//! block are its phis, each of its instructions, and its copies.

use llathe_ir::Sort;

use super::range::{LiveRange, Segment};
use crate::ValType;
use crate::code::Op;
use crate::graph::{Groups, NONE};
use crate::ssa::{Function, Source, Stacked, Val};

pub(super) struct Variable {
    pub ty: ValType,
    pub range: LiveRange,
    /// How many copies put a constant in it, and whether zero is among those.
    pub constants: u32,
    pub takes_zero: bool,
    block: u32,
}

/// The parameters come first, and a phi's inbox comes right after the phi.
pub(super) struct Variables {
    pub list: Vec<Variable>,
    of_value: Vec<u32>,
}

impl Variables {
    pub fn of(&self, value: Val) -> u32 {
        self.of_value[value as usize]
    }

    pub fn inbox(&self, phi: Val) -> u32 {
        self.of(phi) + 1
    }

    fn add(&mut self, function: &Function, value: Val, block: u32) {
        let ty = function.inst(value).ty.expect("a value in a local has a type");
        self.list.push(Variable { ty, range: LiveRange::default(), constants: 0, takes_zero: false, block });
    }

    fn define(&mut self, function: &Function, value: Val, block: u32, start: u32) {
        self.of_value[value as usize] = self.list.len() as u32;
        self.add(function, value, block);
        self.hold(self.of(value), value, start);
    }

    fn hold(&mut self, variable: u32, value: Val, start: u32) {
        self.list[variable as usize].range.push(Segment { start, end: start + 1, value });
    }
}

/// A use outside the block of the definition.
struct FarUse {
    variable: u32,
    block: u32,
    end: u32,
}

pub(super) fn analyze(function: &Function, parameters: usize, stacked: &Stacked, predecessors: &Groups) -> Variables {
    let mut starts = vec![0];
    for block in &stacked.blocks {
        starts.push(starts[starts.len() - 1] + 2 * (block.ops.len() as u32 + 2));
    }
    let (mut variables, far_uses) = scan(function, parameters, stacked, &starts);
    let uses_of = Groups::new(variables.list.len(), far_uses.iter().map(|far| far.variable).zip(0..));
    let mut walker = Walker {
        predecessors,
        starts: &starts,
        cycle_ends: cycle_ends(predecessors),
        live_until: vec![0; stacked.blocks.len()],
        live_in: Vec::new(),
        budget: 1_000_000 + 20 * stacked.ops.len(),
    };
    for (index, variable) in (0..).zip(&mut variables.list) {
        if !uses_of.of(index).is_empty() {
            walker.extend(variable, uses_of.of(index).iter().map(|&far| &far_uses[far as usize]));
        }
    }
    variables
}

/// Makes the variables, with their ranges within the blocks that write them.
fn scan(function: &Function, parameters: usize, stacked: &Stacked, starts: &[u32]) -> (Variables, Vec<FarUse>) {
    let mut variables = Variables { list: Vec::new(), of_value: vec![NONE; function.insts.len()] };
    (0..parameters as Val).for_each(|parameter| variables.define(function, parameter, 0, 0));
    for &(block, phi) in &stacked.phis {
        variables.define(function, phi, block, starts[block as usize] + 1);
        variables.add(function, phi, block);
    }
    let mut far_uses = Vec::new();
    let mut read = |variables: &mut Variables, value: Val, block: u32, end: u32| {
        let variable = variables.of(value);
        match &mut variables.list[variable as usize] {
            near if near.block == block => near.range.extend_to(end),
            _ => far_uses.push(FarUse { variable, block, end }),
        }
    };
    let mut phis = stacked.phis.iter().peekable();
    for (index, block) in (0..).zip(&stacked.blocks) {
        let mut middle = starts[index as usize] + 1;
        while let Some(&(_, phi)) = phis.next_if(|&&(home, _)| home == index) {
            variables.hold(variables.inbox(phi), phi, middle - 1);
        }
        for &op in &stacked.ops[block.ops.clone()] {
            middle += 2;
            match op {
                Op::Get(value) | Op::Take(value) => read(&mut variables, value, index, middle),
                Op::Set(value) | Op::Tee(value) => variables.define(function, value, index, middle),
                _ => {}
            }
        }
        middle += 2;
        for copy in &stacked.copies[block.copies.clone()] {
            let inbox = variables.inbox(copy.phi);
            variables.hold(inbox, copy.value, middle);
            match copy.source {
                Source::Local => read(&mut variables, copy.value, index, middle),
                Source::Constant => {
                    let inbox = &mut variables.list[inbox as usize];
                    inbox.constants += 1;
                    inbox.takes_zero |= function.inst(copy.value).op.is_zero();
                }
                Source::Stack => {}
            }
        }
    }
    (variables, far_uses)
}

/// For each block, a later or equal one after which no path leads back to it.
fn cycle_ends(predecessors: &Groups) -> Vec<u32> {
    let mut ends = Vec::with_capacity(predecessors.len());
    let mut end = 0;
    for block in 0..predecessors.len() as u32 {
        end = end.max(block).max(predecessors.of(block).last().copied().unwrap_or(0));
        if end == block {
            ends.resize(block as usize + 1, end);
        }
    }
    ends
}

struct Walker<'a> {
    predecessors: &'a Groups,
    starts: &'a [u32],
    cycle_ends: Vec<u32>,
    /// For the blocks in `live_in`, where the value's life in them ends; for the others, zero.
    live_until: Vec<u32>,
    live_in: Vec<u32>,
    budget: usize,
}

impl Walker<'_> {
    /// The steps that any value may take, whatever is left of the budget.
    const ALLOWANCE: usize = 64;

    fn extend<'u>(&mut self, variable: &mut Variable, uses: impl Iterator<Item = &'u FarUse>) {
        let mut last_block = 0;
        for far in uses {
            self.mark(far.block, far.end);
            last_block = far.block;
        }
        variable.range.extend_to(self.starts[variable.block as usize + 1]);
        if self.walk(variable.block) {
            let value = variable.range.segments()[0].value;
            self.sort_live_in(variable.block);
            for &block in &self.live_in {
                let (start, end) = (self.starts[block as usize], self.live_until[block as usize]);
                variable.range.push(Segment { start, end, value });
            }
        } else {
            variable.range.extend_to(self.starts[self.cycle_ends[last_block as usize] as usize + 1]);
        }
        self.live_in.drain(..).for_each(|block| self.live_until[block as usize] = 0);
    }

    /// The marked blocks all come after `home`, usually close together, so reading the marks in order beats sorting.
    fn sort_live_in(&mut self, home: u32) {
        let last = self.live_in.iter().copied().max().unwrap_or(home);
        if (last - home) as usize > 8 * self.live_in.len() {
            return self.live_in.sort_values();
        }
        self.live_in.clear();
        self.live_in.extend((home + 1..last + 1).filter(|&block| self.live_until[block as usize] != 0));
    }

    fn mark(&mut self, block: u32, end: u32) {
        let until = &mut self.live_until[block as usize];
        if *until == 0 {
            self.live_in.push(block);
        }
        *until = end.max(*until);
    }

    /// Marks the blocks between `home` and those marked. Returns false if the budget ran out.
    fn walk(&mut self, home: u32) -> bool {
        let (mut next, mut steps) = (0, 0);
        while let Some(&block) = self.live_in.get(next) {
            let sources = self.predecessors.of(block);
            steps += sources.len();
            if steps > self.budget + Self::ALLOWANCE {
                break;
            }
            for &source in sources.iter().filter(|&&source| source != home) {
                self.mark(source, self.starts[source as usize + 1]);
            }
            next += 1;
        }
        self.budget = self.budget.saturating_sub(steps);
        next == self.live_in.len()
    }
}
