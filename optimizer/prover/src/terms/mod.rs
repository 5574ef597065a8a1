//! Terms over bit vectors and arrays of bytes.
//!
//! A term exists once, and is simplified as it is made. So what both versions of a function compute alike is one term,
//! and comparing it with itself gives `true` without the solver. A condition is a term of one bit.

mod arithmetic;
mod arrays;
mod bits;
mod comparisons;
mod ieee;
mod logic;
mod names;
mod samples;
#[cfg(test)]
mod tests;
#[cfg(test)]
pub(crate) mod trial;

use std::hash::BuildHasher;

use hashbrown::HashTable;
use llathe_ir::ApInt;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

pub(crate) use arrays::{OBJECT_BITS, Place, Scalar};
pub(crate) use ieee::{Format, Rounded};
pub(crate) use names::{Facet, Name, Role};

/// What a new term counts as against the budget.
const STEPS_PER_TERM: u64 = 4;

/// A term's number. Its arguments have lower ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Term(u32);

impl Term {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
    /// The object of a scalar that is no pointer.
    pub const NO_OBJECT: Self = Self(2);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<bool> for Term {
    fn from(truth: bool) -> Self {
        Self(truth.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Const(u32),
    /// An unknown function of its arguments. Without any it is a variable.
    Unknown(Name),
    /// What one use sees of a value that may be `undef`; see [`samples`].
    Sample(Name, u32),
    Not,
    And,
    Xor,
    /// `[condition, if true, if false]`
    Ite,
    Eq,
    Ult,
    /// The bits from this one up.
    Extract(u32),
    /// Its pieces, the lowest first.
    Concat,
    SExt,
    /// `[constant, factor, term, factor, term, …]`, with constant factors and the terms in order.
    Sum,
    Mul,
    UDiv,
    URem,
    Shl,
    LShr,
    AShr,
    /// A floating-point operation, whose circuit is built only if the solver needs it.
    Float(Rounded),
    /// The array with one byte everywhere: `[scalar…]`
    Uniform,
    /// `[array, place…, scalar…]`
    Write,
    /// `[array, place…, length, source array, source place…]`
    Copy,
    /// The bits, poison and object of some bytes: `[array, place…]`
    Read,
}

pub(crate) type Args = SmallVec<[Term; 4]>;

struct Node {
    kind: Kind,
    /// Zero for an array.
    width: u32,
    args: Args,
    samples: samples::Counts,
}

pub(crate) struct Terms {
    nodes: Vec<Node>,
    table: HashTable<Term>,
    values: Vec<ApInt>,
    constants: FxHashMap<ApInt, Term>,
    arrays: arrays::Knowledge,
    /// Whether all uses of an `undef` are to see the same value, which is one of the things that they may do.
    pub shares_samples: bool,
    /// The work so far, the solver's included.
    pub steps: u64,
}

impl Terms {
    pub fn new() -> Self {
        let mut terms = Self {
            nodes: Vec::new(),
            table: HashTable::new(),
            values: Vec::new(),
            constants: FxHashMap::default(),
            arrays: arrays::Knowledge::default(),
            shares_samples: false,
            steps: 0,
        };
        let first = [terms.int(1, 0), terms.int(1, 1), terms.int(OBJECT_BITS, -1)];
        debug_assert_eq!(first, [Term::FALSE, Term::TRUE, Term::NO_OBJECT]);
        terms
    }

    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    pub fn kind(&self, term: Term) -> Kind {
        self.nodes[term.index()].kind
    }

    pub fn width(&self, term: Term) -> u32 {
        self.nodes[term.index()].width
    }

    pub fn args(&self, term: Term) -> &[Term] {
        &self.nodes[term.index()].args
    }

    /// The arguments of a term of this kind.
    pub fn matches<const N: usize>(&self, term: Term, kind: Kind) -> Option<[Term; N]> {
        (self.kind(term) == kind).then(|| self.args(term).try_into().ok())?
    }

    pub fn value(&self, term: Term) -> Option<&ApInt> {
        if let Kind::Const(index) = self.kind(term) { Some(&self.values[index as usize]) } else { None }
    }

    pub fn constant(&mut self, value: ApInt) -> Term {
        if let Some(&term) = self.constants.get(&value) {
            return term;
        }
        let term = self.node(Kind::Const(self.values.len() as u32), value.width(), &[]);
        self.values.push(value.clone());
        self.constants.insert(value, term);
        term
    }

    pub fn int(&mut self, width: u32, value: i64) -> Term {
        self.constant(ApInt::from_i64(width, value))
    }

    /// A constant as wide as `model`.
    pub fn like(&mut self, model: Term, value: i64) -> Term {
        self.int(self.width(model), value)
    }

    pub fn variable(&mut self, name: Name, width: u32) -> Term {
        self.apply(name, width, &[])
    }

    pub fn apply(&mut self, name: Name, width: u32, args: &[Term]) -> Term {
        self.node(Kind::Unknown(name), width, args)
    }

    /// What a term stands for that was left unexpanded, if it is one.
    pub fn definition(&mut self, term: Term) -> Option<Term> {
        match self.kind(term) {
            Kind::Read => self.expand_read(term),
            Kind::Float(operation) => Some(self.expand_float(operation, &Args::from(self.args(term)))),
            _ => None,
        }
    }

    /// The term as it stands, without simplifying.
    fn node(&mut self, kind: Kind, width: u32, args: &[Term]) -> Term {
        self.steps += 1;
        let hash = FxBuildHasher.hash_one((kind, width, args));
        let is_it = |term: &Term| {
            let node = &self.nodes[term.index()];
            node.kind == kind && node.width == width && *node.args == *args
        };
        if let Some(&term) = self.table.find(hash, is_it) {
            return term;
        }
        self.steps += STEPS_PER_TERM + args.len() as u64;
        let (term, samples) = (Term(self.nodes.len() as u32), self.count_samples(kind, width, args));
        self.nodes.push(Node { kind, width, args: args.into(), samples });
        self.table.insert_unique(hash, term, |term| {
            let node = &self.nodes[term.index()];
            FxBuildHasher.hash_one((node.kind, node.width, &*node.args))
        });
        term
    }

    /// The operation of `model` on other arguments.
    fn rebuild(&mut self, model: Term, args: &[Term]) -> Term {
        let (kind, width) = (self.kind(model), self.width(model));
        match kind {
            Kind::Not => self.not(args[0]),
            Kind::And => self.and(args[0], args[1]),
            Kind::Xor => self.xor(args[0], args[1]),
            Kind::Ite => self.ite(args[0], args[1], args[2]),
            Kind::Eq => self.eq(args[0], args[1]),
            Kind::Ult => self.ult(args[0], args[1]),
            Kind::Extract(low) => self.extract(args[0], low, width),
            Kind::Concat => self.concat(args),
            Kind::SExt => self.resize(args[0], width, true),
            Kind::Sum => args[1..].chunks(2).fold(args[0], |sum, pair| {
                let product = self.mul(pair[0], pair[1]);
                self.add(sum, product)
            }),
            Kind::Mul => self.mul(args[0], args[1]),
            Kind::UDiv | Kind::URem => self.divide(kind, args[0], args[1]),
            Kind::Shl | Kind::LShr | Kind::AShr => self.shift(kind, args[0], args[1]),
            Kind::Float(operation) => self.rounded(operation, args),
            _ => self.node(kind, width, args),
        }
    }
}

fn ordered(a: Term, b: Term) -> [Term; 2] {
    [a.min(b), a.max(b)]
}
