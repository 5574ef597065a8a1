//! Implied conditions: what follows from the outcome of a branch, an assumption or the test of a `select`.
//!
//! A [`Condition`] is never poison, as a branch on poison is undefined. A query may be, so an answer reads "poison, or
//! this", which is enough to put the answer in its place. Flags such as `samesign` only add poison, and are not read.
//! Nothing is cached, and each question looks at a bounded number of instructions.

mod comparison;
mod dominating;
#[cfg(test)]
mod tests;

pub(crate) use comparison::{Comparison, implied_predicate};
pub(crate) use dominating::{dominating_conditions, selector_on_edge, sole_edge, value_on_edge};

use llathe_ir::{BinOp, Function, Op, Value};
use smallvec::SmallVec;

use crate::pattern::Match;

/// How many parts of one condition are looked at. That is all of a chain of eight tests.
const MAX_PARTS: usize = 16;

/// An `i1` with the outcome that it is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Condition {
    pub value: Value,
    pub is_true: bool,
}

impl Condition {
    pub(crate) fn new(value: Value, is_true: bool) -> Self {
        Self { value, is_true }
    }

    /// This condition, and those that it is made of whose outcome it settles: both sides of a true `&&` or a false
    /// `||`, and the operand of a `not`.
    ///
    /// A `select` hides poison in its second condition only when the first decides, and then neither is settled.
    pub(crate) fn parts(self, f: Function<'_>) -> impl Iterator<Item = Self> {
        let (mut next, mut pending) = (Some(self), SmallVec::<[Self; 4]>::new());
        let step = move || {
            let part = next.take().or_else(|| pending.pop())?;
            if part.value.as_inst().is_some_and(|inst| matches!(f.op(inst), Op::Binary(_) | Op::Select)) {
                match f.node(part.value)?.as_logic() {
                    Some((op, first, second)) if (op == BinOp::And) == part.is_true => {
                        pending.push(Self::new(first, part.is_true));
                        next = Some(Self::new(second, part.is_true));
                    }
                    _ => next = f.not_of(part.value).map(|operand| Self::new(operand, !part.is_true)),
                }
            }
            Some(part)
        };
        std::iter::from_fn(step).take(MAX_PARTS)
    }

    /// The comparison that holds, if this is an `icmp`.
    #[inline]
    pub(crate) fn comparison(self, f: Function<'_>) -> Option<Comparison> {
        let (predicate, lhs, rhs) = f.match_icmp(self.value)?;
        Some(Comparison::new(if self.is_true { predicate } else { predicate.inverse() }, lhs, rhs))
    }

    /// The outcome of the `i1` value `query`, if this condition settles it.
    pub(crate) fn implies(self, f: Function<'_>, query: Value) -> Option<bool> {
        let asked = Self::new(query, true).comparison(f);
        self.parts(f).find_map(|part| {
            if part.value == query { Some(part.is_true) } else { part.comparison(f)?.implies(f, asked?) }
        })
    }

    /// Like [`implies`](Self::implies), for a comparison that need not be in the function.
    pub(crate) fn implies_comparison(self, f: Function<'_>, asked: Comparison) -> Option<bool> {
        self.parts(f).find_map(|part| part.comparison(f)?.implies(f, asked))
    }
}
