//! Runs two versions of a function on one input, and tells whether the second refines the first.
//!
//! The first run stands for every behaviour that LangRef allows it, and the second shows one that it certainly has.
//! The caller describes the input as a [`Trial`]; a [`Generator`] makes up each value when a run first needs it.

mod input;
mod replay;

use std::rc::Rc;

use llathe_ir::eval::Scalar;
use llathe_ir::{Attachments, AttrKind, Context, DenormalMode, Function, Global, Random, Type, Value};
use llathe_libc::{Captured, Result, Stop, StopKind};

use crate::Limits;
use crate::machine::{AliasAudit, Ending, Forks, Machine, Mode, SharedSlots, Snapshot, Trace};
pub use crate::machine::{Code, Scope};
use crate::memory::{Kind, Object};
use crate::value::Val;
pub use crate::value::{Class, Shape};
use crate::world::World;
pub use crate::world::{Constraints, Generator, Input, Origin, Pointee, Pointees};
pub use replay::Replay;

/// The first run's limits.
const LIMITS: Limits = Limits { steps: 20_000, memory: 16 << 20, depth: 64 };
/// Past these the second run is suspected of never ending. Each iteration of a loop may have become a call.
const PATIENCE: Limits = Limits { steps: 8 * LIMITS.steps, depth: 8192, ..LIMITS };
/// The most runs into which the first is forked. They share one limit on steps.
const MAX_FORKS: usize = 64;

/// Whether the metadata of two accesses says that they touch different memory.
pub type NoAlias = fn(&Context, Attachments, Attachments) -> bool;

/// Two functions of one type, and one input.
pub struct Trial<'a> {
    /// The function before a change.
    pub before: Code<'a>,
    /// The function after it.
    pub after: Code<'a>,
    /// The arguments that are given, by position. The generator makes up the others.
    pub arguments: Vec<Option<Scalar>>,
    /// Globals of the first module that are placed before any value is made up, so that an argument may point to them.
    pub globals: Vec<Global>,
    /// What makes up values.
    pub generator: Rc<dyn Generator>,
    /// The source of its choices, and of those that the runs make.
    pub random: Random,
    /// Whether a load may find `undef` in made-up memory.
    pub has_undef_memory: bool,
    /// Whether the result of a callee that only reads depends on the first byte behind each pointer.
    pub callees_peek: bool,
    /// Whether a callee may fail to return without being `noreturn`.
    pub callees_hang: bool,
    /// Whether to spend more on what LangRef leaves open. The first function then runs once for each way in which its
    /// choices can go, with callees that return and write nothing, and the stack slots of the second may share places.
    pub explores_choices: bool,
    /// The mode of a first function that leaves it to its caller.
    pub denormals: DenormalMode,
    /// Tells the functions whose calls may have been rewritten into others, as `printf` into `puts`. A difference in
    /// those is inconclusive.
    pub is_libcall: Option<fn(&str) -> bool>,
    /// An input on which two accesses overlap against this is inconclusive.
    pub is_no_alias: NoAlias,
}

/// What a trial has shown.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// The second function did only what the first may do.
    Refines,
    /// Nothing, as one of the runs was stopped.
    Inconclusive(Stop),
    /// Only the second run was too long, by far, and it was not proved to be endless.
    TimedOut,
    /// The second function did what the first cannot.
    Differs(Difference),
}

/// A difference, for people.
#[derive(Clone, Debug)]
pub struct Difference {
    /// The arguments, and the memory and results of calls that were made up, one fact in each line.
    pub input: Vec<String>,
    /// What the first function did.
    pub before: String,
    /// What the second did.
    pub after: String,
    /// The input, in the form in which a program is given it.
    pub replay: Replay,
}

/// What one run of the first function has done.
struct Behaviour {
    ending: Result<Ending>,
    memory: Snapshot,
    trace: Trace,
    text: String,
}

impl Trial<'_> {
    /// The outcome, and the steps that it took.
    pub fn run(&self) -> (Outcome, u64) {
        let mut steps = 0;
        let outcome = match self.attempt(false, &mut steps) {
            // Only now is it worth seeing whether the input keeps the promises of the metadata on aliasing.
            Ok(Outcome::Differs(_)) => self.attempt(true, &mut steps),
            outcome => outcome,
        };
        (outcome.unwrap_or_else(Outcome::Inconclusive), steps)
    }

    fn attempt(&self, is_audited: bool, steps: &mut u64) -> Result<Outcome> {
        let mut world = World::new(&self.before.module.cx, self.random.clone());
        self.generator.start();
        world.generator = Some(self.generator.clone());
        (world.denormals, world.has_undef_memory) = (self.denormals, self.has_undef_memory);
        if self.before.function.has_attr(AttrKind::NullPointerIsValid) {
            let fill = world.input(64)?;
            world.add_placed(Object::new(Kind::Input, 64, 64, fill));
        }
        for &global in &self.globals {
            Machine::new(self.before, Mode::All, LIMITS, &mut world, &mut Captured::default())
                .constant(global.into())?;
        }
        let args = self.arguments(&mut world)?;
        let behaviours = self.behaviours(&mut world, &args, is_audited, steps)?;

        // With one seed the second function does the same each time, as far as each comparison lets it get.
        let (seed, mut texts, mut found) = (world.random.bits(), Vec::new(), None);
        for behaviour in behaviours {
            let difference = match self.compare(behaviour, &mut world, &args, seed, steps)? {
                Outcome::Differs(difference) => difference,
                outcome => return Ok(outcome),
            };
            texts.extend((!texts.contains(&difference.before)).then(|| difference.before.clone()));
            found = Some(difference);
        }
        Ok(Outcome::Differs(Difference { before: texts.join(", or "), ..found.expect("the first function has run") }))
    }

    /// Runs of the first function that together stand for all that it may do.
    fn behaviours(&self, world: &mut World, args: &[Val], is_audited: bool, steps: &mut u64) -> Result<Vec<Behaviour>> {
        let (mut behaviours, mut forks, mut limits) = (Vec::new(), self.explores_choices.then(Forks::default), LIMITS);
        while behaviours.len() < MAX_FORKS {
            let (mut trace, console) = (Trace::default(), &mut Captured::default());
            (trace.peeks, trace.callees_hang, trace.is_libcall) =
                (self.callees_peek, self.callees_hang, self.is_libcall);
            let mut first = Machine::new(self.before, Mode::All, limits, world, console);
            (first.trace, first.audit) = (Some(&mut trace), is_audited.then(|| AliasAudit::new(self.is_no_alias)));
            first.forks = forks;
            let ending = first.run(self.before.function, args);
            *steps += first.steps;
            limits.steps = limits.steps.saturating_sub(first.steps);
            let ending = match ending {
                Err(stop) if !matches!(stop.kind, StopKind::Exit(_) | StopKind::Trap) => return Err(stop),
                _ if first.audit.as_ref().is_some_and(|audit| audit.is_violated) || first.has_captured() => {
                    return Err(Stop::undefined("the input breaks what the function promises of its pointers"));
                }
                ending => ending,
            };
            let text = if is_audited { describe(&first, self.before.function, &ending) } else { String::new() };
            let memory = first.snapshot(false);
            forks = first.forks.take().and_then(Forks::following);
            behaviours.push(Behaviour { ending, memory, trace, text });
            if forks.is_none() {
                return Ok(behaviours);
            }
        }
        Err(Stop::uncertain())
    }

    /// Runs the second function against one run of the first.
    fn compare(
        &self,
        first: Behaviour,
        world: &mut World,
        args: &[Val],
        seed: u64,
        steps: &mut u64,
    ) -> Result<Outcome> {
        let Behaviour { ending: before, memory, mut trace, text: before_text } = first;
        let console = &mut Captured::default();
        let mut second = Machine::new(self.after, Mode::One, PATIENCE, world, console);
        (second.trace, second.random) = (Some(&mut trace), Random::new(seed));
        second.shared_slots = self.explores_choices.then(SharedSlots::default);
        let after = second.run_suspect(self.after.function, args, PATIENCE).transpose();
        *steps += second.steps;
        let Some(after) = after else { return Ok(Outcome::TimedOut) };
        let missed = second.trace.as_ref().and_then(|trace| trace.missed_call());
        let verdict = match (&before, &after, missed) {
            (_, Err(stop), _) if !matches!(stop.kind, StopKind::Exit(_) | StopKind::Trap) => Err(stop.clone()),
            (_, _, Some(missed)) => Err(missed),
            (Ok(before), Ok(after), _) => second.compare_endings(&memory, before, after),
            (Err(before), Err(after), _) if before.kind == after.kind => Ok(()),
            _ => Err(Stop::new(StopKind::Differs, "it ends in another way")),
        };
        let stop = match verdict {
            _ if second.shared_slots.as_ref().is_some_and(|it| it.is_ambiguous.get()) => return Err(Stop::uncertain()),
            Ok(()) if second.world.is_vague => {
                return Err(Stop::new(
                    StopKind::Uncertain,
                    "an inexact result could not be bounded, and so not compared",
                ));
            }
            Ok(()) => return Ok(Outcome::Refines),
            Err(stop) if matches!(stop.kind, StopKind::Differs | StopKind::Undefined) => stop,
            Err(stop) if stop.kind == StopKind::Limit && second.steps > PATIENCE.steps => return Ok(Outcome::TimedOut),
            Err(stop) => return Err(stop),
        };
        let mut after_text = describe(&second, self.after.function, &after);
        if after.as_ref().err() != Some(&stop) {
            after_text = format!("{after_text}; {stop}");
        }
        let input = input::describe(&second, self.before.function, args);
        let calls: Vec<&str> = trace.calls().collect();
        let replay = Replay::new([self.before, self.after], world, args, &calls);
        let before =
            if calls.is_empty() { before_text } else { format!("calls {}, then {before_text}", calls.join(", ")) };
        Ok(Outcome::Differs(Difference { input, before, after: after_text, replay }))
    }

    fn arguments(&self, world: &mut World) -> Result<Vec<Val>> {
        let f = self.before.function;
        let argument = |(param, index): (Value, u32)| match self.arguments.get(index as usize) {
            Some(Some(given)) => Ok(given.clone().into()),
            _ => {
                let constraints = Constraints::from_attrs(f.cx, &[f.param_attrs(index)], Origin::Argument);
                world.value(f.cx, f.type_of(param), &constraints)
            }
        };
        f.params().zip(0..).map(argument).collect()
    }
}

fn describe(machine: &Machine<'_>, f: Function<'_>, ending: &Result<Ending>) -> String {
    match ending {
        Ok(Ending::Returned(_)) if f.cx.signature(f.global().value_type).result == Type::VOID => "returns".into(),
        Ok(Ending::Returned(value)) => format!("returns {}", machine.show(value)),
        Ok(Ending::Unwound(_)) => "unwinds".into(),
        Err(stop) if stop.kind == StopKind::Undefined => match machine.stack(1).0.first() {
            Some(frame) => format!("{stop}, at `{}`", frame.instruction),
            None => stop.to_string(),
        },
        Err(stop) => stop.to_string(),
    }
}
