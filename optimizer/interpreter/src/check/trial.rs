//! Runs two versions of a function on one input.

use std::rc::Rc;

use llathe_ir::eval::{Float, Scalar};
use llathe_ir::{ApInt, AttrKind, Function, Type, Value, text};

use crate::Limits;
use crate::library::Captured;
use crate::machine::{Code, Denormals, Ending, Machine, Mode, Trace};
use crate::memory::{Fill, Kind, Object, Sight};
use crate::stop::{Result, Stop, StopKind};
use crate::value::{Class, Val, Word};
use crate::world::{Wish, World};

/// The first run's limits.
const LIMITS: Limits = Limits { steps: 20_000, memory: 16 << 20, depth: 64 };
/// Past these the second run is suspected of never ending. Each turn of a loop may have become a call.
const PATIENCE: Limits = Limits { steps: 8 * LIMITS.steps, depth: 8192, ..LIMITS };
/// How many of the values read from made-up memory a counterexample lists.
const SHOWN_READS: usize = 24;

/// One input.
#[derive(Clone, Copy)]
pub(super) struct Trial<'a> {
    pub before: Code<'a>,
    pub after: Code<'a>,
    pub constants: &'a Rc<[ApInt]>,
    pub seed: u64,
    /// Whether the change is someone else's, who may know more of the C library than llathe's passes do.
    pub is_foreign: bool,
    pub pattern: Pattern,
}

/// How the numbers among the arguments are chosen. The digits of a pattern's number stand for the parameters.
#[derive(Clone, Copy)]
pub(super) enum Pattern {
    Random,
    /// Each is one of three: 0, 1 and -1, or for a float 0, -0 and infinity.
    Corners(u64),
    /// Each integer takes every value, and poison.
    Exhaustive(u64),
}

pub(super) enum Outcome {
    Agrees,
    /// The input shows nothing, as one of the runs was stopped.
    Void(Stop),
    /// Only the second run was too long, by far, and it was not proved to be endless.
    Outlasts,
    Differs(Difference),
}

pub(super) struct Difference {
    pub input: Vec<String>,
    pub before: String,
    pub after: String,
}

impl Trial<'_> {
    /// The outcome, and the steps that it took.
    pub fn run(self) -> (Outcome, u64) {
        let mut steps = 0;
        let outcome = match self.attempt(false, &mut steps) {
            // Only now is it worth seeing whether the input keeps the promises of the metadata on aliasing.
            Ok(Outcome::Differs(_)) => self.attempt(true, &mut steps),
            outcome => outcome,
        };
        (outcome.unwrap_or_else(Outcome::Void), steps)
    }

    fn attempt(self, is_audited: bool, steps: &mut u64) -> Result<Outcome> {
        let (mut world, mut trace) = (World::new(&self.before.module.cx, self.seed), Trace::default());
        (world.friendly, world.constants) = (!world.random.one_in(2), self.constants.clone());
        (trace.peeks, trace.forgives_library) = (world.random.one_in(4), self.is_foreign);
        world.denormals = [Denormals::Ieee, Denormals::PreserveSign, Denormals::PositiveZero][(self.seed % 3) as usize];
        world.has_undef_memory = self.seed.is_multiple_of(4);
        if self.before.function.has_attr(AttrKind::NullPointerIsValid) {
            let fill = world.input(64)?;
            world.add_placed(Object::new(Kind::Input, 64, 64, fill));
        }
        let args = self.arguments(&mut world)?;
        let console = &mut Captured::default();

        let mut first = Machine::new(self.before, Mode::All, LIMITS, &mut world, console);
        (first.trace, first.audit) = (Some(&mut trace), is_audited.then(Default::default));
        let before = first.run(self.before.function, &args);
        *steps += first.steps;
        let before = match before {
            Err(stop) if !matches!(stop.kind, StopKind::Exit(_) | StopKind::Trap) => return Err(stop),
            _ if first.audit.as_ref().is_some_and(|audit| audit.is_violated) || first.has_captured() => {
                return Err(Stop::undefined("the input breaks what the function promises of its pointers"));
            }
            ending => ending,
        };
        let before_text = if is_audited { describe(&first, self.before.function, &before) } else { String::new() };
        let memory = first.snapshot(false);

        let mut second = Machine::new(self.after, Mode::One, PATIENCE, &mut world, console);
        second.trace = Some(&mut trace);
        let after = second.run_suspect(self.after.function, &args, PATIENCE).transpose();
        *steps += second.steps;
        let Some(after) = after else { return Ok(Outcome::Outlasts) };
        let missed = second.trace.as_ref().and_then(|trace| trace.missed_call());
        let verdict = match (&before, &after, missed) {
            (_, Err(stop), _) if !matches!(stop.kind, StopKind::Exit(_) | StopKind::Trap) => Err(stop.clone()),
            (_, _, Some(missed)) => Err(missed),
            (Ok(before), Ok(after), _) => second.compare_endings(&memory, before, after),
            (Err(before), Err(after), _) if before.kind == after.kind => Ok(()),
            _ => Err(Stop::new(StopKind::Differs, "it ends in another way")),
        };
        let stop = match verdict {
            Ok(()) if second.world.is_vague => {
                return Err(Stop::new(
                    StopKind::Uncertain,
                    "an inexact result could not be bounded, and so not compared",
                ));
            }
            Ok(()) => return Ok(Outcome::Agrees),
            Err(stop) if matches!(stop.kind, StopKind::Differs | StopKind::Undefined) => stop,
            Err(stop) if stop.kind == StopKind::Limit && second.steps > PATIENCE.steps => return Ok(Outcome::Outlasts),
            Err(stop) => return Err(stop),
        };
        let mut after_text = describe(&second, self.after.function, &after);
        if after.as_ref().err() != Some(&stop) {
            after_text = format!("{after_text}; {stop}");
        }
        let input = self.describe_input(&second, &args);
        let calls: Vec<&str> = trace.calls().collect();
        let before =
            if calls.is_empty() { before_text } else { format!("calls {}, then {before_text}", calls.join(", ")) };
        Ok(Outcome::Differs(Difference { input, before, after: after_text }))
    }

    fn arguments(self, world: &mut World) -> Result<Vec<Val>> {
        let (f, mut pattern) = (self.before.function, self.pattern);
        let digit = |number: &mut u64, radix: u64| std::mem::replace(number, *number / radix) % radix;
        let argument = |(param, index): (Value, u32)| {
            let (ty, wish) = (f.type_of(param), Wish::from_attrs(f.cx, &[f.param_attrs(index)], Sight::Caller));
            match (&mut pattern, ty.int_width(), ty.float_kind()) {
                (Pattern::Exhaustive(number), Some(width), _) => {
                    let value = digit(number, (1 << width) + 1);
                    Ok(if value >> width == 0 { Word::int(width, value).into() } else { Val::Poison })
                }
                (Pattern::Corners(number), Some(width @ ..=128), _) => {
                    Ok(Word::new(Class::Int, ApInt::from_i64(width, [0, 1, -1][digit(number, 3) as usize])).into())
                }
                (Pattern::Corners(number), _, Some(kind)) => {
                    Ok(Scalar::Float(Float::from_f64(kind, [0.0, -0.0, f64::INFINITY][digit(number, 3) as usize])?)
                        .into())
                }
                _ => world.value(f.cx, ty, &wish),
            }
        };
        f.params().zip(0..).map(argument).collect()
    }

    fn describe_input(self, machine: &Machine<'_>, args: &[Val]) -> Vec<String> {
        let (f, world) = (self.before.function, &*machine.world);
        let mut lines: Vec<String> = f
            .params()
            .zip(args)
            .map(|(param, value)| format!("{} = {}", text::value_to_string(f, param), machine.show(value)))
            .collect();
        let objects = || world.objects().filter(|(_, object)| matches!(object.kind, Kind::Input | Kind::Variable));
        for (id, object) in objects().filter(|(_, object)| object.kind == Kind::Input).take(SHOWN_READS) {
            let access = if object.writable { "" } else { ", and is constant" };
            lines.push(format!(
                "{} has {} bytes, is aligned to {}{access}",
                object.describe(id),
                object.size,
                object.align
            ));
        }
        for (first, value) in world.chosen.iter().take(SHOWN_READS) {
            let place = objects().find_map(|(id, object)| match object.fill {
                Fill::Input(start) if (0..object.size).contains(&u64::from(first.wrapping_sub(start))) => {
                    Some(format!("{}+{}", object.describe(id), first - start))
                }
                _ => None,
            });
            let is_pointer = value.as_word().is_some_and(|word| word.class == Class::Pointer);
            let kind = value
                .as_word()
                .filter(|_| !is_pointer)
                .map_or("a pointer".into(), |word| format!("{} bits", word.bits.width()));
            let place = place.unwrap_or_else(|| "memory that a callee wrote".into());
            lines.push(format!("{place} holds {} ({kind})", machine.show(value)));
        }
        lines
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
