//! Rules for taking aggregates and vectors apart and putting them together.

use llathe_ir::{Flags, Function, Op, Value, fold};

use crate::analysis::known_bits::is_well_defined;
use crate::pattern::{Node, require};

/// How many insertions are looked through.
const MAX_CHAIN: u64 = 16;

/// `extractvalue(insertvalue(_, x, i), i)` => `x`, also past insertions elsewhere
pub(super) fn extract_inserted_value(f: Function<'_>, n: &Node) -> Option<Value> {
    let (mut aggregate, mut path) = (n.a, &f.operands(n.inst)[1..]);
    for _ in 0..MAX_CHAIN {
        if aggregate.is_const() || path.is_empty() {
            return path.iter().try_fold(aggregate, |outer, &index| f.cx.element(outer, f.cx.as_u64(index)?));
        }
        let (Op::InsertValue, [outer, inserted, place @ ..]) = f.def(aggregate)? else { return None };
        match path.strip_prefix(place) {
            Some(rest) => (aggregate, path) = (*inserted, rest),
            None if place.starts_with(path) => return None,
            None => aggregate = *outer,
        }
    }
    None
}

/// `insertvalue(x, poison, i)`, `insertvalue(x, extractvalue(x, i), i)` => `x`
pub(super) fn insert_unchanged_value(f: Function<'_>, n: &Node) -> Option<Value> {
    let unchanged = f.cx.is_poison(n.b)
        || f.cx.is_undef_or_poison(n.b) && is_well_defined(f, n.a)
        || extracted_from(f, n.b, &f.operands(n.inst)[2..]) == Some(n.a);
    unchanged.then_some(n.a)
}

fn extracted_from(f: Function<'_>, value: Value, path: &[Value]) -> Option<Value> {
    let (Op::ExtractValue, [source, place @ ..]) = f.def(value)? else { return None };
    (place == path).then_some(*source)
}

/// `{extractvalue(x, 0), …, extractvalue(x, last)}` => `x`
pub(super) fn rebuilt_aggregate(f: Function<'_>, n: &Node) -> Option<Value> {
    let source = extracted_from(f, n.b, &[n.c]).filter(|&source| f.type_of(source) == n.ty)?;
    let len = f.cx.element_count(n.ty).filter(|&len| len <= MAX_CHAIN)?;
    let (mut partial, mut filled) = (n.value(), 0u32);
    for _ in 0..len {
        let (Op::InsertValue, &[outer, field, index]) = f.def(partial)? else { return None };
        require(extracted_from(f, field, &[index])? == source)?;
        filled |= 1 << f.cx.as_u64(index)?;
        partial = outer;
    }
    (u64::from(filled.count_ones()) == len).then_some(source)
}

/// `extractelement(insertelement(_, x, i), i)` => `x`, also past other insertions and through shuffles
pub(super) fn extract_inserted_lane(f: Function<'_>, n: &Node) -> Option<Value> {
    let (mut vector, mut lane) = (n.a, f.cx.as_u64(n.b)?);
    for _ in 0..MAX_CHAIN {
        match f.def(vector) {
            Some((Op::InsertElement, &[_, inserted, index])) if f.cx.as_u64(index)? == lane => return Some(inserted),
            Some((Op::InsertElement, &[outer, ..])) => vector = outer,
            Some((Op::ShuffleVector, &[first, second, mask])) => {
                let (len, picked) = (f.cx.element_count(f.type_of(first))?, f.cx.as_u64(f.cx.element(mask, lane)?)?);
                (vector, lane) = (if picked < len { first } else { second }, picked % len);
            }
            _ => {
                let index = f.cx.int(llathe_ir::Type::I64, lane as i64);
                return fold::operation(f.cx, Op::ExtractElement, Flags::empty(), n.ty, &[vector, index]);
            }
        }
    }
    None
}

/// `shufflevector(x, _, <0, 1, …>)` => `x`, and the same for the second vector
pub(super) fn identity_shuffle(f: Function<'_>, n: &Node) -> Option<Value> {
    let len = f.cx.element_count(n.ty).filter(|&len| f.type_of(n.a) == n.ty && len <= 1024)?;
    let picks_from = |start: u64| {
        let in_place = |lane, picked| f.cx.is_undef_or_poison(picked) || f.cx.as_u64(picked) == Some(start + lane);
        (0..len).all(|lane| f.cx.element(n.c, lane).is_some_and(|picked| in_place(lane, picked)))
    };
    if picks_from(0) { Some(n.a) } else { picks_from(len).then_some(n.b) }
}
