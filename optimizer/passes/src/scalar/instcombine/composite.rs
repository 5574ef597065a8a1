//! Rules for aggregates and vectors.

use llathe_ir::{Op, Type, Value};

use super::Rewriter;
use crate::pattern::{Match, Node, require};

/// The longest shuffle that is composed with another.
const MAX_LANES: u64 = 64;

/// `extractvalue(insertvalue(x, _, i), j)` => `extractvalue(x, j)`, for another field `j`
pub(super) fn skip_insertion(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let insertion = r.node(n.a).filter(|insertion| insertion.op == Op::InsertValue && insertion.c != n.b)?;
    r.set_operand(n.inst, 0, insertion.a);
    Some(n.value())
}

/// The vector and lane that lane `index` of a shuffle copies; `None` inside for a poison lane.
fn shuffle_source(r: &Rewriter, shuffle: &Node, index: u64) -> Option<Option<(Value, u64)>> {
    let len = r.cx.element_count(r.type_of(shuffle.a))?;
    let picked = r.cx.as_u64(r.cx.element(shuffle.c, index)?);
    Some(picked.map(|lane| (if lane < len { shuffle.a } else { shuffle.b }, lane % len)))
}

/// `extractelement(shufflevector(x, y, mask), i)` => `extractelement(x or y, mask[i])`
pub(super) fn extract_from_shuffle(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let shuffle = r.node(n.a).filter(|shuffle| shuffle.op == Op::ShuffleVector)?;
    let (vector, lane) = shuffle_source(r, &shuffle, r.cx.as_u64(n.b)?)??;
    Some(r.update(n.op, n.flags, &[vector, r.int(Type::I64, lane.into())]))
}

/// A shuffle that picks only from another shuffle => one shuffle
pub(super) fn shuffle_of_shuffle(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let inner = r.single_use(n.a).filter(|inner| inner.op == Op::ShuffleVector)?;
    let len = r.cx.element_count(n.ty).filter(|&len| len <= MAX_LANES)?;
    let compose = |index| match shuffle_source(r, n, index)? {
        Some((vector, lane)) => {
            require(vector == n.a)?;
            Some(r.cx.as_u64(r.cx.element(inner.c, lane)?).map(|lane| lane as u32))
        }
        None => Some(None),
    };
    let lanes = (0..len).map(compose).collect::<Option<Vec<_>>>()?;
    Some(r.before(n.inst).shuffle(inner.a, inner.b, &lanes))
}
