//! How the condition of a branch and the edge that it takes determine each other.

use llathe_ir::{Block, Function, Inst, Op, Value};

/// Where a `br` or `switch` goes if its condition is `constant`.
pub(crate) fn target_for(f: Function<'_>, terminator: Inst, constant: Value) -> Option<Block> {
    f.cx.as_int(constant)?;
    match f.op(terminator) {
        Op::CondBr => Some(f.block_operand(terminator, if constant == Value::TRUE { 1 } else { 2 })),
        Op::Switch => Some(
            f.cases(terminator).find(|case| case.0 == constant).map_or(f.block_operand(terminator, 1), |case| case.1),
        ),
        _ => None,
    }
}

/// The value that `selector` must have for the edge that is operand `index` of `terminator` to be taken.
pub(crate) fn value_on_edge(f: Function<'_>, terminator: Inst, index: usize, selector: Value) -> Option<Value> {
    match f.op(terminator) {
        _ if f.operands(terminator).first() != Some(&selector) => None,
        Op::CondBr => Some((index == 1).into()),
        Op::Switch if index > 1 => Some(f.operand(terminator, index - 1)),
        _ => None,
    }
}
