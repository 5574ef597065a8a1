//! Shrink-wrapping: the stack pointer is lowered only on the paths that call something while the frame is in use.
//!
//! Nothing interrupts a function, so until then it can use the memory below the stack pointer as it is.

use cranelift_entity::EntitySet;
use llathe_ir::graph::{Cfg, DomTree};
use llathe_ir::{Block, Function, Inst, Intrinsic, Op};

use crate::target_op::TargetOp;

/// Each place that puts the stack pointer back takes four bytes.
const MOST_EXITS: usize = 2;

/// Where the stack pointer moves.
pub(super) struct Wrap {
    /// It is lowered at the start of this block, which runs at most once.
    pub opening: Block,
    /// It is put back at the end of these.
    pub closings: EntitySet<Block>,
}

pub(super) enum Wrapping {
    Nowhere,
    Part(Wrap),
    Whole,
}

/// `slots` are the allocas of the frame, and `calls` the blocks that call a function.
pub(super) fn wrap(f: Function, cfg: &Cfg, slots: impl Iterator<Item = Inst>, calls: &[Block]) -> Wrapping {
    let in_use = reach(f, users(f, slots));
    let mut needy = calls.iter().copied().filter(|&block| in_use.contains(block)).peekable();
    let catches = || cfg.reverse_postorder().iter().any(|&block| TargetOp::is_try(f, f.terminator(block)));
    if needy.peek() == Some(&f.entry()) || catches() {
        return Wrapping::Whole;
    }
    let Some(first) = needy.next() else { return Wrapping::Nowhere };
    let tree = DomTree::new(cfg);
    let mut opening = needy.fold(first, |above, block| tree.common_dominator(above, block));
    let mut after = reach(f, f.successors(opening).collect());
    if after.contains(opening) {
        // The nearest dominator that comes before every loop around it.
        let start = after.iter().filter_map(|block| cfg.position(block)).min();
        while cfg.position(opening) >= start {
            opening = tree.parent(opening).expect("the entry is in no loop");
        }
        after = reach(f, f.successors(opening).collect());
    }
    if opening == f.entry() || after.contains(opening) {
        return Wrapping::Whole;
    }
    after.insert(opening);
    let leaves =
        |&block: &Block| tree.dominates(opening, block) && f.successors(block).any(|to| !tree.dominates(opening, to));
    let exits: Vec<Block> = after.iter().filter(leaves).collect();
    let mut closings = EntitySet::new();
    // Putting it back at a return does no harm on a path that has not lowered it.
    let closes_early = exits.len() <= MOST_EXITS && exits.iter().all(|&block| f.op(f.terminator(block)) == Op::Br);
    let returns = after.iter().filter(|&block| f.op(f.terminator(block)) == Op::Ret);
    closings.extend(returns.filter(|&block| !closes_early || tree.dominates(opening, block)));
    closings.extend(exits.into_iter().filter(|_| closes_early));
    Wrapping::Part(Wrap { opening, closings })
}

/// The blocks that do more with these allocas than mark their lifetimes or find a place in them.
fn users(f: Function, slots: impl Iterator<Item = Inst>) -> Vec<Block> {
    let (mut work, mut blocks): (Vec<Inst>, _) = (slots.collect(), Vec::new());
    while let Some(pointer) = work.pop() {
        for site in f.uses(pointer) {
            match f.op(site.user) {
                Op::Gep(_) if site.index == 0 => work.push(site.user),
                _ if f.intrinsic(site.user).is_some_and(Intrinsic::is_lifetime_marker) => {}
                _ => blocks.push(f.block_of(site.user)),
            }
        }
    }
    blocks
}

/// These blocks and all that they lead to.
fn reach(f: Function, mut work: Vec<Block>) -> EntitySet<Block> {
    let mut reached = EntitySet::with_capacity(f.block_id_bound());
    while let Some(block) = work.pop() {
        if reached.insert(block) {
            work.extend(f.successors(block));
        }
    }
    reached
}
