//! Gives terms bits in the SAT solver. Conditions and mere wiring are exact from the start. Any other term is at first
//! *open*, with bits that may be anything, until it is defined.

use batsat::Lit;
use llathe_ir::ApInt;

use super::circuits::Circuits;
use crate::terms::{Args, Kind, Term, Terms};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Status {
    #[default]
    Absent,
    Open,
    /// Its bits follow from its arguments.
    Defined,
    /// Its bits are those of this term.
    Expanded(Term),
    /// A variable, or an unknown function.
    Free,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    status: Status,
    start: u32,
    len: u32,
}

pub(super) struct Encoding {
    pub circuits: Circuits,
    entries: Vec<Entry>,
    bits: Vec<Lit>,
}

impl Encoding {
    pub fn new() -> Self {
        Self { circuits: Circuits::new(), entries: Vec::new(), bits: Vec::new() }
    }

    pub fn status(&self, term: Term) -> Status {
        self.entries.get(term.index()).map_or(Status::Absent, |entry| entry.status)
    }

    /// The bits of a term that has some.
    pub fn bits(&self, term: Term) -> &[Lit] {
        let Entry { start, len, .. } = self.entries[term.index()];
        &self.bits[start as usize..(start + len) as usize]
    }

    pub fn holds(&self, condition: Term) -> bool {
        self.circuits.is_set(self.bits(condition)[0])
    }

    /// A term's value in the last solution.
    pub fn value(&self, term: Term) -> ApInt {
        let word =
            |bits: &[Lit]| bits.iter().rev().fold(0, |word, &bit| word << 1 | u64::from(self.circuits.is_set(bit)));
        let words: smallvec::SmallVec<[u64; 2]> = self.bits(term).chunks(64).map(word).collect();
        ApInt::from_words(self.bits(term).len() as u32, &words)
    }

    pub fn condition(&mut self, terms: &Terms, condition: Term) -> Lit {
        self.encode(terms, condition);
        self.bits(condition)[0]
    }

    pub fn encode(&mut self, terms: &Terms, root: Term) {
        self.entries.resize(terms.count(), Entry::default());
        let mut work = vec![root];
        while let Some(&term) = work.last() {
            let (kind, waiting) = (terms.kind(term), work.len());
            let is_exact = match kind {
                Kind::Const(_) | Kind::Not | Kind::Extract(_) | Kind::Concat | Kind::SExt => true,
                Kind::And | Kind::Xor | Kind::Ite => terms.width(term) == 1,
                _ => false,
            };
            work.extend(terms.args(term).iter().filter(|&&arg| is_exact && self.status(arg) == Status::Absent));
            if work.len() > waiting || work.pop().is_some_and(|term| self.status(term) != Status::Absent) {
                continue;
            }
            let (status, bits) = if is_exact {
                (Status::Defined, self.circuit(terms, term))
            } else {
                let is_variable = terms.args(term).is_empty();
                let bits = (0..terms.width(term)).map(|_| self.circuits.fresh()).collect();
                (if is_variable { Status::Free } else { Status::Open }, bits)
            };
            self.entries[term.index()] = Entry { status, start: self.bits.len() as u32, len: bits.len() as u32 };
            self.bits.extend(bits);
        }
    }

    /// Ties the bits of an open term to its arguments, which may be open in turn.
    pub fn define(&mut self, terms: &mut Terms, term: Term) {
        let (status, bits) = if let Some(expansion) = terms.definition(term) {
            self.encode(terms, expansion);
            (Status::Expanded(expansion), self.bits(expansion).to_vec())
        } else {
            for arg in Args::from(terms.args(term)).into_iter().filter(|&arg| terms.width(arg) > 0) {
                self.encode(terms, arg);
            }
            match terms.kind(term) {
                Kind::Unknown(_) | Kind::Read => (Status::Free, Vec::new()),
                _ => (Status::Defined, self.circuit(terms, term)),
            }
        };
        let own = self.bits(term).to_vec();
        self.circuits.equate(self.circuits.constant(true), &own, &bits);
        self.entries[term.index()].status = status;
    }

    /// Makes two uses of one function equal where their arguments are.
    pub fn relate(&mut self, terms: &Terms, a: Term, b: Term) {
        let mut agree = self.circuits.constant(true);
        for (&x, &y) in terms.args(a).iter().zip(terms.args(b)).filter(|(x, y)| x != y) {
            let [x, y] = [x, y].map(|arg| self.bits(arg).to_vec());
            let equal = self.circuits.equal(&x, &y);
            agree = self.circuits.and(agree, equal);
        }
        let [a, b] = [a, b].map(|term| self.bits(term).to_vec());
        self.circuits.equate(agree, &a, &b);
    }

    fn circuit(&mut self, terms: &Terms, term: Term) -> Vec<Lit> {
        let (args, width) = (terms.args(term), terms.width(term) as usize);
        let Self { circuits, entries, bits } = self;
        let arg = |index: usize| {
            let Entry { start, len, .. } = entries[args[index].index()];
            &bits[start as usize..(start + len) as usize]
        };
        let pairs = || arg(0).iter().copied().zip(arg(1).iter().copied());
        let number = |term| terms.value(term).expect("it is a constant");
        let zero = circuits.constant(false);
        match terms.kind(term) {
            Kind::Const(_) => circuits.word(number(term)),
            Kind::Not => arg(0).iter().map(|&bit| !bit).collect(),
            Kind::Extract(low) => arg(0)[low as usize..][..width].to_vec(),
            Kind::Concat => (0..args.len()).flat_map(arg).copied().collect(),
            Kind::SExt => (0..width).map(|index| arg(0)[index.min(arg(0).len() - 1)]).collect(),
            Kind::And => pairs().map(|(a, b)| circuits.and(a, b)).collect(),
            Kind::Xor => pairs().map(|(a, b)| circuits.xor(a, b)).collect(),
            Kind::Ite => circuits.select(arg(0)[0], arg(1), arg(2)),
            Kind::Eq => vec![circuits.equal(arg(0), arg(1))],
            Kind::Ult => vec![circuits.less(arg(0), arg(1))],
            Kind::Sum => {
                // The constant comes last, so that sums which differ only in it share the rest.
                let mut sum = vec![zero; width];
                (1..args.len())
                    .step_by(2)
                    .for_each(|at| circuits.add_multiple(&mut sum, arg(at + 1), number(args[at])));
                circuits.accumulate(&mut sum, arg(0), false);
                sum
            }
            Kind::Mul => circuits.multiply(arg(0), arg(1)),
            kind @ (Kind::UDiv | Kind::URem) => {
                let [quotient, rest] = circuits.divide(arg(0), arg(1));
                if kind == Kind::UDiv { quotient } else { rest }
            }
            Kind::LShr => circuits.shift_down(arg(0), arg(1), zero),
            Kind::AShr => circuits.shift_down(arg(0), arg(1), arg(0)[width - 1]),
            Kind::Shl => {
                let reversed: Vec<Lit> = arg(0).iter().rev().copied().collect();
                circuits.shift_down(&reversed, arg(1), zero).into_iter().rev().collect()
            }
            kind => unreachable!("{kind:?} has no circuit"),
        }
    }
}
