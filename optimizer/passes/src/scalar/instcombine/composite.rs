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

/// A vector that is filled lane by lane with one scalar => a splat; with lanes of one or two vectors => a shuffle
pub(super) fn insertions_to_shuffle(r: &mut Rewriter, n: &Node) -> Option<Value> {
    require(r.users(n.inst).all(|user| r.op(user) != Op::InsertElement))?;
    let len = r.cx.element_count(n.ty).filter(|&len| len <= MAX_LANES)? as usize;
    let (mut scalars, mut rest) = (vec![None; len], n.value());
    for _ in 0..len {
        let Some((Op::InsertElement, &[earlier, scalar, lane])) = r.def(rest) else { break };
        scalars.get_mut(r.cx.as_u64(lane)? as usize)?.get_or_insert(scalar);
        rest = earlier;
    }
    let filled = || scalars.iter().flatten().copied();
    require(filled().count() > 1 && (filled().count() == len || r.cx.is_poison(rest)))?;
    let lane_of = |scalar| match r.def(scalar)? {
        (Op::ExtractElement, &[vector, lane]) => {
            let count = r.cx.element_count(r.type_of(vector)).filter(|&count| count <= MAX_LANES)?;
            Some((vector, r.cx.as_u64(lane).filter(|&lane| lane < count)? as u32, count as u32))
        }
        _ => None,
    };
    let Some(sources) = filled().map(lane_of).collect::<Option<Vec<_>>>() else {
        let scalar = filled().next().filter(|&first| filled().all(|other| other == first))?;
        let (nothing, mut build) = (r.cx.poison(n.ty), r.before(n.inst));
        let first = build.insert_element(nothing, scalar, 0);
        return Some(build.shuffle(first, nothing, &vec![Some(0); len]));
    };
    let (first, _, count) = sources[0];
    let second = sources.iter().map(|source| source.0).find(|&other| other != first);
    let second = second.unwrap_or_else(|| r.cx.poison(r.type_of(first)));
    require(r.type_of(second) == r.type_of(first) && sources.iter().all(|it| it.0 == first || it.0 == second))?;
    let mut picked = sources.iter().map(|&(vector, lane, _)| if vector == first { lane } else { count + lane });
    let lanes: Vec<Option<u32>> = scalars.iter().map(|scalar| scalar.and_then(|_| picked.next())).collect();
    Some(r.before(n.inst).shuffle(first, second, &lanes))
}
