//! What LangRef leaves open: `undef`, `freeze`, and results such as the payload of a NaN.
//!
//! The new version has to be right for every choice, so its choices are variables. The old one may choose to suit,
//! which a solver without quantifiers cannot search. It follows a [`Policy`] instead, and any policy is sound.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Counted, Execution, Key, Result, Side};
use crate::terms::{Args, Kind, Name, Role, Scalar, Term, Terms};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Policy {
    /// Choose as the new version does in the same place.
    Mirror,
    /// The same, but let `freeze` keep the bits that were computed, and pick alike wherever the operands are alike.
    KeepBits,
    /// Also give all uses of an `undef` one value, avoid it at merges, and compute floating-point results strictly.
    Plain,
}

impl Policy {
    pub const ALL: [Self; 3] = [Self::Mirror, Self::KeepBits, Self::Plain];
}

/// What memory may hold that the function has not written.
#[derive(Clone, Copy)]
pub(crate) enum Outside {
    Anything,
    /// No `undef`. That proves nothing, but its solutions have one value for each byte, which a run needs.
    Definite,
}

impl Outside {
    pub(super) fn array(self, terms: &mut Terms, name: Name) -> Term {
        match self {
            Self::Anything => terms.sample(name, 0),
            Self::Definite => terms.variable(name, 0),
        }
    }
}

/// One execution of an operation that may have several results.
pub(super) struct Choice {
    kind: u32,
    operands: Args,
    /// Whether the new version has an execution for it to mirror.
    is_mirrored: bool,
}

impl Execution<'_, '_> {
    /// The number of the choice that an operation makes here. No two executions in the new version share one, and each
    /// takes that of the likeliest counterpart in the old.
    pub(super) fn choice(&mut self, kind: u32, operands: &[Scalar]) -> u32 {
        let (operands, is_new): (Args, _) = (operands.iter().map(|it| it.bits).collect(), self.side == Side::After);
        self.terms.steps += self.choices_made.len() as u64 / 4;
        self.has_made_choices = true;
        let free = || self.choices_made.iter().enumerate().filter(|(_, it)| !it.is_mirrored);
        let next = self.choices_made.iter().rposition(|it| it.is_mirrored).unwrap_or(0);
        let likeness = |(index, it): &(usize, &Choice)| {
            (
                it.kind == kind && it.operands == operands,
                it.operands.iter().any(|term| operands.contains(term)),
                *index >= next,
                it.kind == kind,
                Reverse(*index),
            )
        };
        let found = match self.side {
            Side::After => free().max_by_key(likeness),
            Side::Before => free().find(|entry| self.policy != Policy::Mirror && likeness(entry).0),
        };
        let index = found.map_or(self.choices_made.len(), |entry| entry.0);
        self.choices_made.extend((index == self.choices_made.len()).then_some(Choice {
            kind,
            operands,
            is_mirrored: false,
        }));
        self.choices_made[index].is_mirrored = is_new;
        index as u32 + 1
    }

    /// The policy of the running version. The new one has none, which is what the mirror shows.
    pub(super) fn policy(&self) -> Policy {
        if self.side == Side::Before { self.policy } else { Policy::Mirror }
    }

    pub(super) fn undef(&mut self, width: u32) -> Scalar {
        Scalar::defined(self.terms.sample(Role::Undef.into(), width))
    }

    /// A scalar that decides what happens, and so must be neither poison nor `undef`.
    pub(super) fn definite(&mut self, value: Scalar) -> Result<Scalar> {
        let is_defined = self.terms.not(value.poison);
        self.require(is_defined)?;
        let value = Scalar { poison: Term::FALSE, ..value };
        let fixed = self.terms.fix_samples(value, |_| Some(0));
        let is_single = self.terms.eq(value.bits, fixed.bits);
        self.require(is_single)?;
        if self.side == Side::Before && self.terms.has_undef(value) {
            let [zeros, ones] = [false, true].map(|bit| self.terms.fill_undef(value, Scalar::defined(bit.into())).bits);
            let is_single = self.terms.eq(zeros, ones);
            self.require(is_single)?;
        }
        Ok(fixed)
    }

    pub(super) fn freeze(&mut self, value: Scalar, is_pointer: bool) -> Scalar {
        let (policy, mut numbers) = (self.policy(), FxHashMap::default());
        self.has_made_choices = true;
        let counts = &mut self.traces[self.side as usize].counts;
        let fixed = self.terms.resample(value, |t, name, index, width| match name.role {
            Role::Undef if policy == Policy::Plain && width > 0 => t.int(width, 0),
            _ if policy == Policy::Plain => t.variable(name.fixed(0, 0), width),
            _ => {
                let next = || *counts.entry(Counted::FrozenSource(name)).and_modify(|count| *count += 1).or_insert(1);
                t.variable(name.fixed(index, *numbers.entry(name).or_insert_with(next)), width)
            }
        });
        self.note_freeze(&numbers);
        // The sample of an argument that is poison is already as free as a new variable.
        let is_free = match self.terms.kind(value.bits) {
            Kind::Sample(name, _) => !is_pointer && value.poison == self.terms.variable(name.poison(), 1),
            _ => false,
        };
        let kept = Scalar { poison: Term::FALSE, ..fixed };
        if policy != Policy::Mirror || is_free {
            return kept;
        }
        let nth = self.count(Counted::Freeze(value));
        let name = Role::Frozen.at(self.number(Key::Freeze(value, nth)));
        let mut any = Scalar::defined(self.terms.variable(name, self.terms.width(value.bits)));
        if is_pointer {
            any.object = self.foreign_object(name);
        }
        self.terms.choose(fixed.poison, any, kept)
    }

    /// One of two scalars, as at a phi.
    pub(super) fn choose(&mut self, condition: Term, yes: Scalar, no: Scalar) -> Scalar {
        let is_undef =
            |it: Scalar| matches!(self.terms.kind(it.bits), Kind::Sample(name, _) if name.role == Role::Undef);
        let (yes, no) = match self.policy() {
            Policy::Plain if is_undef(yes) => (Scalar { poison: yes.poison, ..no }, no),
            Policy::Plain if is_undef(no) => (yes, Scalar { poison: no.poison, ..yes }),
            _ => (yes, no),
        };
        self.terms.choose(condition, yes, no)
    }
}
