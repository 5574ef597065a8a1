//! Chooses the order of the blocks.
//!
//! The order is a walk of the dominator tree (Ramsey, "Beyond Relooper"), except that the blocks that a loop exits to
//! come after the whole loop. So only edges to loop headers lead backward, and each loop is contiguous. Among the
//! orders that allow, it prefers the block that the previous one can fall into.

use super::Flow;
use crate::code::Exit;
use crate::graph::{Groups, NONE, Nesting};

pub(super) fn order(flow: &Flow, predecessors: &Groups, nesting: &Nesting) -> Vec<u32> {
    let count = flow.blocks.len();
    let group_of: Vec<u32> = (0..count as u32).map(|block| group(block, nesting)).collect();
    let groups = Groups::new(2 * count, (1..count as u32).map(|block| (group_of[block as usize], block)));
    let forward_edges = |block: u32| predecessors.of(block).partition_point(|&source| source < block);
    let mut waiting: Vec<usize> = (0..count as u32).map(forward_edges).collect();
    let mut last_source = vec![NONE; count];
    let mut placed = vec![false; count];
    let mut order: Vec<u32> = Vec::with_capacity(count);
    let mut work = vec![0];
    while let Some(&due) = work.last() {
        if placed[due as usize] {
            work.pop();
            continue;
        }
        let may_go_next = |block: u32| {
            let block = block as usize;
            !placed[block] && waiting[block] == 0 && group_of[block] == group_of[due as usize]
        };
        let block = order.last().and_then(|&last| follower(flow, last, may_go_next)).unwrap_or(due);
        placed[block as usize] = true;
        order.push(block);
        for &target in flow.targets(block).iter().filter(|&&target| target > block) {
            if std::mem::replace(&mut last_source[target as usize], block) != block {
                waiting[target as usize] -= 1;
            }
        }
        work.extend(groups.of(2 * block + 1).iter().rev());
        work.extend(groups.of(2 * block).iter().rev());
    }
    order
}

/// Group `2n` holds the blocks that `n` dominates immediately and group `2n + 1` those that follow the loop `n`.
fn group(block: u32, nesting: &Nesting) -> u32 {
    let dominator = nesting.dominator(block);
    let (mut left, wanted) = (nesting.loop_of(dominator), nesting.loop_around(block));
    if left == wanted {
        return 2 * dominator;
    }
    while nesting.loop_around(left) != wanted {
        left = nesting.loop_around(left);
    }
    2 * left + 1
}

/// The successor of `block` that is best placed right after it.
fn follower(flow: &Flow, block: u32, may_go_next: impl Fn(u32) -> bool) -> Option<u32> {
    match flow.blocks[block as usize].exit {
        // Either arm can be the body of an `if`; one may need no `i32.eqz`.
        Exit::Branch(test, [then, otherwise]) if test.needs_eqz() => {
            [otherwise, then].into_iter().find(|&arm| may_go_next(arm))
        }
        Exit::Table(_) => None,
        ref exit => exit.targets().iter().copied().find(|&target| may_go_next(target)),
    }
}
