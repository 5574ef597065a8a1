//! Bitwise operations and choices, all made of `not`, `and`, `xor` and `ite`.

use llathe_ir::Sort;
use smallvec::{SmallVec, smallvec};

use super::{Args, Kind, Term, Terms, ordered};

/// A mask with more runs of equal bits does not cut its operand into pieces.
const MAX_RUNS: usize = 5;

impl Terms {
    pub fn not(&mut self, a: Term) -> Term {
        match self.kind(a) {
            Kind::Const(_) if a <= Term::TRUE => (a == Term::FALSE).into(),
            Kind::Const(index) => self.constant(!&self.values[index as usize]),
            Kind::Not => self.args(a)[0],
            Kind::Concat => {
                let pieces: Args = Args::from(self.args(a)).into_iter().map(|piece| self.not(piece)).collect();
                self.concat(&pieces)
            }
            kind => {
                debug_assert!(self.width(a) > 0, "{kind:?} is an array");
                self.node(Kind::Not, self.width(a), &[a])
            }
        }
    }

    pub fn are_opposite(&self, a: Term, b: Term) -> bool {
        let [first, second] = ordered(a, b);
        self.matches(second, Kind::Not) == Some([first])
    }

    pub fn and(&mut self, a: Term, b: Term) -> Term {
        debug_assert_eq!(self.width(a), self.width(b));
        for (a, b) in [(a, b), (b, a)] {
            match (self.value(a), self.value(b)) {
                (Some(mask), _) if mask.is_zero() => return a,
                (Some(mask), _) if mask.is_all_ones() => return b,
                (Some(a), Some(b)) => return self.constant(a & b),
                _ => {}
            }
            if let Some(factors) = self.matches::<2>(a, Kind::And) {
                if factors.contains(&b) {
                    return a;
                } else if factors.iter().any(|&factor| self.are_opposite(factor, b)) {
                    return self.like(a, 0);
                }
            } else if let Some(factors) = self.negated(a).and_then(|a| self.matches::<2>(a, Kind::And))
                && factors.iter().any(|&factor| self.are_opposite(factor, b))
            {
                return b;
            }
        }
        match () {
            () if a == b => a,
            () if self.are_opposite(a, b) => self.like(a, 0),
            () => self.piecewise(Kind::And, a, b, Self::and),
        }
    }

    pub fn or(&mut self, a: Term, b: Term) -> Term {
        if a == Term::FALSE || b == Term::FALSE {
            return a.max(b);
        }
        let (a, b) = (self.not(a), self.not(b));
        let neither = self.and(a, b);
        self.not(neither)
    }

    pub fn and_not(&mut self, a: Term, b: Term) -> Term {
        let b = self.not(b);
        self.and(a, b)
    }

    pub fn implies(&mut self, a: Term, b: Term) -> Term {
        let exception = self.and_not(a, b);
        self.not(exception)
    }

    pub fn all(&mut self, conditions: impl IntoIterator<Item = Term>) -> Term {
        conditions.into_iter().fold(Term::TRUE, |all, condition| self.and(all, condition))
    }

    pub fn any(&mut self, conditions: impl IntoIterator<Item = Term>) -> Term {
        conditions.into_iter().fold(Term::FALSE, |any, condition| self.or(any, condition))
    }

    pub fn xor(&mut self, a: Term, b: Term) -> Term {
        debug_assert_eq!(self.width(a), self.width(b));
        for (a, b) in [(a, b), (b, a)] {
            match (self.value(a), self.value(b), self.negated(a)) {
                (Some(mask), ..) if mask.is_zero() => return b,
                (Some(mask), ..) if mask.is_all_ones() => return self.not(b),
                (Some(a), Some(b), _) => return self.constant(a ^ b),
                (.., Some(a)) => {
                    let opposite = self.xor(a, b);
                    return self.not(opposite);
                }
                _ => {}
            }
        }
        if a == b { self.like(a, 0) } else { self.piecewise(Kind::Xor, a, b, Self::xor) }
    }

    fn negated(&self, a: Term) -> Option<Term> {
        self.matches(a, Kind::Not).map(|[inner]| inner)
    }

    /// Applies a bitwise operation piece by piece where that meets constants, so that masks become extractions.
    fn piecewise(&mut self, kind: Kind, a: Term, b: Term, operate: impl Fn(&mut Self, Term, Term) -> Term) -> Term {
        let mut cuts = self.cuts(a);
        cuts.extend(self.cuts(b));
        if cuts.is_empty() {
            return self.node(kind, self.width(a), &ordered(a, b));
        }
        cuts.extend([0, self.width(a)]);
        cuts.sort_values();
        cuts.dedup();
        let piece = |bounds: &[u32]| {
            let [a, b] = [a, b].map(|side| self.extract(side, bounds[0], bounds[1] - bounds[0]));
            operate(self, a, b)
        };
        let pieces: Args = cuts.windows(2).map(piece).collect();
        self.concat(&pieces)
    }

    /// Where constant pieces or runs of a term start and end, apart from its own ends.
    fn cuts(&self, a: Term) -> SmallVec<[u32; 8]> {
        let width = self.width(a);
        if let Some(mask) = self.value(a) {
            let edges = (1..width).filter(|&bit| mask.bit(bit) != mask.bit(bit - 1));
            return Some(edges.take(MAX_RUNS).collect::<SmallVec<_>>())
                .filter(|edges| edges.len() < MAX_RUNS)
                .unwrap_or_default();
        }
        let (mut cuts, mut start) = (smallvec![], 0);
        for &piece in self.args(a).iter().filter(|_| self.kind(a) == Kind::Concat) {
            let end = start + self.width(piece);
            cuts.extend([start, end].into_iter().filter(|&cut| self.value(piece).is_some() && cut % width != 0));
            start = end;
        }
        cuts
    }

    pub fn ite(&mut self, condition: Term, mut yes: Term, mut no: Term) -> Term {
        debug_assert_eq!((self.width(condition), self.width(yes)), (1, self.width(no)));
        if let Some(condition) = self.negated(condition) {
            return self.ite(condition, no, yes);
        }
        for (arm, side) in [(&mut yes, 1), (&mut no, 2)] {
            *arm = self.matches::<3>(*arm, Kind::Ite).filter(|it| it[0] == condition).map_or(*arm, |it| it[side]);
        }
        match (yes, no) {
            _ if condition == Term::TRUE || yes == no => yes,
            _ if condition == Term::FALSE => no,
            _ if no == Term::FALSE || no == condition => self.and(condition, yes),
            _ if yes == Term::TRUE || yes == condition => self.or(condition, no),
            (Term::FALSE, _) => self.and_not(no, condition),
            (_, Term::TRUE) => self.implies(condition, yes),
            _ => self.node(Kind::Ite, self.width(yes), &[condition, yes, no]),
        }
    }
}
