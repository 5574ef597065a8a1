//! Turns a branch on `a & b` or `a | b` into two branches.
//!
//! A machine compares and branches in one step, but takes several to make a number of a comparison.

use super::{Flow, start_of_last};
use crate::code::{Exit, Op, Test, opcode};

/// How many instructions the second condition may have. This bounds the search for its start.
const LONGEST: usize = 64;

pub(super) fn split(flow: &mut Flow) {
    let mut work: Vec<u32> = Vec::new();
    for first in 0..flow.blocks.len() as u32 {
        work.push(first);
        while let Some(index) = work.pop() {
            let second = flow.blocks.len() as u32;
            let block = &mut flow.blocks[index as usize];
            let Exit::Branch(Test { comparison: None, negated }, [a, b]) = block.exit else { continue };
            let Some((start, is_and)) = second_condition(&block.ops) else { continue };
            let [then, otherwise] = if negated { [b, a] } else { [a, b] };
            block.ops.pop();
            let mut ops = block.ops.split_off(start);
            block.exit =
                Exit::Branch(take_test(&mut block.ops), if is_and { [second, otherwise] } else { [then, second] });
            let exit = Exit::Branch(take_test(&mut ops), [then, otherwise]);
            work.extend([index, flow.add(ops, exit)]);
        }
    }
}

/// If the instructions end by combining two conditions: where the second starts, and whether both must hold.
fn second_condition(ops: &[Op]) -> Option<(usize, bool)> {
    let (&last, ops) = ops.split_last()?;
    if !is_connective(last) {
        return None;
    }
    let near = ops.len().saturating_sub(LONGEST);
    let start = near + start_of_last(&ops[near..], 1)?;
    let can_be_skipped = |op: &Op| match *op {
        Op::Get(_) | Op::Take(_) | Op::Address(..) | Op::FunctionPointer(_) | Op::Raw { .. } | Op::TruncSat(_) => true,
        Op::Plain(code) => op.arity().pushes == 1 && !opcode::is_trapping_conversion(code),
        _ => op.is_number(),
    };
    let is_and = last == Op::Plain(opcode::AND.0);
    (is_truth(&ops[..start]) && is_truth(ops) && ops[start..].iter().all(can_be_skipped)).then_some((start, is_and))
}

fn is_connective(op: Op) -> bool {
    op == Op::Plain(opcode::AND.0) || op == Op::Plain(opcode::OR.0)
}

/// Whether the instructions end with a value that is 0 or 1, because it is made of comparisons alone.
fn is_truth(mut ops: &[Op]) -> bool {
    let floor = ops.len().saturating_sub(LONGEST);
    ops = &ops[floor..];
    let mut wanted = 1;
    while wanted > 0 {
        match ops.split_last() {
            Some((&last, rest)) if is_connective(last) => (ops, wanted) = (rest, wanted + 1),
            Some((&Op::Plain(opcode::I32_EQZ..=LAST_COMPARISON), _)) if wanted == 1 => return true,
            Some((&Op::Plain(opcode::I32_EQZ..=LAST_COMPARISON), _)) => {
                (ops, wanted) = (&ops[..start_of_last(ops, 1).unwrap_or(0)], wanted - 1);
            }
            _ => break,
        }
    }
    false
}

const LAST_COMPARISON: u8 = opcode::F_GE.1;

/// Moves the end of a condition into the test of its branch.
fn take_test(ops: &mut Vec<Op>) -> Test {
    let mut negated = false;
    while ops.pop_if(|last| *last == Op::Plain(opcode::I32_EQZ)).is_some() {
        negated = !negated;
    }
    match ops.pop_if(|last| matches!(last, Op::Plain(code) if opcode::is_comparison(*code))) {
        Some(Op::Plain(comparison)) => Test::comparing(comparison),
        _ => Test::NONZERO,
    }
    .negated_if(negated)
}
