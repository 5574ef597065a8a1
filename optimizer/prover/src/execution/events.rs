//! Events: the calls and accesses that the outside sees, in order.
//!
//! In the old version an event has an unknown outcome. It may not end, or unwind; it gives any result, and may leave
//! anything in the shared memory. The new version has to do the same thing after the same history, with operands and
//! memory that refine the old ones, and then gets the same outcome.

use llathe_ir::{AttrKind, Function, Inst, Op, Type, Value};

use super::control::Frame;
use super::objects::Identity;
use super::promises::Promises;
use super::{Execution, Result, Scalars, Side, State, Stop};
use crate::terms::{Kind, Role, Scalar, Term};

pub(super) const HISTORY_BITS: u32 = 12;
/// The fields of what a landing pad receives.
pub(super) const EXCEPTION: [Type; 2] = [Type::PTR, Type::I32];

/// What the calls and attributes around an event say of it.
#[derive(Clone, Default)]
pub(super) struct Surroundings {
    pub cannot_unwind: bool,
    pub must_end: bool,
    /// The clauses of the landing pads that an exception would meet, and whether one of those cleans up.
    pub clauses: Vec<Value>,
    pub cleans_up: Option<bool>,
}

impl Surroundings {
    pub fn of_call(&self, f: Function<'_>, inst: Inst) -> Self {
        let (call, mut own) = (f.call(inst).expect("only calls come here"), self.clone());
        if let Op::Invoke(_) = f.op(inst) {
            let pad = f.first_non_phi(f.block_operand(inst, f.operands(inst).len() - 1));
            let outer = self.clauses.iter().filter(|clause| !f.operands(pad).contains(clause));
            own.clauses = f.operands(pad).iter().chain(outer).copied().collect();
            own.cleans_up = Some(f.op(pad) == Op::LandingPad { cleanup: true } || self.cleans_up == Some(true));
            own.cannot_unwind = false;
        }
        own.cannot_unwind |= call.has_attr(AttrKind::NoUnwind);
        own.must_end |= call.has_attr(AttrKind::WillReturn);
        own
    }

    fn catches_as(&self, other: &Self) -> bool {
        let cleans_up_alike = self.cleans_up.zip(other.cleans_up).is_none_or(|(ours, theirs)| ours == theirs);
        self.cannot_unwind || other.cannot_unwind || self.clauses == other.clauses && cleans_up_alike
    }
}

/// What a version does in an event.
pub(super) struct Action {
    /// Stands for all that two events have to agree on exactly.
    pub key: u32,
    pub operands: Vec<Scalar>,
    pub promises: Promises,
    pub surroundings: Surroundings,
    pub ty: Type,
    pub writes: bool,
    /// Whether the result is neither poison nor `undef`, and whether it points to a new object.
    pub is_defined: bool,
    pub is_fresh: bool,
}

#[derive(Clone)]
struct Outcome {
    ends: Term,
    unwinds: Term,
    history: Term,
    memory: Term,
    result: Scalars,
    exception: Scalars,
}

pub(super) struct Event {
    action: Action,
    /// The instruction, if it is the function's own.
    site: Option<(Inst, u32)>,
    state: State,
    outcome: Outcome,
}

impl<'a> Execution<'a, '_> {
    pub(super) fn perform(&mut self, frame: &mut Frame<'a>, inst: Inst, action: Action) -> Result<Scalars> {
        let site = (frame.depth == 0 && self.claim.is_edited).then_some((inst, frame.visit));
        let Surroundings { cannot_unwind, must_end, .. } = action.surroundings;
        let outcome = match self.side {
            Side::Before => Some(self.record_event(action, site)?),
            Side::After => self.repeat_event(&action, site)?,
        };
        let Some(Outcome { ends, unwinds, history, memory, result, exception }) = outcome else {
            self.narrow(Term::FALSE);
            return Ok(Scalars::new());
        };
        if must_end {
            self.require(ends)?;
        }
        self.narrow(ends);
        (self.state.history, self.state.memory) = (history, memory);
        let (path, returns) = (self.state.path, self.terms.not(unwinds));
        if cannot_unwind {
            self.require(returns)?;
        } else if unwinds != Term::FALSE {
            self.narrow(unwinds);
            self.unwind(frame, inst, exception)?;
        }
        self.state.path = path;
        self.narrow(returns);
        Ok(result)
    }

    fn record_event(&mut self, action: Action, site: Option<(Inst, u32)>) -> Result<Outcome> {
        let index = self.events.len() + 1;
        let number = Some(index as u32).filter(|number| number >> HISTORY_BITS == 0).ok_or(Stop::OutOfSteps)?;
        let mut result = Scalars::new();
        for (part, (ty, _)) in self.scalar_types(action.ty)?.into_iter().enumerate() {
            result.push(self.input(Role::Result.at(number).part(part), ty, action.is_defined)?);
        }
        if action.is_fresh && action.ty.is_ptr() {
            result[0].object = self.identify(Identity::Result(index))?.0;
        }
        self.results.push((self.guard(), result.clone()));
        let Surroundings { cannot_unwind, must_end, .. } = action.surroundings;
        let mut exception = Scalars::new();
        for (part, ty) in EXCEPTION.into_iter().enumerate().filter(|_| !cannot_unwind) {
            exception.push(self.input(Role::Exception.at(number).part(part), ty, true)?);
        }
        let t = &mut self.terms;
        let outcome = Outcome {
            ends: if must_end { Term::TRUE } else { t.variable(Role::Ends.at(number), 1) },
            unwinds: if cannot_unwind { Term::FALSE } else { t.variable(Role::Unwinds.at(number), 1) },
            history: t.int(HISTORY_BITS, number.into()),
            memory: if action.writes { self.outside.array(t, Role::Memory.at(number)) } else { self.state.memory },
            result,
            exception,
        };
        self.events.push(Event { action, site, state: self.state.clone(), outcome: outcome.clone() });
        Ok(outcome)
    }

    /// The outcome that the old version had. There is none if the new version cannot get here.
    fn repeat_event(&mut self, action: &Action, site: Option<(Inst, u32)>) -> Result<Option<Outcome>> {
        self.spend(self.events.len() as u64)?;
        let mut candidates: Vec<usize> =
            (0..self.events.len()).filter(|&it| self.may_match(&self.events[it], action)).collect();
        let likeness = |&index: &usize| {
            let Event { state, site: theirs, action: old, .. } = &self.events[index];
            let has_same_history = state.history == self.state.history;
            let signs = [
                has_same_history && state.path == self.state.path,
                site.is_some() && *theirs == site,
                has_same_history,
                old.operands == action.operands,
            ];
            (signs, std::cmp::Reverse(index))
        };
        let best = candidates.iter().copied().max_by_key(likeness);
        if let Some(best) = best.filter(|_| candidates.len() > 1) {
            let is_in_step = self.is_in_step(&self.events[best].state.clone());
            if self.is_evident(is_in_step) {
                candidates = vec![best];
            }
        }
        let mut matches: Vec<(usize, Term)> =
            candidates.into_iter().map(|it| (it, self.is_in_step(&self.events[it].state.clone()))).collect();
        matches.retain(|entry| entry.1 != Term::FALSE);
        let is_matched = self.terms.any(matches.iter().map(|entry| entry.1));
        self.establish(is_matched, "the new version may make other calls, or promise more of them")?;

        let (path, is_only, mut outcome) = (self.state.path, matches.len() == 1, None::<Outcome>);
        for (index, condition) in matches {
            self.narrow(if is_only { Term::TRUE } else { condition });
            let (state, operands) = (self.events[index].state.clone(), self.events[index].action.operands.clone());
            for (&before, &after) in operands.iter().zip(&action.operands) {
                let refines = self.refines(before, after);
                self.establish(refines, "a call may get other arguments")?;
            }
            for condition in [self.memory_refines(state.memory), self.keeps_slots_live(&state)] {
                self.establish(condition, "memory may differ at a call")?;
            }
            self.state.path = path;
            let own = self.events[index].outcome.clone();
            outcome = Some(match outcome {
                Some(other) => self.either_outcome(condition, own, other),
                None => own,
            });
        }
        Ok(outcome)
    }

    fn may_match(&self, event: &Event, action: &Action) -> bool {
        let old = &event.action;
        let is_named =
            |it: &Scalar| matches!(self.terms.kind(it.object), Kind::Const(_)) && it.object != Term::NO_OBJECT;
        let callees = old.operands.first().zip(action.operands.first());
        old.key == action.key
            && old.operands.len() == action.operands.len()
            && callees.is_none_or(|(old, new)| old.object == new.object || !is_named(old) || !is_named(new))
            && old.promises.imply(&action.promises, self.has_shared_slots())
            && old.surroundings.catches_as(&action.surroundings)
    }

    fn either_outcome(&mut self, condition: Term, yes: Outcome, no: Outcome) -> Outcome {
        let t = &mut self.terms;
        let mut choose = |yes: Scalars, no: Scalars| match yes.len() == no.len() {
            true => yes.into_iter().zip(no).map(|(yes, no)| t.choose(condition, yes, no)).collect(),
            false => {
                if yes.is_empty() {
                    no
                } else {
                    yes
                }
            }
        };
        Outcome {
            result: choose(yes.result, no.result),
            exception: choose(yes.exception, no.exception),
            ends: t.ite(condition, yes.ends, no.ends),
            unwinds: t.ite(condition, yes.unwinds, no.unwinds),
            history: t.ite(condition, yes.history, no.history),
            memory: t.ite(condition, yes.memory, no.memory),
        }
    }
}
