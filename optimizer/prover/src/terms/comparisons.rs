//! Comparisons, all made of equality and the unsigned `<`.

use llathe_ir::{ApInt, IntPredicate};

use super::{Args, Kind, Term, Terms, ordered};

/// How many choices between constants a comparison with a constant is moved through.
const MAX_CHOICES: u32 = 3;

impl Terms {
    pub fn eq(&mut self, a: Term, b: Term) -> Term {
        debug_assert_eq!(self.width(a), self.width(b));
        let (a, b) = if self.value(a).is_some() { (b, a) } else { (a, b) };
        if a == b || self.value(a).is_some() {
            return (a == b).into();
        } else if self.width(a) == 1 {
            let differ = self.xor(a, b);
            return self.not(differ);
        } else if [a, b].iter().any(|&side| self.kind(side) == Kind::Sum)
            && let Some(distance) = self.distance(a, b)
        {
            return distance.is_zero().into();
        }
        let wanted = self.value(b).cloned();
        match (self.kind(a), wanted) {
            (Kind::Sum, Some(wanted)) if self.value(self.args(a)[0]).is_some_and(|it| !it.is_zero()) => {
                let (rest, constant) = self.split_constant(a);
                if rest != a {
                    let wanted = self.constant(&wanted - &constant);
                    return self.eq(rest, wanted);
                }
            }
            (Kind::SExt, Some(wanted)) => {
                let inner = self.args(a)[0];
                let narrow = self.extract(b, 0, self.width(inner));
                return if wanted.fits(self.width(inner), true) { self.eq(inner, narrow) } else { Term::FALSE };
            }
            (Kind::Ite, Some(_)) if self.is_choice_of_constants(a, MAX_CHOICES) => {
                let [condition, yes, no] = self.matches(a, Kind::Ite).expect("it is a choice");
                let (yes, no) = (self.eq(yes, b), self.eq(no, b));
                return self.ite(condition, yes, no);
            }
            (Kind::Concat, wanted) if wanted.is_some() || self.kind(b) == Kind::Concat => {
                let (pieces, mut start) = (Args::from(self.args(a)), 0);
                let piece_agrees = |piece| {
                    let other = self.extract(b, start, self.width(piece));
                    start += self.width(piece);
                    self.eq(piece, other)
                };
                let pieces: Args = pieces.into_iter().map(piece_agrees).collect();
                return self.all(pieces);
            }
            _ => {}
        }
        self.node(Kind::Eq, 1, &ordered(a, b))
    }

    fn is_choice_of_constants(&self, a: Term, depth: u32) -> bool {
        let has_such_arms =
            |[_, arms @ ..]: [Term; 3]| arms.iter().all(|&arm| self.is_choice_of_constants(arm, depth - 1));
        self.value(a).is_some() || depth > 0 && self.matches(a, Kind::Ite).is_some_and(has_such_arms)
    }

    pub fn ne(&mut self, a: Term, b: Term) -> Term {
        let equal = self.eq(a, b);
        self.not(equal)
    }

    /// Whether `a` is this number.
    pub fn is(&mut self, a: Term, value: i64) -> Term {
        let value = self.like(a, value);
        self.eq(a, value)
    }

    pub fn is_not(&mut self, a: Term, value: i64) -> Term {
        let equal = self.is(a, value);
        self.not(equal)
    }

    pub fn ult(&mut self, a: Term, b: Term) -> Term {
        let width = self.width(a);
        match (self.value(a), self.value(b)) {
            (Some(a), Some(b)) => return a.ucmp(b).is_lt().into(),
            (Some(least), _) if !least.is_all_ones() => {
                let next = self.constant(least.offset(1));
                return self.ule(next, b);
            }
            (Some(_), _) => return Term::FALSE,
            (_, Some(end)) if end.is_zero() => return Term::FALSE,
            (_, Some(end)) if end.is_one() => return self.is(a, 0),
            (_, Some(end)) if end.is_all_ones() => return self.is_not(a, -1),
            _ if a == b => return Term::FALSE,
            _ if width == 1 => return self.and_not(b, a),
            _ => {}
        }
        // Constant high bits decide it, or else do not matter.
        let known = self.constant_top(a).min(self.constant_top(b));
        if known == 0 {
            return self.node(Kind::Ult, 1, &[a, b]);
        }
        let tops = [a, b].map(|side| self.extract(side, width - known, known));
        let [a, b] = if tops[0] == tops[1] { [a, b].map(|side| self.extract(side, 0, width - known)) } else { tops };
        self.ult(a, b)
    }

    /// How many of the highest bits are constant.
    fn constant_top(&self, a: Term) -> u32 {
        let top = if self.kind(a) == Kind::Concat { self.args(a)[self.args(a).len() - 1] } else { a };
        self.value(top).map_or(0, ApInt::width)
    }

    pub fn ule(&mut self, a: Term, b: Term) -> Term {
        let above = self.ult(b, a);
        self.not(above)
    }

    pub fn less(&mut self, a: Term, b: Term, signed: bool) -> Term {
        match (self.value(a), self.value(b)) {
            _ if !signed => self.ult(a, b),
            (_, Some(end)) if end.is_zero() => self.sign(a),
            (Some(least), _) if least.is_all_ones() => {
                let is_negative = self.sign(b);
                self.not(is_negative)
            }
            _ => {
                let sign = self.constant(ApInt::signed_min(self.width(a)));
                let (a, b) = (self.xor(a, sign), self.xor(b, sign));
                self.ult(a, b)
            }
        }
    }

    pub fn compare(&mut self, predicate: IntPredicate, a: Term, b: Term) -> Term {
        use IntPredicate::*;
        match predicate {
            Eq => self.eq(a, b),
            Ult | Slt => self.less(a, b, predicate.is_signed()),
            Ugt | Sgt => self.less(b, a, predicate.is_signed()),
            _ => {
                let opposite = self.compare(predicate.inverse(), a, b);
                self.not(opposite)
            }
        }
    }

    /// Whether `a` keeps its value when it is cut to `width` bits.
    pub fn fits(&mut self, a: Term, width: u32, signed: bool) -> Term {
        if width >= self.width(a) {
            return Term::TRUE;
        }
        let start = width - u32::from(signed);
        let top = self.extract(a, start, self.width(a) - start);
        let (zeros, ones) = (self.is(top, 0), if signed { self.is(top, -1) } else { Term::FALSE });
        self.or(zeros, ones)
    }
}
