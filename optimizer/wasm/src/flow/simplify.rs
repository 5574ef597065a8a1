//! Small clean-ups of the graph and of the final instructions.

use super::Flow;
use crate::code::{Exit, Op, opcode};
use crate::debug::Origin;
use crate::graph::UnionFind;

/// Sends branches past blocks that only jump on, such as those whose copies all vanished.
pub(super) fn skip_empty_blocks(flow: &mut Flow) {
    let mut destinations = UnionFind::new(flow.blocks.len());
    for (index, block) in (0..).zip(&flow.blocks).skip(1) {
        if let (Exit::Jump(target), []) = (&block.exit, block.ops.as_slice()) {
            // In a cycle of empty blocks the last one is attached to itself, and stays.
            let destination = destinations.find(*target);
            destinations.attach(index, destination);
        }
    }
    for block in &mut flow.blocks {
        block.exit.targets_mut().iter_mut().for_each(|target| *target = destinations.find(*target));
        if let Exit::Branch(test, [a, b]) = block.exit
            && a == b
        {
            block.ops.extend(test.comparison.map(Op::Plain));
            block.ops.push(Op::Plain(opcode::DROP));
            block.exit = Exit::Jump(a);
        }
    }
}

/// Joins a write and a read of one local into a `local.tee`, and drops writes of zero to locals that are still fresh.
pub(super) fn tidy_locals(ops: &mut Vec<Op>, origins: &mut Vec<Origin>, parameters: usize, locals: usize) {
    let mut fresh = vec![true; locals];
    fresh[..parameters].fill(false);
    // Outside loops, only the instructions above one can have run before it.
    let (mut depth, mut outermost_loop) = (0, None);
    let mut kept = 0;
    for index in 0..ops.len() {
        let op = ops[index];
        let previous = ops[..kept].last().copied();
        match op {
            Op::Set(local)
                if fresh[local as usize] && outermost_loop.is_none() && previous.is_some_and(Op::is_zero) =>
            {
                kept -= 1;
                continue;
            }
            Op::Get(local) | Op::Take(local) if previous == Some(Op::Set(local)) => {
                ops[kept - 1] = Op::Tee(local);
                continue;
            }
            Op::Set(local) | Op::Tee(local) => fresh[local as usize] = false,
            Op::Loop => {
                outermost_loop.get_or_insert(depth);
                depth += 1;
            }
            Op::Plain(opcode::END) => {
                depth -= 1;
                outermost_loop.take_if(|outside| *outside == depth);
            }
            _ => depth += i32::from(op.opens_scope()),
        }
        ops[kept] = op;
        if let Some(&origin) = origins.get(index) {
            origins[kept] = origin;
        }
        kept += 1;
    }
    if !origins.is_empty() {
        origins.drain(kept..ops.len());
    }
    ops.truncate(kept);
}
