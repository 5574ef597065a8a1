//! Gives each instruction of a block's stack code its origin.

use crate::code::{Op, opcode};
use crate::debug::{Origin, Trace};
use crate::graph::NONE;
use crate::ssa::Stacked;

/// The origins of a block's instructions, and last that of its copies and its exit.
pub(super) fn of_block(stacked: &Stacked, index: u32, trace: &Trace) -> Vec<Origin> {
    let range = stacked.blocks[index as usize].ops.clone();
    let (ops, first_point) = (&stacked.ops[range.clone()], range.start as u32 + index);
    let steps = stacked.steps[range].iter().chain([&trace.exits[index as usize]]);
    let origin = |(point, &step)| Origin { location: NONE, step, point };
    let mut origins: Vec<Origin> = (first_point..).zip(steps).map(origin).collect();

    // What takes a result belongs to the instruction before it, and an operand to the one after.
    for at in 1..ops.len() {
        if matches!(ops[at], Op::Set(_) | Op::Tee(_) | Op::Plain(opcode::DROP)) && origins[at].step == NONE {
            origins[at].step = origins[at - 1].step;
        }
    }
    for at in (0..ops.len()).rev() {
        if origins[at].step == NONE {
            origins[at].step = origins[at + 1].step;
        }
    }

    // Code without a location goes on with the one before it. At the start of the function it is the prologue.
    let is_located = |origin: &&Origin| trace.location_of[origin.step as usize] != NONE;
    let mut latest = origins.iter().find(is_located).filter(|_| index > 0).map(|origin| origin.step);
    for origin in &mut origins {
        if is_located(&&*origin) {
            latest = Some(origin.step);
        }
        if let Some(step) = latest {
            (origin.step, origin.location) = (step, trace.location_of[step as usize]);
        }
    }
    origins
}
