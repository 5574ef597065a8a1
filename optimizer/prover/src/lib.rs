//! Proves that one version of a function refines another.
//!
//! Both versions are [executed](execution) on symbolic inputs, all paths at once, into shared [terms]. What the first
//! needs in order to be defined becomes a fact. What the second needs, and that it does what the first did, is asked
//! of the [solver] as soon as it comes up.
//!
//! The model allows more than can happen: a callee may do anything, and so may an operation without a circuit. So a
//! proof holds, while a [`Witness`] is only a suspicion until it has been run.

#![deny(missing_docs)]

mod execution;
mod identical;
mod meaning;
mod solver;
mod terms;
#[cfg(test)]
mod tests;
mod witness;

use llathe_ir::{AttrList, Function, Module};

use execution::{Execution, Outside, Policy, Stop};
pub use witness::{Datum, Pointee, Witness};

/// How often the execution starts again because it has found stack slots that others can reach.
const MAX_RESTARTS: usize = 6;

/// That `after` refines `before`. They have one type, and belong to one module.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    /// The module, which has the callees.
    pub module: &'a Module,
    /// The old version.
    pub before: Function<'a>,
    /// Its attributes, which the module may no longer have.
    pub before_attrs: AttrList,
    /// The new version.
    pub after: Function<'a>,
    /// Whether the new body is an edited copy of the old one. Its ids then suggest what to compare with what.
    pub is_edited: bool,
    /// For the old version and the new, whether to follow the calls that it alone makes. The module has to have the
    /// callees as that version sees them.
    pub follows_calls: [bool; 2],
}

/// How far a proof goes.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The budget. A step is about the work of making one term or of one propagation in the solver. A claim
    /// that looks wrong gets as many again, to find an input that can be run.
    pub steps: u64,
    /// How often a loop of the old version may repeat.
    pub iterations: u32,
}

/// What has come of a claim.
#[derive(Clone, Debug)]
pub enum Proof {
    /// It holds.
    Complete,
    /// It holds unless a loop of the old version repeats more often than the limit.
    Bounded,
    /// It could not be proved.
    Failed {
        /// Why not.
        reason: String,
        /// Inputs on which it may not hold.
        witnesses: Vec<Witness>,
    },
}

/// Tries to prove a claim. The result is the same on every machine.
#[inline(never)]
pub fn prove(claim: &Claim<'_>, limits: Limits) -> Proof {
    if identical::is_copy(claim) {
        return Proof::Complete;
    }
    let mut proof = attempt(claim, limits, Outside::Anything);
    if let Proof::Failed { witnesses, .. } = &mut proof
        && !witnesses.is_empty()
        && let Proof::Failed { witnesses: plainer, .. } = attempt(claim, limits, Outside::Definite)
    {
        witnesses.splice(..0, plainer);
    }
    proof
}

fn attempt(claim: &Claim<'_>, limits: Limits, outside: Outside) -> Proof {
    let (mut escaped, mut witnesses, mut last_reason) = (Vec::new(), Vec::new(), String::new());
    let (mut policies, mut steps, mut restarts) = (&Policy::ALL[..], limits.steps, 0);
    while let [policy, others @ ..] = policies {
        let mut execution = Execution::new(*claim, Limits { steps, ..limits }, *policy, outside, &mut escaped);
        let outcome = execution.run();
        steps = steps.saturating_sub(execution.steps());
        let (reason, has_choices) = match outcome {
            _ if execution.has_new_escapes() && restarts < MAX_RESTARTS => {
                restarts += 1;
                continue;
            }
            Ok(false) => return Proof::Complete,
            Ok(true) => return Proof::Bounded,
            Err(Stop::Refuted(reason)) => {
                witnesses.push(std::mem::take(&mut execution.witness));
                (format!("the solver suspects that {reason}"), execution.has_made_choices())
            }
            Err(Stop::Unsupported(what)) => (format!("the prover does not cover {what}"), false),
            Err(Stop::OutOfSteps) => ("the prover ran out of steps".to_owned(), false),
            Err(Stop::Vacuous) => ("a loop always repeats more often than the bound".to_owned(), false),
        };
        last_reason = reason;
        policies = if has_choices { others } else { &[] };
    }
    Proof::Failed { reason: last_reason, witnesses }
}
