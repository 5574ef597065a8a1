//! Drops writes of a constant, or of another local, to a local that holds it already.
//!
//! A phi that gets one value along several edges causes such writes. One forward pass finds them; nothing is
//! assumed at the head of a loop.

use smallvec::SmallVec;

use super::{Block, Flow};
use crate::code::{Exit, Op};
use crate::graph::Groups;

/// How many facts are kept at a time. The oldest gives way.
const REMEMBERED: usize = 8;

type Facts = SmallVec<[(u32, Op); 2]>;

pub(super) fn drop_known_writes(flow: &mut Flow, predecessors: &Groups) {
    let mut at_exit: Vec<Facts> = Vec::with_capacity(flow.blocks.len());
    for (index, block) in (0..).zip(&mut flow.blocks) {
        let mut facts = Facts::new();
        if let [others @ .., last] = predecessors.of(index)
            && *last < index
        {
            let is_common = |fact: &&(u32, Op)| others.iter().all(|&other| at_exit[other as usize].contains(fact));
            facts.extend(at_exit[*last as usize].iter().filter(is_common).copied());
        }
        drop_in_block(block, &mut facts);
        if let Exit::Try(_) = block.exit {
            // An exception leaves from the middle of the block.
            facts.clear();
        }
        at_exit.push(facts);
    }
}

fn drop_in_block(Block { ops, origins, .. }: &mut Block, facts: &mut Facts) {
    let mut kept = 0;
    for index in 0..ops.len() {
        let op = ops[index];
        if let Op::Set(local) | Op::Tee(local) = op {
            let is_simple = |value: &&Op| value.is_number() || matches!(value, Op::Get(_) | Op::Address(..));
            let fact = ops[..kept].last().filter(is_simple).map(|&value| (local, value));
            if op == Op::Set(local) && fact.is_some_and(|fact| facts.contains(&fact)) {
                kept -= 1;
                origins.remove(kept);
                origins.remove(kept);
                continue;
            }
            facts.retain(|fact| fact.0 != local && fact.1 != Op::Get(local));
            if fact.is_some() && facts.len() == REMEMBERED {
                facts.remove(0);
            }
            facts.extend(fact);
        }
        ops[kept] = op;
        kept += 1;
    }
    ops.truncate(kept);
}
