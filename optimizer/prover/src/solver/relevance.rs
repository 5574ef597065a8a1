//! Finds what a solution of the skeleton relies on, and what has to be added before it can be believed.
//!
//! A false `and` relies on one false operand, and a choice on its condition and one arm. So the walk stays on the one
//! path through the functions that the solution takes.

use llathe_ir::ApInt;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::encoding::{Encoding, Status};
use crate::terms::{Kind, Role, Term, Terms};

/// The least number of terms that one round defines. Later rounds define more, so that there are few.
const MIN_BATCH: usize = 6;
/// How far below a fact a term of the goal may lie for the fact to be looked at early.
const NEARNESS: u32 = 3;

pub(super) enum Repair {
    Define(Term),
    /// Two uses of one function differ on equal arguments.
    Relate(Term, Term),
}

#[derive(Default)]
pub(super) struct Relevance {
    /// The round in which each term was last reached.
    stamps: Vec<u32>,
    round: u32,
    /// The terms that this round has reached, the nearest to the goal first.
    order: Vec<Term>,
}

impl Relevance {
    pub fn contains(&self, term: Term) -> bool {
        self.stamps.get(term.index()) == Some(&self.round)
    }

    pub fn terms(&self) -> impl Iterator<Item = Term> {
        self.order.iter().copied()
    }

    /// What to add next. There is nothing if the solution is real.
    pub fn repairs(
        &mut self,
        terms: &mut Terms,
        encoding: &Encoding,
        [goal, context]: [Term; 2],
        facts: &[Term],
        repaired: usize,
    ) -> Vec<Repair> {
        self.round += 1;
        self.order.clear();
        self.stamps.resize(terms.count(), 0);
        let batch = MIN_BATCH + repaired / 2;
        let is_open = |term: &Term| encoding.status(*term) == Status::Open;
        let define = |open: &mut dyn Iterator<Item = Term>| open.take(batch).map(Repair::Define).collect::<Vec<_>>();

        self.walk(terms, encoding, &[goal]);
        let near = self.order.len();
        let mut repairs = self.conflicts(terms, encoding);
        for effort in [Effort::Structure, Effort::Arithmetic] {
            if repairs.is_empty() {
                repairs = define(&mut self.terms().filter(is_open).filter(|&term| effort_of(terms, term) == effort));
            }
        }
        if repairs.is_empty() {
            let of_goal = self.stamps.clone();
            self.walk(terms, encoding, &[context]);
            self.walk(terms, encoding, facts);
            repairs = self.conflicts(terms, encoding);
            let bears_on_goal = |&term: &Term| {
                !is_costly(terms, term) && reaches(terms, term, NEARNESS, &|it| of_goal[it.index()] == self.round)
            };
            repairs.extend(define(&mut self.terms().skip(near).filter(is_open).filter(bears_on_goal)));
            repairs.extend(define(&mut self.terms().take(near).filter(is_open).take(1 + repaired / 16)));
        }
        if repairs.is_empty() {
            repairs = define(&mut self.terms().filter(is_open));
        }
        terms.steps += self.order.len() as u64;
        repairs
    }

    fn walk(&mut self, terms: &Terms, encoding: &Encoding, roots: &[Term]) {
        let mut next = self.order.len();
        roots.iter().for_each(|&root| self.reach(root));
        while let Some(&term) = self.order.get(next) {
            next += 1;
            match (encoding.status(term), terms.kind(term), terms.args(term)) {
                (Status::Open, ..) => {}
                (Status::Expanded(expansion), ..) => self.reach(expansion),
                (_, Kind::Ite, &[condition, yes, no]) => {
                    self.reach(condition);
                    self.reach(if encoding.holds(condition) { yes } else { no });
                }
                (_, Kind::And, &[a, b]) if terms.width(term) == 1 && !encoding.holds(term) => {
                    let prefers_b = encoding.holds(a) || !encoding.holds(b) && self.contains(b);
                    self.reach(if prefers_b { b } else { a });
                }
                (.., args) => args.iter().filter(|&&arg| terms.width(arg) > 0).for_each(|&arg| self.reach(arg)),
            }
        }
    }

    fn reach(&mut self, term: Term) {
        if std::mem::replace(&mut self.stamps[term.index()], self.round) != self.round {
            self.order.push(term);
        }
    }

    /// The uses of unknown functions that contradict each other. Arrays count as equal only where they are one term.
    fn conflicts(&self, terms: &Terms, encoding: &Encoding) -> Vec<Repair> {
        let mut seen = FxHashMap::<(Kind, u32, SmallVec<[Result<ApInt, Term>; 4]>), Term>::default();
        let applications = self.terms().filter(|&it| encoding.status(it) == Status::Free && !terms.args(it).is_empty());
        let conflict = |term| {
            let args = terms
                .args(term)
                .iter()
                .map(|&arg| if terms.width(arg) > 0 { Ok(encoding.value(arg)) } else { Err(arg) });
            let first = *seen.entry((terms.kind(term), terms.width(term), args.collect())).or_insert(term);
            (first != term && encoding.value(first) != encoding.value(term)).then_some(Repair::Relate(first, term))
        };
        applications.filter_map(conflict).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Effort {
    /// It only says which value goes where, and that is all that most changes touch.
    Structure,
    Arithmetic,
    /// It has a large circuit, or opens up how a value was loaded.
    Costly,
}

fn effort_of(terms: &Terms, term: Term) -> Effort {
    match terms.kind(term) {
        Kind::Read if matches!(terms.kind(terms.args(term)[1]), Kind::Unknown(name) if name.role == Role::Probe) => {
            Effort::Structure
        }
        Kind::Ite | Kind::Eq => Effort::Structure,
        Kind::Mul | Kind::UDiv | Kind::URem | Kind::Float(_) | Kind::Read => Effort::Costly,
        _ => Effort::Arithmetic,
    }
}

fn is_costly(terms: &Terms, term: Term) -> bool {
    effort_of(terms, term) == Effort::Costly
}

fn reaches(terms: &Terms, term: Term, depth: u32, is_wanted: &impl Fn(Term) -> bool) -> bool {
    let leads_there = |&arg: &Term| {
        terms.value(arg).is_none()
            && terms.width(arg) > 0
            && (is_wanted(arg) || reaches(terms, arg, depth - 1, is_wanted))
    };
    depth > 0 && !is_costly(terms, term) && terms.args(term).iter().any(leads_there)
}
