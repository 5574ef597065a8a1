//! For tests: inputs whose values the test knows but the terms do not, and a way to ask what follows from them.

use llathe_ir::{ApInt, Random};

use super::{Role, Scalar, Term, Terms};
use crate::solver::{Answer, Solver};

/// How a term comes to have a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    /// Its inputs are constants.
    Folding,
    /// It is simplified with unknown inputs, and then rebuilt with their values.
    Substitution,
    /// It is simplified with unknown inputs, which the solver is told.
    Circuits,
}

pub(crate) struct Trial {
    pub terms: Terms,
    way: Way,
    solver: Solver,
    inputs: Vec<ApInt>,
}

impl Trial {
    pub fn new(way: Way) -> Self {
        Self { terms: Terms::new(), way, solver: Solver::new(), inputs: Vec::new() }
    }

    pub fn input(&mut self, value: &ApInt) -> Term {
        let (t, name) = (&mut self.terms, Role::Argument.at(self.inputs.len() as u32));
        self.inputs.push(value.clone());
        match self.way {
            Way::Folding => t.constant(value.clone()),
            Way::Substitution => t.sample(name, value.width()),
            Way::Circuits => {
                let variable = t.variable(name, value.width());
                for index in 0..value.width() {
                    let bit = t.bit(variable, index);
                    self.solver.assume(if value.bit(index) { bit } else { t.not(bit) });
                }
                variable
            }
        }
    }

    /// Whether `term` has this value, without the simplifications that a comparison would get.
    pub fn has_value(&mut self, term: Term, value: &ApInt) -> Term {
        assert_eq!(self.terms.width(term), value.width());
        let (term, value) = (self.substituted(term), self.terms.constant(value.clone()));
        match self.terms.value(term) {
            Some(_) => (term == value).into(),
            None => self.terms.node(super::Kind::Eq, 1, &[term, value]),
        }
    }

    /// Whether `claim` cannot fail, and can hold: circuits that contradict themselves would prove anything.
    pub fn holds(&mut self, claim: Term) -> bool {
        let claim = self.substituted(claim);
        // To ask for the claim itself would have the solver run half-defined products backwards.
        let free = self.terms.variable(Role::Probe.into(), 1);
        let (doubt, either_way) = (self.terms.not(claim), self.terms.xor(claim, free));
        let mut ask = |goal| self.solver.solve(&mut self.terms, goal, Term::TRUE, u64::MAX);
        claim == Term::TRUE || [ask(doubt), ask(either_way)] == [Answer::Impossible, Answer::Possible]
    }

    fn substituted(&mut self, term: Term) -> Term {
        let value = |t: &mut Terms, name: super::Name, _, _| t.constant(self.inputs[name.index as usize].clone());
        self.terms.resample(Scalar::defined(term), value).bits
    }
}

/// An integer that is more often than not at some edge.
pub(crate) fn edgy(random: &mut Random, width: u32) -> ApInt {
    let position = random.below(width.into()) as u32;
    let near = match random.below(8) {
        0 | 1 => ApInt::zero(width),
        2 => ApInt::signed_min(width),
        3 => ApInt::single_bit(width, position),
        4 => ApInt::all_ones(width).shl(position),
        5 => ApInt::from_u64(width, random.pick(&[position, width]).into()),
        6 => random.int(width).ashr(position),
        _ => random.int(width),
    };
    near.offset(random.pick(&[-1, 0, 0, 1]))
}
