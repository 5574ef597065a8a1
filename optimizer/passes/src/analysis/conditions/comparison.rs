//! What one comparison of integers or pointers says about another.

use llathe_ir::{BinOp, Function, IntPredicate, Value};

use crate::analysis::known_bits::Range;
use crate::pattern::{Match, outcomes, require, share_an_order};

/// `lhs predicate rhs`
#[derive(Clone, Copy)]
pub(crate) struct Comparison {
    pub predicate: IntPredicate,
    pub lhs: Value,
    pub rhs: Value,
}

impl Comparison {
    /// If only one side is a constant, that becomes `rhs`.
    #[inline]
    pub(crate) fn new(predicate: IntPredicate, lhs: Value, rhs: Value) -> Self {
        let written = Self { predicate, lhs, rhs };
        if lhs.is_const() && !rhs.is_const() { written.swapped() } else { written }
    }

    pub(crate) fn swapped(self) -> Self {
        Self { predicate: self.predicate.swapped(), lhs: self.rhs, rhs: self.lhs }
    }

    /// For a comparison of `x` or `x + C` with a constant: `x`, and exactly those of its values for which it holds.
    pub(crate) fn range(self, f: Function<'_>) -> Option<(Value, Range)> {
        let range = Range::satisfying(f.width(self.lhs)?, self.predicate, f.imm(self.rhs)?)?;
        let (subject, added) = self.subject(f);
        Some((subject, range.offset(added.wrapping_neg())))
    }

    fn subject(self, f: Function<'_>) -> (Value, u128) {
        f.with_imm(self.lhs, BinOp::Add).unwrap_or((self.lhs, 0))
    }

    /// The outcome of `asked` where this one holds, if that settles it.
    pub(super) fn implies(self, f: Function<'_>, asked: Self) -> Option<bool> {
        if let Some(known) = [self, self.swapped()].iter().find(|it| (it.lhs, it.rhs) == (asked.lhs, asked.rhs))
            && let Some(outcome) = implied_predicate(&[known.predicate], asked.predicate)
        {
            return Some(outcome);
        }
        require(self.rhs.is_const() && asked.rhs.is_const() && self.subject(f).0 == asked.subject(f).0)?;
        let (possible, wanted) = (self.range(f)?.1, asked.range(f)?.1);
        if wanted.covers(possible) { Some(true) } else { (!wanted.overlaps(possible)).then_some(false) }
    }
}

/// The outcome of `x asked y`, if it follows from `x p y` for each `p` that is `known`.
pub(crate) fn implied_predicate(known: &[IntPredicate], asked: IntPredicate) -> Option<bool> {
    let unequal = outcomes(IntPredicate::Ne);
    // Each rules out some of "less", "equal" and "greater". Where `asked` has no order of its own, a signed and an
    // unsigned one may both be known, and disagree on which side is less.
    let allowed = |&known: &IntPredicate| {
        outcomes(known) | if asked.is_equality() && known != IntPredicate::Eq { unequal } else { 0 }
    };
    let relevant = known.iter().filter(|&&known| share_an_order(known, asked));
    let possible = relevant.map(allowed).reduce(|all, next| all & next).filter(|&possible| possible != 0)?;
    let shared = possible & outcomes(asked);
    (shared == 0 || shared == possible).then_some(shared != 0)
}
