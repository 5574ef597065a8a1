//! The conditions under which an edge is taken, and those that dominate a block.
//!
//! An edge is the [`Use`] of its target by a terminator.

use llathe_ir::graph::DomTree;
use llathe_ir::{Block, Function, Inst, Op, Type, Use, Value};

use super::Condition;

impl Condition {
    /// What holds when an edge of a conditional `br` is taken.
    #[inline]
    pub(crate) fn on_edge(f: Function<'_>, edge: Use) -> Option<Self> {
        matches!(f.op(edge.user), Op::CondBr).then(|| Self::new(f.operand(edge.user, 0), edge.index == 1))
    }

    /// What holds when a conditional `br` goes to `target`, by whichever edge.
    #[inline]
    pub(crate) fn towards(f: Function<'_>, terminator: Inst, target: Block) -> Option<Self> {
        let (Op::CondBr, &[value, if_true, if_false]) = (f.op(terminator), f.operands(terminator)) else { return None };
        (if_true != if_false).then(|| Self::new(value, if_true == target.into()))
    }
}

/// The edge into `block`, if there is just one. What holds on it holds in all that `block` dominates.
#[inline]
pub(crate) fn sole_edge(f: Function<'_>, block: Block) -> Option<Use> {
    let mut edges = f.uses(block);
    edges.next().filter(|_| edges.next().is_none())
}

/// What a `br` or `switch` tests, and the constant that it must be for `edge` to be taken.
#[inline]
pub(crate) fn selector_on_edge(f: Function<'_>, edge: Use) -> Option<(Value, Value)> {
    match f.op(edge.user) {
        Op::Switch if edge.index > 1 => Some((f.operand(edge.user, 0), f.operand(edge.user, edge.index - 1))),
        _ => Condition::on_edge(f, edge).map(|condition| (condition.value, condition.is_true.into())),
    }
}

/// The constant that can stand for `value` when `edge` is taken.
pub(crate) fn value_on_edge(f: Function<'_>, edge: Use, value: Value) -> Option<Value> {
    match Condition::on_edge(f, edge) {
        Some(_) if f.type_of(value) != Type::I1 => None,
        Some(condition) => condition.implies(f, value).map(Value::from),
        None => selector_on_edge(f, edge).filter(|known| known.0 == value).map(|known| known.1),
    }
}

/// The conditions of the branches that lead to `block`, nearest first, from at most `max_blocks` of its dominators.
///
/// Without a `tree`, the walk ends at the first join.
pub(crate) fn dominating_conditions<'a>(
    f: Function<'a>,
    tree: Option<&'a DomTree>,
    block: Block,
    max_blocks: usize,
) -> impl Iterator<Item = Condition> + 'a {
    let mut next = Some(block);
    let step = move || {
        let block = next?;
        let edge = sole_edge(f, block);
        next = edge.map(|edge| f.block_of(edge.user)).or_else(|| tree?.parent(block));
        Some(edge.and_then(|edge| Condition::on_edge(f, edge)))
    };
    std::iter::from_fn(step).take(max_blocks).flatten()
}
