//! What one condition says about another.

use llathe_ir::{BinOp, Function, Value};

use super::Range;
use crate::pattern::{Match, Node, outcomes, require, share_an_order};

/// The value of `query` when the `i1` value `fact` is `truth`, if that settles it and `query` is not poison.
pub(crate) fn implied(f: Function<'_>, fact: Value, truth: bool, query: Value) -> Option<bool> {
    implied_within(f, fact, truth, query, 2)
}

fn implied_within(f: Function<'_>, fact: Value, truth: bool, query: Value, depth: u32) -> Option<bool> {
    if fact == query {
        return Some(truth);
    }
    let known = f.node(fact)?;
    if known.predicate().is_some() {
        return implied_by_comparison(f, &known, truth, &f.node(query)?);
    }
    let depth = depth.checked_sub(1)?;
    if let Some(inverse) = f.not_of(fact) {
        return implied_within(f, inverse, !truth, query, depth);
    }
    let (op, first, second) = known.as_logic()?;
    require((op == BinOp::And) == truth)?;
    [first, second].into_iter().find_map(|part| implied_within(f, part, truth, query, depth))
}

fn implied_by_comparison(f: Function<'_>, fact: &Node, truth: bool, query: &Node) -> Option<bool> {
    let asked = query.predicate()?;
    if let Some(stated) = fact.predicate_on(query.a, query.b) {
        let holds = if truth { stated } else { stated.inverse() };
        let shared = outcomes(holds) & outcomes(asked);
        return (share_an_order(holds, asked) && (shared == 0 || shared == outcomes(holds))).then_some(shared != 0);
    }
    let subject = |tested| f.with_imm(tested, BinOp::Add).map_or(tested, |sum| sum.0);
    require(fact.b.is_const() && query.b.is_const() && subject(fact.a) == subject(query.a))?;
    let (possible, wanted) = (tested_range(f, fact, truth)?.1, tested_range(f, query, true)?.1);
    if wanted.covers(possible) { Some(true) } else { (!wanted.overlaps(possible)).then_some(false) }
}

/// For a comparison of `x` or `x + C` with a constant: `x`, and exactly those of its values that give `truth`.
pub(crate) fn tested_range(f: Function<'_>, comparison: &Node, truth: bool) -> Option<(Value, Range)> {
    let predicate = comparison.predicate().map(|predicate| if truth { predicate } else { predicate.inverse() })?;
    let range = Range::satisfying(f.width(comparison.a)?, predicate, f.imm(comparison.b)?)?;
    let (subject, added) = f.with_imm(comparison.a, BinOp::Add).unwrap_or((comparison.a, 0));
    Some((subject, range.offset(added.wrapping_neg())))
}
