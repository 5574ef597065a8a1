//! Integer expressions that a loop does not change, in a normal form: a constant plus multiples of atoms.
//!
//! Arithmetic wraps at the expression's width. Atoms are numbered in the order that they are met, so equal expressions
//! compare equal and the order of terms does not depend on threads.

use llathe_ir::{Intrinsic, Sort, Value};
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Expr {
    /// At most 64.
    pub width: u32,
    /// Sign-extended from the width, as are the factors.
    pub constant: i64,
    /// By rising atom, and with no factor of zero.
    pub terms: SmallVec<[(usize, i64); 2]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Atom {
    /// An integer, or the address of a pointer.
    Value(Value),
    Product(Expr, Expr),
    /// Truncated, or extended with the sign or without.
    Resize {
        of: Expr,
        width: u32,
        signed: bool,
    },
    /// Unsigned.
    Quotient(Expr, u64),
    /// `smin`, `smax`, `umin` or `umax`.
    Extremum(Intrinsic, Expr, Expr),
}

fn wrap(number: i64, width: u32) -> i64 {
    number << (64 - width) >> (64 - width)
}

impl Expr {
    pub(crate) fn constant(width: u32, number: i64) -> Self {
        Self { width, constant: wrap(number, width), terms: SmallVec::new() }
    }

    pub(crate) fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub(crate) fn as_unsigned(&self) -> Option<u64> {
        self.as_constant().map(|number| number as u64 & u64::MAX >> (64 - self.width))
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.as_constant() == Some(0)
    }

    pub(crate) fn offset(&self, by: i64) -> Self {
        Self { constant: wrap(self.constant.wrapping_add(by), self.width), ..self.clone() }
    }

    pub(crate) fn scaled(&self, factor: i64) -> Self {
        Self::constant(self.width, 0).plus_times(self, factor)
    }

    pub(crate) fn plus(&self, other: &Self) -> Self {
        self.plus_times(other, 1)
    }

    pub(crate) fn minus(&self, other: &Self) -> Self {
        self.plus_times(other, -1)
    }

    pub(crate) fn plus_times(&self, other: &Self, factor: i64) -> Self {
        debug_assert_eq!(self.width, other.width);
        let mut sum = self.offset(other.constant.wrapping_mul(factor));
        for &(atom, times) in &other.terms {
            let index = sum.terms.binary_search_by_key(&atom, |term| term.0).unwrap_or_else(|index| {
                sum.terms.insert(index, (atom, 0));
                index
            });
            sum.terms[index].1 = wrap(sum.terms[index].1.wrapping_add(times.wrapping_mul(factor)), self.width);
        }
        sum.terms.retain(|term| term.1 != 0);
        sum
    }

    /// `other` minus this, if that is a constant.
    pub(crate) fn distance_to(&self, other: &Self) -> Option<i64> {
        let is_alike = self.width == other.width && self.terms == other.terms;
        is_alike.then(|| wrap(other.constant.wrapping_sub(self.constant), self.width))
    }
}

#[derive(Default)]
pub(crate) struct Atoms(Vec<Atom>);

impl std::ops::Index<usize> for Atoms {
    type Output = Atom;

    fn index(&self, index: usize) -> &Atom {
        &self.0[index]
    }
}

impl Atoms {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn of(&mut self, width: u32, atom: Atom) -> Expr {
        let index = self.0.iter().position(|known| *known == atom).unwrap_or_else(|| {
            self.0.push(atom);
            self.0.len() - 1
        });
        Expr { width, constant: 0, terms: smallvec![(index, wrap(1, width))] }
    }

    pub(crate) fn product(&mut self, a: &Expr, b: &Expr) -> Expr {
        match (a.as_constant(), b.as_constant()) {
            (Some(factor), _) => b.scaled(factor),
            (_, Some(factor)) => a.scaled(factor),
            // Constants are multiplied out, so that the rows above and below one of a matrix share its atom.
            _ => {
                let mut rests = [a.offset(a.constant.wrapping_neg()), b.offset(b.constant.wrapping_neg())];
                let mixed = b.scaled(a.constant).plus_times(&rests[0], b.constant);
                rests.sort_with(|a, b| a.terms.cmp(&b.terms));
                let [first, second] = rests;
                self.of(a.width, Atom::Product(first, second)).plus(&mixed)
            }
        }
    }

    pub(crate) fn resize(&mut self, of: &Expr, width: u32, signed: bool) -> Expr {
        match (of.as_constant(), of.as_unsigned()) {
            _ if of.width == width => of.clone(),
            (Some(number), Some(bits)) => Expr::constant(width, if signed { number } else { bits as i64 }),
            _ if width > of.width => self.of(width, Atom::Resize { of: of.clone(), width, signed }),
            // Truncation goes through sums, and undoes an extension.
            _ => of.terms.iter().fold(Expr::constant(width, of.constant), |sum, &(atom, factor)| {
                let narrow = match self.0[atom].clone() {
                    Atom::Resize { of: inner, signed, .. } if inner.width < of.width => {
                        self.resize(&inner, width, signed)
                    }
                    _ => {
                        let of = Expr { width: of.width, constant: 0, terms: smallvec![(atom, 1)] };
                        self.of(width, Atom::Resize { of, width, signed: false })
                    }
                };
                sum.plus_times(&narrow, factor)
            }),
        }
    }

    pub(crate) fn quotient(&mut self, of: &Expr, divisor: u64) -> Expr {
        match of.as_unsigned() {
            _ if divisor == 1 => of.clone(),
            Some(number) => Expr::constant(of.width, (number / divisor) as i64),
            None => self.of(of.width, Atom::Quotient(of.clone(), divisor)),
        }
    }

    /// The expression as people write it.
    pub(crate) fn show(&self, name: &dyn Fn(Value) -> String, expr: &Expr) -> String {
        let show = |inner| self.show(name, inner);
        let term = |&(atom, factor): &(usize, i64)| {
            let text = match &self.0[atom] {
                Atom::Value(value) => name(*value),
                Atom::Product(a, b) => format!("({}) * ({})", show(a), show(b)),
                Atom::Resize { of, width, .. } if *width < of.width => format!("trunc({})", show(of)),
                Atom::Resize { of, signed, .. } => format!("{}({})", if *signed { "sext" } else { "zext" }, show(of)),
                Atom::Quotient(of, divisor) => format!("udiv({}, {divisor})", show(of)),
                Atom::Extremum(kind, a, b) => format!("{kind}({}, {})", show(a), show(b)),
            };
            match factor {
                1 => text,
                -1 => format!("-{text}"),
                _ => format!("{factor} * {text}"),
            }
        };
        let constant = (expr.constant != 0 || expr.terms.is_empty()).then(|| expr.constant.to_string());
        expr.terms.iter().map(term).chain(constant).collect::<Vec<_>>().join(" + ").replace("+ -", "- ")
    }
}
