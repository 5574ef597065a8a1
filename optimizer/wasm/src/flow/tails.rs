//! Moves what all the predecessors of a block end with into the block.

use super::Flow;
use crate::code::{Exit, Op};
use crate::graph::Groups;

/// Where every predecessor sets one local and jumps, the value travels on the stack and is set once, if at all.
pub(super) fn pass_on_stack(flow: &mut Flow, predecessors: &Groups) {
    for index in 1..flow.blocks.len() as u32 {
        let sources = predecessors.of(index);
        let last_write = |&source: &u32| {
            let block = &flow.blocks[source as usize];
            match (&block.exit, block.ops.last()) {
                (Exit::Jump(_), Some(&Op::Set(local))) if source < index => Some(local),
                _ => None,
            }
        };
        let Some(local) = last_write(&sources[0]) else { continue };
        if sources.len() < 2 || sources.iter().any(|source| last_write(source) != Some(local)) {
            continue;
        }
        for &source in sources {
            flow.blocks[source as usize].ops.pop();
        }
        let block = &mut flow.blocks[index as usize];
        block.input = Some(flow.locals[local as usize]);
        if block.ops.first() == Some(&Op::Take(local)) {
            block.ops.remove(0);
        } else {
            block.ops.insert(0, Op::Set(local));
        }
    }
}
