//! Symbolic execution of both versions, the old one first.
//!
//! Each block runs once for each iteration of its loops, on the merged state of all paths that lead to it. The
//! versions share their inputs, and the outcomes of the [events](events) that they have in common.

mod access;
mod attributes;
mod calls;
mod choices;
mod compute;
mod constants;
mod control;
mod events;
mod footprint;
mod hints;
mod intrinsics;
mod library;
mod loops;
mod merges;
mod objects;
mod paths;
mod pointers;
mod promises;
mod refinement;
mod slots;
mod solution;

use std::rc::Rc;

use llathe_ir::{Context, Function, Inst, Op, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use choices::{Outside, Policy};
use paths::{Path, Paths};

use crate::meaning::Operation;
use crate::solver::Solver;
use crate::terms::{Role, Scalar, Term, Terms};
use crate::{Claim, Limits, Witness};

/// The scalars of a value: one, or the lanes of a vector, or all that an aggregate holds.
type Scalars = SmallVec<[Scalar; 1]>;
type Result<T> = std::result::Result<T, Stop>;

/// Why there is no proof.
pub(crate) enum Stop {
    /// The solver has found a way for this to happen.
    Refuted(&'static str),
    Unsupported(String),
    OutOfSteps,
    /// No input keeps within the bound on loops.
    Vacuous,
}

fn unsupported<T>(what: impl Into<String>) -> Result<T> {
    Err(Stop::Unsupported(what.into()))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    Before,
    After,
}

/// All that a point of the execution has beside its registers.
#[derive(Clone)]
struct State {
    path: Path,
    /// The number of the latest event, which stands for all that the outside has seen.
    history: Term,
    /// The memory that others can reach.
    memory: Term,
    slots: Rc<Vec<Option<slots::Slot>>>,
    /// The values that are used after their loop, which depend on the iteration that left it.
    outputs: Rc<Vec<Scalars>>,
}

/// What gets a number that is the same in both versions.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Operation(Operation, llathe_ir::Flags, Type, Type),
    Access(Op, Type),
    Call(calls::Identity),
    Callee(Value),
    Promises(u32, promises::Promises),
    Freeze(Scalar, u32),
    Tags(llathe_ir::Attachments),
    Object(objects::Identity),
}

/// What one version has done.
#[derive(Default)]
struct Trace {
    accesses: Vec<footprint::Access>,
    calls: Vec<promises::CallRecord>,
    /// What has been kept of each object's pointers, and what has been returned.
    captures: FxHashMap<Term, [llathe_ir::Captures; 2]>,
    /// How often each thing that needs a number has come up.
    counts: FxHashMap<Counted, u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Counted {
    Block(llathe_ir::Block),
    Alloca(llathe_ir::Global, Inst),
    PrivateSlot,
    Output,
    Freeze(Scalar),
    FrozenSource(crate::terms::Name),
}

pub(crate) struct Execution<'a, 'e> {
    cx: &'a Context,
    claim: Claim<'a>,
    limits: Limits,
    policy: Policy,
    outside: Outside,
    terms: Terms,
    solver: Solver,
    paths: Paths,
    keys: FxHashMap<Key, u32>,
    constants: FxHashMap<Value, Scalars>,
    objects: objects::Objects,
    slots: slots::Slots<'e>,
    tags: access::Tags,
    events: Vec<events::Event>,
    hints: hints::Hints,
    /// The paths on which each condition is known to hold.
    known: FxHashMap<Term, SmallVec<[Path; 1]>>,
    sampled_facts: refinement::SampledFacts,
    arguments: Vec<Scalars>,
    /// What calls have returned to the old version, with the condition under which each is made.
    results: Vec<(Term, Scalars)>,
    /// The conditions under which the old version repeats a loop too often.
    overruns: Vec<Term>,
    choices_made: Vec<choices::Choice>,
    has_made_choices: bool,
    /// The input of the solution that has stopped the proof.
    pub witness: Witness,

    side: Side,
    state: State,
    traces: [Trace; 2],
}

impl<'a, 'e> Execution<'a, 'e> {
    /// `escaped` lists the stack slots that others can reach, and gains those that turn out to be.
    pub fn new(
        claim: Claim<'a>,
        limits: Limits,
        policy: Policy,
        memory: Outside,
        escaped: &'e mut Vec<slots::Origin>,
    ) -> Self {
        let mut terms = Terms::new();
        let (history, start) = (terms.int(events::HISTORY_BITS, 0), memory.array(&mut terms, Role::Memory.into()));
        Self {
            cx: &claim.module.cx,
            claim,
            limits,
            policy,
            outside: memory,
            terms,
            solver: Solver::new(),
            paths: Paths::new(),
            keys: FxHashMap::default(),
            constants: FxHashMap::default(),
            objects: objects::Objects::default(),
            slots: slots::Slots::new(escaped),
            tags: access::Tags::default(),
            events: Vec::new(),
            hints: hints::Hints::default(),
            known: FxHashMap::default(),
            sampled_facts: Default::default(),
            arguments: Vec::new(),
            results: Vec::new(),
            overruns: Vec::new(),
            choices_made: Vec::new(),
            has_made_choices: false,
            witness: Witness::default(),
            side: Side::Before,
            state: State { path: Path::ALWAYS, history, memory: start, slots: Rc::default(), outputs: Rc::default() },
            traces: Default::default(),
        }
    }

    pub fn steps(&self) -> u64 {
        self.terms.steps
    }

    /// Whether the old version has settled something that LangRef leaves open, which another policy might do better.
    pub fn has_made_choices(&self) -> bool {
        self.has_made_choices
    }

    /// Proves the claim, and tells whether that is only up to the bound on loops.
    pub fn run(&mut self) -> Result<bool> {
        self.compare_signatures()?;
        self.make_arguments()?;
        let start = self.state.clone();
        self.terms.shares_samples = self.policy == Policy::Plain;
        let before = self.run_version(self.claim.before)?;
        self.stop_at_escapes()?;
        let is_bounded = self.assume_bound()?;

        (self.side, self.state, self.terms.shares_samples) = (Side::After, start, false);
        self.constants.clear();
        let after = self.run_version(self.claim.after)?;
        self.stop_at_escapes()?;
        self.compare_exits(before, after.clone())?;
        self.compare_footprints()?;
        self.refuse_shared_addresses()?;
        self.check_new_promises(after[0].as_ref())?;
        Ok(is_bounded)
    }

    fn version(&self, side: Side) -> Function<'a> {
        if side == Side::Before { self.claim.before } else { self.claim.after }
    }

    fn other_version(&self) -> Function<'a> {
        self.version(if self.side == Side::Before { Side::After } else { Side::Before })
    }

    fn trace(&mut self) -> &mut Trace {
        &mut self.traces[self.side as usize]
    }

    /// How often this has come up before, in this version.
    fn count(&mut self, what: Counted) -> u32 {
        let count = self.trace().counts.entry(what).or_default();
        std::mem::replace(count, *count + 1)
    }

    fn number(&mut self, key: Key) -> u32 {
        let next = self.keys.len() as u32 + 1;
        *self.keys.entry(key).or_insert(next)
    }

    fn spend(&mut self, steps: u64) -> Result<()> {
        self.terms.steps = self.terms.steps.saturating_add(steps);
        if self.terms.steps > self.limits.steps { Err(Stop::OutOfSteps) } else { Ok(()) }
    }

    fn pointer_bits(&self) -> u32 {
        self.cx.data_layout().pointer_bits(0)
    }

    /// The condition under which the execution gets here.
    fn guard(&self) -> Term {
        self.paths.condition(self.state.path)
    }

    /// Goes on only where `condition` holds.
    fn narrow(&mut self, condition: Term) {
        self.state.path = self.paths.extend(&mut self.terms, self.state.path, condition);
    }
}
