//! Sums and products. A sum has one normal form, so addresses that are a constant apart are seen to be.

use llathe_ir::ApInt;
use smallvec::{SmallVec, smallvec};

use super::{Args, Kind, Term, Terms, ordered};

/// A sum of more terms is not merged into the sums that use it, which would make long chains quadratic.
const MAX_ADDENDS: usize = 8;

/// A constant, and terms in order with their factors.
struct Linear {
    constant: ApInt,
    addends: SmallVec<[(Term, ApInt); 2]>,
}

impl Terms {
    pub fn add(&mut self, a: Term, b: Term) -> Term {
        self.add_multiple(a, b, &ApInt::one(self.width(a)))
    }

    pub fn sub(&mut self, a: Term, b: Term) -> Term {
        self.add_multiple(a, b, &ApInt::all_ones(self.width(a)))
    }

    pub fn offset(&mut self, a: Term, by: i64) -> Term {
        let by = self.like(a, by);
        self.add(a, by)
    }

    pub fn scale(&mut self, a: Term, factor: &ApInt) -> Term {
        let zero = self.like(a, 0);
        self.add_multiple(zero, a, factor)
    }

    pub fn negate_if(&mut self, condition: Term, a: Term) -> Term {
        let negated = self.scale(a, &ApInt::all_ones(self.width(a)));
        self.ite(condition, negated, a)
    }

    pub fn abs(&mut self, a: Term) -> Term {
        let sign = self.sign(a);
        self.negate_if(sign, a)
    }

    pub fn mul(&mut self, a: Term, b: Term) -> Term {
        match (self.value(a).cloned(), self.value(b).cloned()) {
            (Some(factor), _) => self.scale(b, &factor),
            (_, Some(factor)) => self.scale(a, &factor),
            _ if self.width(a) == 1 => self.and(a, b),
            _ => self.node(Kind::Mul, self.width(a), &ordered(a, b)),
        }
    }

    /// An unsigned quotient or remainder. By zero, the one is all ones and the other the dividend.
    pub fn divide(&mut self, kind: Kind, a: Term, b: Term) -> Term {
        let is_quotient = kind == Kind::UDiv;
        match (self.value(a), self.value(b)) {
            (_, Some(divisor)) if divisor.is_zero() => {
                if is_quotient {
                    self.like(a, -1)
                } else {
                    a
                }
            }
            (Some(dividend), Some(divisor)) if let Some((quotient, rest)) = dividend.udiv_rem(divisor) => {
                self.constant(if is_quotient { quotient } else { rest })
            }
            (_, Some(divisor)) if let Some(bits) = divisor.exact_log2() => {
                if is_quotient {
                    let amount = self.like(a, bits.into());
                    return self.shift(Kind::LShr, a, amount);
                }
                let mask = self.constant(ApInt::low_bits(self.width(a), bits));
                self.and(a, mask)
            }
            _ => self.node(kind, self.width(a), &[a, b]),
        }
    }

    /// The low bits. Those of a sum are a narrower sum, which is how an aligned address is seen to be so.
    pub fn truncate(&mut self, a: Term, width: u32) -> Term {
        if self.kind(a) != Kind::Sum || width == self.width(a) {
            return self.extract(a, 0, width);
        }
        let Linear { constant, addends } = self.linear(a);
        addends.into_iter().fold(self.constant(constant.trunc(width)), |sum, (term, factor)| {
            let term = self.extract(term, 0, width);
            self.add_multiple(sum, term, &factor.trunc(width))
        })
    }

    /// `a - b`, if that is a constant.
    pub fn distance(&mut self, a: Term, b: Term) -> Option<ApInt> {
        if a == b {
            return Some(ApInt::zero(self.width(a)));
        }
        let (a, b) = (self.linear(a), self.linear(b));
        (a.addends == b.addends).then(|| &a.constant - &b.constant)
    }

    /// A term without its constant addend, and that.
    pub fn split_constant(&mut self, a: Term) -> (Term, ApInt) {
        let mut linear = self.linear(a);
        let constant = std::mem::replace(&mut linear.constant, ApInt::zero(self.width(a)));
        (if constant.is_zero() { a } else { self.sum(linear) }, constant)
    }

    fn add_multiple(&mut self, a: Term, b: Term, factor: &ApInt) -> Term {
        debug_assert_eq!(self.width(a), self.width(b));
        if self.value(b).is_some_and(ApInt::is_zero) {
            return a;
        } else if self.width(a) == 1 {
            return if factor.is_zero() { a } else { self.xor(a, b) };
        }
        let (mut total, more) = (self.linear(a), self.linear(b));
        total.constant = &total.constant + &(&more.constant * factor);
        for (term, own) in more.addends {
            let product = &own * factor;
            match total.addends.binary_search_by_key(&term, |addend| addend.0) {
                Ok(index) => total.addends[index].1 = &total.addends[index].1 + &product,
                Err(index) => total.addends.insert(index, (term, product)),
            }
        }
        total.addends.retain(|addend| !addend.1.is_zero());
        self.sum(total)
    }

    fn linear(&mut self, a: Term) -> Linear {
        let width = self.width(a);
        let multiple = |term, factor| Linear { constant: ApInt::zero(width), addends: smallvec![(term, factor)] };
        let (number, args) = (|term| self.value(term).expect("it is a constant").clone(), self.args(a));
        match self.kind(a) {
            Kind::Const(_) => Linear { constant: number(a), addends: SmallVec::new() },
            Kind::Sum if args.len() <= 1 + 2 * MAX_ADDENDS => Linear {
                constant: number(args[0]),
                addends: args[1..].chunks(2).map(|pair| (pair[1], number(pair[0]))).collect(),
            },
            Kind::Concat if self.value(args[0]).is_some_and(ApInt::is_zero) => {
                let zeros = self.width(args[0]);
                let high = self.extract(a, zeros, width - zeros);
                let whole =
                    self.matches(high, Kind::Extract(0)).map(|[whole]| whole).filter(|&it| self.width(it) == width);
                multiple(whole.unwrap_or_else(|| self.resize(high, width, false)), ApInt::single_bit(width, zeros))
            }
            _ => multiple(a, ApInt::one(width)),
        }
    }

    fn sum(&mut self, Linear { constant, addends }: Linear) -> Term {
        let width = constant.width();
        match &addends[..] {
            [] => self.constant(constant),
            [(term, factor)] if constant.is_zero() && factor.is_one() => *term,
            [(term, factor)] if let Some(zeros) = factor.exact_log2().filter(|_| constant.is_zero()) => {
                let pieces = [self.int(zeros, 0), self.extract(*term, 0, width - zeros)];
                self.concat(&pieces)
            }
            _ => {
                let mut args: Args = smallvec![self.constant(constant)];
                for (term, factor) in addends {
                    args.extend([self.constant(factor), term]);
                }
                self.node(Kind::Sum, width, &args)
            }
        }
    }
}
