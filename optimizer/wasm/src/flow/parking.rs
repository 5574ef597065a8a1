//! Gives locals to the values that arrive on the stack outside any expression: see [`Op::Park`].

use rustc_hash::FxHashMap;

use super::Flow;
use crate::ValType;
use crate::code::{Catch, Exit, Op, Tag};

/// Sends a `longjmp` past each clause that would take any exception.
pub(super) fn let_jumps_pass(flow: &mut Flow) {
    const JUMP: Catch = Catch::Tag(Tag::Longjmp);
    let throw = flow.add(vec![Op::Unpark(ValType::I32, 0), Op::Throw(Tag::Longjmp)], Exit::Unreachable);
    for block in &mut flow.blocks {
        if let Exit::Try(handlers) = &mut block.exit
            && matches!(handlers.catches.last(), Some(Catch::Any(_) | Catch::Rest))
            && !handlers.catches.contains(&JUMP)
        {
            handlers.catches.insert(0, JUMP);
            handlers.targets.insert(1, throw);
        }
    }
}

/// Puts a block that parks what was caught on each edge to a handler. Says whether there was such an edge.
///
/// The graph must be reducible and sorted. Edges that lead backward do not share a block with those that lead
/// forward, so none of the new blocks heads a loop.
pub(super) fn add_landings(flow: &mut Flow) -> bool {
    let mut landings = FxHashMap::default();
    for source in 0..flow.blocks.len() {
        let mut exit = std::mem::take(&mut flow.blocks[source].exit);
        if let Exit::Try(handlers) = &mut exit {
            for (catch, target) in handlers.catches.iter().zip(&mut handlers.targets[1..]) {
                let Some((ty, number)) = catch.parking() else { continue };
                *target = *landings.entry((*target, catch.number(), *target as usize > source)).or_insert_with(|| {
                    let landing = flow.add(vec![Op::Park(ty, number)], Exit::Jump(*target));
                    flow.blocks[landing as usize].input = Some(ty);
                    landing
                });
            }
        }
        flow.blocks[source].exit = exit;
    }
    !landings.is_empty()
}

pub(super) fn assign_locals(ops: &mut [Op], locals: &mut Vec<ValType>) {
    let mut assigned = FxHashMap::default();
    for op in ops {
        if let Op::Park(ty, number) | Op::Unpark(ty, number) = *op {
            let local = *assigned.entry((ty, number)).or_insert_with(|| {
                locals.push(ty);
                locals.len() as u32 - 1
            });
            *op = if let Op::Park(..) = op { Op::Set(local) } else { Op::Get(local) };
        }
    }
}
