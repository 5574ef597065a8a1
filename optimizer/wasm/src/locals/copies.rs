//! The copies to phis that coalescing has left, and where they go.
//!
//! They usually stand before the branch and run whichever way it goes, which takes no block. An edge gets a block of
//! its own where several edges can share that, or where the value can then reach its phi on the stack.

use llathe_ir::Sort;
use smallvec::SmallVec;

use crate::code::{Exit, Op};
use crate::flow::Block;
use crate::graph::Groups;

/// The bytes of the `block`, `end` and `br` that a shared edge takes.
const SHARED_EDGE: u32 = 5;
/// No more edges into one block are compared with each other.
const MOST_KINDS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Move {
    /// The block of the phi.
    pub target: u32,
    pub local: u32,
    /// What pushes the value, unless it is on the stack.
    pub source: Option<Op>,
}

pub(super) type Moves = SmallVec<[Move; 2]>;

/// Appends moves that take place all at once.
pub(super) fn write(moves: &[Move], ops: &mut Vec<Op>) {
    let mut read: SmallVec<[u32; 8]> = moves.iter().filter_map(|it| it.source?.local_mut().copied()).collect();
    read.sort_values();
    let of_local = |it: &&Move| matches!(it.source, Some(Op::Get(_)));
    let is_read = |it: &&Move| read.binary_search(&it.local).is_ok();
    let whole = |it: &Move| it.source.into_iter().chain([Op::Set(it.local)]);
    ops.extend(moves.iter().filter(of_local).filter(|it| !is_read(it)).flat_map(whole));
    let entangled = moves.iter().filter(of_local).filter(is_read);
    ops.extend(entangled.clone().filter_map(|it| it.source));
    ops.extend(moves.iter().filter(|it| it.source.is_none()).chain(entangled).rev().map(|it| Op::Set(it.local)));
    ops.extend(moves.iter().filter(|it| it.source.is_some() && !of_local(it)).flat_map(whole));
}

/// Takes the moves of some edges out of `moves`, and sends `exits` through the blocks that it returns.
pub(super) fn split_edges(moves: &mut [Moves], exits: &mut [Exit], predecessors: &Groups) -> Vec<Block> {
    let mut last_header = Vec::with_capacity(exits.len());
    let mut added = Vec::new();
    for target in 0..exits.len() as u32 {
        let sources = predecessors.of(target);
        let is_header = sources.last().is_some_and(|&last| last >= target);
        last_header.push(if is_header { target } else { last_header.last().copied().unwrap_or(0) });
        let can_split = |source: u32| {
            matches!(exits[source as usize], Exit::Branch(..)) && is_separable(&moves[source as usize], target)
        };
        if is_header || sources.len() < 2 || !sources.iter().any(|&source| can_split(source)) {
            continue;
        }
        // Each list of moves, with the edges that have it and the bytes that it takes on them.
        let mut kinds: Vec<(Moves, SmallVec<[u32; 4]>, u32)> = Vec::new();
        let mut previous = (0, Moves::new());
        // The one local that every edge writes, if it writes any, and by how many those that do are the majority.
        let (mut only, mut is_only, mut lead) = (None, true, 0);
        for &source in sources {
            let own: Moves = moves[source as usize].iter().copied().filter(|it| it.target == target).collect();
            // A write of what the local still holds is dropped later, as is one of zero before any loop.
            let is_free = |it: &Move| {
                last_header[source as usize] <= previous.0 && own.len() <= MOST_KINDS && previous.1.contains(it)
                    || source == sources[0] && it.source.is_some_and(Op::is_zero)
            };
            let is_jump = matches!(exits[source as usize], Exit::Jump(_));
            is_only &= match &own[..] {
                [] => is_jump,
                [it] => *only.get_or_insert(it.local) == it.local && (is_jump || can_split(source) && !is_free(it)),
                _ => false,
            };
            lead += if own.is_empty() {
                -2
            } else if is_jump {
                2
            } else {
                -1
            };
            if can_split(source) {
                let bytes =
                    own.iter().filter(|it| !is_free(it)).filter_map(|it| it.source).map(|op| op.size() + 2).sum();
                if let Some(kind) = kinds.iter_mut().find(|kind| kind.0 == own) {
                    kind.1.push(source);
                    kind.2 += bytes;
                } else if kinds.len() < MOST_KINDS {
                    kinds.push((own.clone(), SmallVec::from_slice(&[source]), bytes));
                } else {
                    is_only = false;
                }
            }
            previous = (source, own);
        }
        for (own, sources, bytes) in kinds {
            let mut ops = Vec::new();
            write(&own, &mut ops);
            if is_only && lead >= 0 || bytes > ops.iter().map(|op| op.size()).sum::<u32>() + SHARED_EDGE {
                let edge = (exits.len() + added.len()) as u32;
                for source in sources {
                    moves[source as usize].retain(|it| it.target != target);
                    exits[source as usize]
                        .targets_mut()
                        .iter_mut()
                        .filter(|it| **it == target)
                        .for_each(|it| *it = edge);
                }
                added.push(Block::new(ops, Exit::Jump(target)));
            }
        }
    }
    added
}

/// Whether there are moves for `target`, and they can wait until the others have been made.
fn is_separable(moves: &[Move], target: u32) -> bool {
    let is_overwritten = |op: Op| moves.iter().any(|other| other.target != target && op == Op::Get(other.local));
    let mut own = moves.iter().filter(|it| it.target == target).peekable();
    moves.len() <= MOST_KINDS && own.peek().is_some() && own.all(|it| it.source.is_some_and(|op| !is_overwritten(op)))
}
