//! Loop guards: what is known of expressions when a loop is entered, from the branches that lead to it.

use llathe_ir::{Function, IntPredicate, Intrinsic};

use super::{Atom, Expr, ScalarEvolution};
use crate::analysis::conditions::{Comparison, dominating_conditions};
use crate::analysis::known_bits::{self, Range, low_mask};

/// How many dominators of a loop are looked at, and how many facts are kept.
const MAX_GUARDS: usize = 16;
/// How deeply atoms are looked into.
const MAX_DEPTH: u32 = 3;

/// A comparison that holds.
#[derive(Clone)]
pub(super) struct Guard(IntPredicate, Expr, Expr);

impl ScalarEvolution<'_> {
    fn gather_guards(&mut self, f: Function<'_>) {
        if self.guards.is_some() {
            return;
        }
        let branches = dominating_conditions(f, Some(self.target.tree), self.target.preheader, MAX_GUARDS);
        let parts = branches.flat_map(|condition| condition.parts(f)).take(2 * MAX_GUARDS);
        let mut guards = Vec::new();
        for Comparison { predicate, lhs, rhs } in parts.filter_map(|part| part.comparison(f)) {
            let Some((a, b)) = self.as_number(f, lhs).zip(self.as_number(f, rhs)) else { continue };
            guards.extend([
                Guard(predicate.swapped(), b.start.clone(), a.start.clone()),
                Guard(predicate, a.start, b.start),
            ]);
        }
        self.guards = Some(guards);
    }

    /// A range that covers what an expression can be when the loop is entered.
    pub(crate) fn range(&mut self, f: Function<'_>, expr: &Expr) -> Range {
        if !expr.terms.is_empty() {
            self.gather_guards(f);
        }
        self.range_within(f, expr, MAX_DEPTH)
    }

    /// The greatest value of an expression, read as unsigned.
    pub(crate) fn at_most(&mut self, f: Function<'_>, expr: &Expr) -> u64 {
        self.range(f, expr).bounds(false).1 as u64
    }

    fn range_within(&self, f: Function<'_>, expr: &Expr, depth: u32) -> Range {
        let only = |number: i64| Range::new(expr.width, number as u128, number as u128);
        let mut range = expr.terms.iter().fold(only(expr.constant), |sum, &(atom, factor)| {
            let alone = Expr { width: expr.width, constant: 0, terms: smallvec::smallvec![(atom, 1)] };
            sum.sum(scaled(self.refine(f, &alone, self.range_of_atom(f, atom, expr.width, depth), depth), factor))
        });
        if expr.terms.len() > 1 {
            range = self.refine(f, expr, range, depth);
        }
        range
    }

    fn refine(&self, f: Function<'_>, expr: &Expr, mut range: Range, depth: u32) -> Range {
        for Guard(predicate, lhs, rhs) in self.guards.iter().flatten().filter(|_| depth > 0) {
            if let Some(offset) = lhs.distance_to(expr)
                && let Some(allowed) = self.range_within(f, rhs, (depth - 1).min(1)).allowing(*predicate)
            {
                range = range.narrowed(allowed.offset(offset as u128));
            }
        }
        range
    }

    fn range_of_atom(&self, f: Function<'_>, atom: usize, width: u32, depth: u32) -> Range {
        let of = |inner| self.range_within(f, inner, depth - 1);
        match &self.atoms[atom] {
            Atom::Value(value) => {
                known_bits::range(f, *value).filter(|it| it.width == width).unwrap_or(Range::full(width))
            }
            _ if depth == 0 => Range::full(width),
            Atom::Product(..) => Range::full(width),
            Atom::Resize { of: inner, signed, .. } => of(inner).resize(width, *signed),
            Atom::Quotient(inner, divisor) => {
                let (least, most) = of(inner).bounds(false);
                Range::new(width, least / u128::from(*divisor), most / u128::from(*divisor))
            }
            Atom::Extremum(kind, a, b) => {
                let signed = matches!(kind, Intrinsic::SMin | Intrinsic::SMax);
                let pick = if matches!(kind, Intrinsic::SMin | Intrinsic::UMin) { u128::min } else { u128::max };
                let (a, b) = (of(a).bounds(signed), of(b).bounds(signed));
                Range::between(width, pick(a.0, b.0), pick(a.1, b.1), signed)
            }
        }
    }

    /// Whether `a < b`, or with `or_equal` `a <= b`, certainly holds when the loop is entered.
    pub(crate) fn is_less(&mut self, f: Function<'_>, (a, b): (&Expr, &Expr), signed: bool, or_equal: bool) -> bool {
        let (first, second) = (self.range(f, a), self.range(f, b));
        if first.bounds(signed).1 < second.bounds(signed).0 + u128::from(or_equal) {
            return true;
        }
        // `x + slack <= y` is known. If `a` and `b` are those moved by constants without wrapping, it carries over.
        let follows = |x: &Expr, y: &Expr, slack: i128, signed: bool| {
            let stays = |from: &Expr, by: i64| {
                let (least, most) = self.range_within(f, from, MAX_DEPTH).bounds(signed);
                least.checked_add_signed(by.into()).is_some()
                    && most.saturating_add_signed(by.into()) <= low_mask(from.width)
            };
            x.distance_to(a).zip(y.distance_to(b)).is_some_and(|(left, right)| {
                i128::from(left) - i128::from(right) + i128::from(!or_equal) <= slack
                    && stays(x, left)
                    && stays(y, right)
            })
        };
        let is_either = first.is_non_negative() && second.is_non_negative();
        let from_fact = |Guard(predicate, x, y): &Guard| {
            use IntPredicate::{Sle, Slt, Ule, Ult};
            let is_apt = matches!(predicate, Ult | Ule | Slt | Sle) && (is_either || predicate.is_signed() == signed);
            is_apt && follows(x, y, (!predicate.holds_when_equal()).into(), predicate.is_signed())
        };
        follows(a, a, 0, signed) || follows(b, b, 0, signed) || self.guards.iter().flatten().any(from_fact)
    }

    /// The greater of two expressions, or the lesser.
    pub(crate) fn extremum(&mut self, f: Function<'_>, (a, b): (&Expr, &Expr), signed: bool, is_greater: bool) -> Expr {
        for (low, high) in [(a, b), (b, a)] {
            if self.is_less(f, (low, high), signed, true) {
                return if is_greater { high } else { low }.clone();
            }
        }
        let kind = [[Intrinsic::UMin, Intrinsic::UMax], [Intrinsic::SMin, Intrinsic::SMax]];
        self.atoms.of(a.width, Atom::Extremum(kind[usize::from(signed)][usize::from(is_greater)], a.clone(), b.clone()))
    }
}

fn scaled(range: Range, factor: i64) -> Range {
    let size = u128::from(factor.unsigned_abs());
    if range.span() * size >= low_mask(range.width) {
        return Range::full(range.width);
    }
    let forward = Range::new(range.width, range.first * size, (range.first + range.span()).wrapping_mul(size));
    if factor < 0 { forward.negated() } else { forward }
}
