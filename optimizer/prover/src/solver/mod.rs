//! Decides conditions with a SAT solver, which sees only as much of them as the answer needs.
//!
//! It starts from their Boolean skeleton. If that has no solution, neither has the whole. If it has one, the terms that
//! this solution [relies on](relevance) are defined, the nearest and cheapest first, and the solver runs again. A
//! solution that relies on nothing open is a real one.

mod circuits;
mod encoding;
mod relevance;

use llathe_ir::ApInt;

use crate::terms::{Kind, Term, Terms};
use encoding::{Encoding, Status};
use relevance::{Relevance, Repair};

/// The solver starts afresh when earlier questions have left this many variables, as each solution has to set them all.
const MAX_LEFTOVERS: u32 = 3000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Impossible,
    /// [`Solver::value`] has the solution.
    Possible,
    /// The steps ran out.
    Unknown,
}

pub(crate) struct Solver {
    encoding: Encoding,
    /// What every question takes for granted, and how many of them the encoding has.
    facts: Vec<Term>,
    encoded_facts: usize,
    leftovers: u32,
    relevance: Relevance,
}

impl Solver {
    pub fn new() -> Self {
        Self {
            encoding: Encoding::new(),
            facts: Vec::new(),
            encoded_facts: 0,
            leftovers: 0,
            relevance: Relevance::default(),
        }
    }

    pub fn assume(&mut self, fact: Term) {
        self.facts.push(fact);
    }

    /// Whether `goal` can hold where `context` does. It gives up when the count of steps reaches `deadline`.
    pub fn solve(&mut self, terms: &mut Terms, goal: Term, context: Term, deadline: u64) -> Answer {
        if self.leftovers > MAX_LEFTOVERS {
            (self.encoding, self.encoded_facts, self.leftovers) = (Encoding::new(), 0, 0);
        }
        let mut spent = self.encoding.circuits.steps();
        for &fact in &self.facts[std::mem::replace(&mut self.encoded_facts, self.facts.len())..] {
            let holds = self.encoding.condition(terms, fact);
            self.encoding.circuits.require(&[holds]);
        }
        let assumptions = [goal, context].map(|condition| self.encoding.condition(terms, condition));
        let size = self.encoding.circuits.size();
        let mut repaired = 0;
        let answer = loop {
            let circuits = &mut self.encoding.circuits;
            let Some(steps) = deadline.checked_sub(terms.steps) else { break Answer::Unknown };
            let is_possible = circuits.solve(&assumptions, steps);
            terms.steps += circuits.steps() - std::mem::replace(&mut spent, circuits.steps());
            match is_possible {
                Some(true) => {}
                Some(false) => break Answer::Impossible,
                None => continue,
            }
            let repairs = self.relevance.repairs(terms, &self.encoding, [goal, context], &self.facts, repaired);
            if repairs.is_empty() {
                break Answer::Possible;
            }
            repaired += repairs.len();
            for repair in repairs {
                match repair {
                    // One wide product can be larger than the whole budget.
                    _ if terms.steps + self.encoding.circuits.steps() - spent > deadline => break,
                    Repair::Define(term) if terms.steps + effort(terms, term) > deadline => terms.steps = deadline + 1,
                    Repair::Define(term) => self.encoding.define(terms, term),
                    Repair::Relate(a, b) => self.encoding.relate(terms, a, b),
                }
            }
        };
        terms.steps += self.encoding.circuits.steps() - spent;
        self.leftovers += self.encoding.circuits.size() - size;
        answer
    }

    /// A term's value in the solution that has just been found, if that depends on it.
    pub fn value(&self, terms: &Terms, term: Term) -> Option<ApInt> {
        let is_known = self.encoding.status(term) != Status::Absent && self.relevance.contains(term);
        terms.value(term).cloned().or_else(|| is_known.then(|| self.encoding.value(term)))
    }

    /// The variables, bytes of memory and results of unknown functions that the solution depends on.
    pub fn unknowns(&self) -> impl Iterator<Item = Term> {
        self.relevance.terms().filter(|&term| self.encoding.status(term) == Status::Free)
    }
}

/// A lower bound of the steps that defining a term takes, where that grows faster than its width.
fn effort(terms: &Terms, term: Term) -> u64 {
    let width = u64::from(terms.width(term));
    if matches!(terms.kind(term), Kind::Mul | Kind::UDiv | Kind::URem | Kind::Sum) { width * width / 4 } else { 0 }
}
