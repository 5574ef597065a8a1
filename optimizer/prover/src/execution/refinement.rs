//! What the old version lets the proof assume, and what has to be shown of the new one.

use llathe_ir::ApInt;
use rustc_hash::{FxHashMap, FxHashSet};

use super::control::Exits;
use super::{Counted, Execution, Policy, Result, Side, State, Stop};
use crate::solver::Answer;
use crate::terms::{Kind, Name, OBJECT_BITS, Place, Role, Scalar, Term, Terms};

/// The part of the budget that a question may take whose answer only helps.
pub(super) const HINT_SHARE: u64 = 12;
/// Up to how many samples of one source the facts about it are repeated.
const MAX_SHIFTS: u32 = 4;

/// The old version's facts about samples. What it needs of one sample of a source, it needs of all.
#[derive(Default)]
pub(super) struct SampledFacts {
    facts: Vec<Term>,
    /// For how many further samples the solver has been told them.
    shifts: u32,
}

impl Execution<'_, '_> {
    /// The behaviour is undefined here unless `condition` holds.
    pub(super) fn require(&mut self, condition: Term) -> Result<()> {
        if self.side == Side::After {
            return self.establish(condition, "the new version may have undefined behaviour");
        }
        // It has to hold whatever an `undef` is, and zero is the likeliest value to break it.
        let zero = Scalar::defined(Term::FALSE);
        let instance = self.terms.fill_undef(Scalar::defined(condition), zero).bits;
        self.has_made_choices |= self.terms.has_samples(condition);
        for condition in [condition, instance] {
            for news in self.news(condition) {
                self.learn(news);
            }
        }
        Ok(())
    }

    /// Proves that `condition` holds here. `failure` says what it would mean if it did not.
    pub(super) fn establish(&mut self, condition: Term, failure: &'static str) -> Result<()> {
        for news in self.news(condition).into_iter().filter(|_| !self.has_new_escapes()).collect::<Vec<_>>() {
            let (opposite, guard) = (self.terms.not(news), self.guard());
            match self.solve(opposite, guard, self.limits.steps) {
                Answer::Impossible => self.learn(news),
                Answer::Possible => {
                    self.find_witness(opposite);
                    return Err(Stop::Refuted(failure));
                }
                Answer::Unknown => return Err(Stop::OutOfSteps),
            }
        }
        Ok(())
    }

    /// Whether a little effort proves that `condition` holds here.
    pub(super) fn is_evident(&mut self, condition: Term) -> bool {
        self.news(condition).into_iter().all(|news| {
            let opposite = self.terms.not(news);
            let holds = self.glance(opposite, self.guard(), HINT_SHARE) == Answer::Impossible;
            if holds {
                self.learn(news);
            }
            holds
        })
    }

    pub(super) fn glance(&mut self, goal: Term, context: Term, share: u64) -> Answer {
        if self.has_new_escapes() {
            return Answer::Unknown;
        }
        let deadline = self.limits.steps.min(self.terms.steps.saturating_add(self.limits.steps / share));
        self.solve(goal, context, deadline)
    }

    pub(super) fn solve(&mut self, goal: Term, context: Term, deadline: u64) -> Answer {
        let SampledFacts { facts, shifts: told } = &mut self.sampled_facts;
        for shift in *told + 1..self.terms.most_samples(goal).min(MAX_SHIFTS) {
            facts
                .iter()
                .for_each(|&fact| self.solver.assume(self.terms.shift_samples(Scalar::defined(fact), shift).bits));
            *told = shift;
        }
        self.solver.solve(&mut self.terms, goal, context, deadline)
    }

    /// Notes that a `freeze` has taken samples of these sources, each with its number for that.
    pub(super) fn note_freeze(&mut self, sources: &FxHashMap<Name, u32>) {
        for &fact in self.sampled_facts.facts.iter().filter(|_| self.side == Side::After && !sources.is_empty()) {
            let instance = self.terms.fix_samples(Scalar::defined(fact), |name| sources.get(&name).copied()).bits;
            if instance != fact {
                self.solver.assume(instance);
            }
        }
    }

    /// The parts of a conjunction that are not yet known to hold here.
    fn news(&mut self, condition: Term) -> Vec<Term> {
        let (mut news, path) = (Vec::new(), self.state.path);
        if condition == Term::TRUE || condition == self.guard() || self.guard() == Term::FALSE {
            return news;
        }
        let (mut work, mut seen) = (vec![condition], FxHashSet::default());
        while let Some(condition) = work.pop() {
            self.terms.steps += 2;
            let mut known = self.known.get(&condition).into_iter().flatten().rev().take(8);
            if !seen.insert(condition)
                || known.any(|&earlier| self.paths.fork(&mut self.terms, earlier, path) == earlier)
            {
                continue;
            }
            match self.terms.matches::<2>(condition, Kind::And) {
                Some(parts) => work.extend(parts),
                None => news.push(condition),
            }
        }
        news
    }

    fn learn(&mut self, condition: Term) {
        self.known.entry(condition).or_default().push(self.state.path);
        let fact = self.terms.implies(self.guard(), condition);
        self.solver.assume(fact);
        self.sampled_facts.facts.extend((self.side == Side::Before && self.terms.has_samples(fact)).then_some(fact));
    }

    /// Whether the new version may have `after` where the old one has `before`.
    pub(super) fn refines(&mut self, before: Scalar, after: Scalar) -> Term {
        let (t, counts) = (&mut self.terms, &self.traces[Side::After as usize].counts);
        let allows = |t: &mut Terms, before: Scalar, is_undef: bool| {
            // A pointer that was made from an integer reaches whatever another with its address does.
            let any_object = if is_undef { t.eq(before.object, Term::NO_OBJECT) } else { Term::FALSE };
            let null = t.constant(ApInt::signed_min(OBJECT_BITS));
            let (is_of_null, is_zero) = (t.eq(after.object, null), t.is(after.bits, 0));
            let is_wild = [t.sign(after.object), t.implies(is_of_null, is_zero)];
            let reaches_as_much = [t.eq(before.object, after.object), t.all(is_wild), any_object];
            let conditions = [t.eq(before.bits, after.bits), t.any(reaches_as_much), t.not(after.poison)];
            let is_same = t.all(conditions);
            t.or(before.poison, is_same)
        };
        if before == after {
            return Term::TRUE;
        }
        let mut allowed = allows(t, before, false);
        self.has_made_choices |= before.terms().iter().any(|&term| t.has_samples(term));
        // The old version may take whichever samples the new one does.
        let most = t.most_samples(after.bits).min(MAX_SHIFTS);
        let mut instances: Vec<Scalar> = (1..most).map(|shift| t.shift_samples(before, shift)).collect();
        instances.push(t.match_samples(before, after.bits, self.policy != Policy::Mirror));
        for by in 1..=MAX_SHIFTS {
            let is_frozen = |name| counts.get(&Counted::FrozenSource(name)).is_some_and(|&count| count >= by);
            instances.push(t.fix_samples(before, |name| is_frozen(name).then_some(by)));
        }
        for instance in instances.into_iter().filter(|&instance| instance != before) {
            let is_allowed = allows(t, instance, false);
            allowed = t.or(allowed, is_allowed);
        }
        if allowed != Term::TRUE && t.has_undef(before) {
            // The old version may pick its `undef`s to suit, and these are the likely picks.
            let base = t.fill_undef(before, Scalar::defined(Term::FALSE)).bits;
            let picks = [
                after.bits,
                Term::FALSE,
                Term::TRUE,
                t.sub(after.bits, base),
                t.sub(base, after.bits),
                t.xor(after.bits, base),
            ];
            for bits in picks {
                let instance = t.fill_undef(before, Scalar { bits, ..after });
                let is_allowed = allows(t, instance, true);
                allowed = t.or(allowed, is_allowed);
            }
        }
        allowed
    }

    /// Whether memory now may stand for `before`, at an address that stands for all.
    pub(super) fn memory_refines(&mut self, before: Term) -> Term {
        if before == self.state.memory {
            return Term::TRUE;
        }
        let address = self.terms.variable(Role::Probe.into(), self.pointer_bits());
        // The byte lies in some object, which no write to another reaches.
        let object = self.terms.variable(Role::Probe.at(0).object(), OBJECT_BITS - 1);
        let place = Place { object: self.terms.concat(&[object, Term::FALSE]), ..Place::anywhere(address) };
        let [before, after] = [before, self.state.memory].map(|memory| self.terms.peek(memory, place));
        self.refines(before, after)
    }

    /// Proves that the old version gets to `before` whenever the new one gets here, and after the same events.
    pub(super) fn is_in_step(&mut self, before: &State) -> Term {
        let has_same_history = self.terms.eq(before.history, self.state.history);
        self.terms.and(self.paths.condition(before.path), has_same_history)
    }

    pub(super) fn compare_exits(&mut self, before: Exits, after: Exits) -> Result<()> {
        const ENDS: &str = "the new version may end in another way, or after other calls";
        for (before, after) in before.into_iter().zip(after) {
            let Some(after) = after else { continue };
            self.state = after.state;
            let Some(before) = before else {
                self.establish(Term::FALSE, ENDS)?;
                continue;
            };
            let is_in_step = self.is_in_step(&before.state);
            self.establish(is_in_step, ENDS)?;
            for (&before, &after) in before.values.iter().zip(&after.values) {
                let refines = self.refines(before, after);
                self.establish(refines, "the result may differ")?;
            }
            let refines = self.memory_refines(before.state.memory);
            self.establish(refines, "memory may differ at the end")?;
        }
        Ok(())
    }
}
