//! Shares the code that blocks end with.

use rustc_hash::FxHashMap;

use super::{Flow, Origins, start_of_last};
use crate::code::{Exit, Op, opcode};
use crate::graph::Groups;

/// The bytes of the `block` and `end` that a new place to branch to takes.
const SCOPE: u32 = 3;
/// Sharing adds a jump to some path, so it has to save more bytes than this.
const LEAST_SAVING: u32 = 2;

/// Moves the statements that several blocks end with to a block of their own, if those all return, all trap or all
/// jump forward to one place. Such blocks are in the same loop, so no cycle changes. Returns whether any were moved.
pub(super) fn merge(flow: &mut Flow, results: u32) -> bool {
    let count = flow.blocks.len() as u32;
    let destination = |(index, block): (u32, &super::Block)| match block.exit {
        // The address of a trap is all that says which one it was.
        _ if block.ops.last().is_none_or(|&last| last == Op::Plain(opcode::UNREACHABLE)) => None,
        Exit::Jump(target) if target > index => Some((target, index)),
        Exit::Return => Some((count, index)),
        Exit::Unreachable => Some((count + 1, index)),
        _ => None,
    };
    let groups = Groups::new(count as usize + 2, (0..).zip(&flow.blocks).filter_map(destination));
    let mut work: Vec<Vec<u32>> =
        (0..count + 2).map(|key| groups.of(key)).filter(|group| group.len() > 1).map(Vec::from).collect();
    while let Some(group) = work.pop() {
        let exit = flow.blocks[group[0] as usize].exit.clone();
        let operands = if exit == Exit::Return { results } else { 0 };
        for members in same_endings(flow, &group, operands) {
            let length = common_length(flow, &members, operands);
            if is_worth_sharing(flow, &members, length, &exit) {
                let mut tail = Vec::new();
                let shared = flow.blocks.len() as u32;
                let blocks = members.iter().map(|&member| &flow.blocks[member as usize]);
                let origins = Origins::of_tails(blocks.map(|block| (&block.origins, block.ops.len())), length);
                for &member in &members {
                    let block = &mut flow.blocks[member as usize];
                    tail = block.ops.split_off(block.ops.len() - length);
                    block.origins.end_at(block.ops.len());
                    block.exit = Exit::Jump(shared);
                }
                flow.add(tail, exit.clone());
                flow.blocks[shared as usize].origins = origins;
                work.push(members);
            }
        }
    }
    flow.blocks.len() as u32 > count
}

/// The sets of two or more blocks whose last statements are equal.
fn same_endings(flow: &Flow, group: &[u32], operands: u32) -> Vec<Vec<u32>> {
    let mut sets: Vec<Vec<u32>> = Vec::new();
    let mut seen: FxHashMap<&[Op], (u32, Option<usize>)> = FxHashMap::default();
    for &member in group {
        let ops = &flow.blocks[member as usize].ops;
        let Some(start) = start_of_last(ops, operands) else { continue };
        let (first, set) = seen.entry(&ops[start..]).or_insert((member, None));
        if *first != member {
            let set = *set.get_or_insert_with(|| {
                sets.push(vec![*first]);
                sets.len() - 1
            });
            sets[set].push(member);
        }
    }
    sets
}

/// How many instructions, in whole statements, all the blocks end with.
fn common_length(flow: &Flow, members: &[u32], mut operands: u32) -> usize {
    let ops = |member: u32| flow.blocks[member as usize].ops.as_slice();
    let (first, mut length) = (ops(members[0]), 0);
    while let Some(start) = start_of_last(&first[..first.len() - length], std::mem::take(&mut operands)) {
        let statement = &first[start..first.len() - length];
        if !members[1..].iter().all(|&member| ops(member)[..ops(member).len() - length].ends_with(statement)) {
            break;
        }
        length += statement.len();
    }
    length
}

fn is_worth_sharing(flow: &Flow, members: &[u32], length: usize, exit: &Exit) -> bool {
    let ops = |member: &u32| &flow.blocks[*member as usize].ops;
    let first = ops(&members[0]);
    let bytes: u32 = first[first.len() - length..].iter().map(|op| op.size()).sum();
    let others = members.len() as u32 - 1;
    // A block that is left empty goes, with its scope. A `br` is a byte longer than a `return`.
    let emptied = members.iter().filter(|member| ops(member).len() == length).count() as u32;
    let longer_exits = if matches!(exit, Exit::Jump(_)) { 0 } else { others };
    others * bytes + emptied * SCOPE > SCOPE + longer_exits + LEAST_SAVING
}

/// Where most predecessors set one local and all jump, the value travels on the stack and is set once, if at all.
pub(super) fn pass_on_stack(flow: &mut Flow, predecessors: &Groups) {
    for index in 1..flow.blocks.len() as u32 {
        let sources = predecessors.of(index);
        let block = |number: u32| &flow.blocks[number as usize];
        let jumps = |&source: &u32| source < index && matches!(block(source).exit, Exit::Jump(_));
        // The body of a `try` cannot reach what lies on the stack before it.
        if sources.len() < 2 || !sources.iter().all(jumps) || matches!(block(index).exit, Exit::Try(_)) {
            continue;
        }
        let last_write = |&source: &u32| match block(source).ops.last() {
            Some(&Op::Set(local)) => Some(local),
            _ => None,
        };
        let setters = |local| sources.iter().filter(|source| last_write(source) == Some(local)).count();
        // In accesses to a local. The other predecessors have to read it.
        let (first, saved) = match block(index).ops.first() {
            Some(&Op::Take(local)) => (Some(local), 2),
            Some(&Op::Get(local)) => (Some(local), 1),
            _ => (None, 0),
        };
        let pays = |&(local, saved): &(u32, usize)| 2 * setters(local) + saved > sources.len() + 1;
        let candidates =
            first.map(|local| (local, saved)).into_iter().chain(sources.iter().find_map(last_write).map(|it| (it, 0)));
        let Some((local, _)) = candidates.into_iter().find(pays) else { continue };
        for &source in sources {
            let block = &mut flow.blocks[source as usize];
            if block.ops.pop_if(|last| *last == Op::Set(local)).is_some() {
                block.origins.end_at(block.ops.len());
            } else {
                block.ops.push(Op::Get(local));
            }
        }
        let block = &mut flow.blocks[index as usize];
        block.input = Some(flow.locals[local as usize]);
        if block.ops.first() == Some(&Op::Take(local)) {
            block.ops.remove(0);
            block.origins.remove(0);
        } else {
            block.ops.insert(0, Op::Set(local));
            block.origins.prepend(1);
        }
    }
}
