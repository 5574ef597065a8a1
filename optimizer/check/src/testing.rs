//! Runs two versions of a function on many inputs.

use std::rc::Rc;

use llathe_interpreter::refinement::{Code, Difference, Generator, Outcome, Trial};
use llathe_ir::{ApInt, DenormalMode, Random};
use llathe_libc::{Routine, Stop, StopKind};
use llathe_passes::LibraryInfo;
use llathe_passes::analysis::metadata_separates;

use crate::Options;
use crate::inputs::{Inputs, Pattern, constants};

/// The instructions that may be spent for each input that is asked for.
const STEPS_PER_INPUT: u64 = 1500;
/// Integer parameters with this many bits in all are tried with every value.
const EXHAUSTIVE_BITS: u32 = 10;
/// The instructions that may be spent on running inputs again that were dropped for an open choice.
const EXPLORING_STEPS: u64 = 200_000;

pub(crate) enum Finding {
    Agrees,
    Differs(Difference),
    /// The new version ran far longer than the old one.
    Endless,
    /// No input could be compared, for this reason.
    Untested(String),
}

pub(crate) struct Tester<'a> {
    pub codes: [Code<'a>; 2],
    constants: Rc<[ApInt]>,
    /// Whether the change is someone else's, who may know more of the C library than llathe's passes do.
    is_foreign: bool,
}

impl<'a> Tester<'a> {
    pub fn new(codes: [Code<'a>; 2], is_foreign: bool) -> Self {
        Self { codes, constants: codes.iter().flat_map(|code| constants(code.function)).collect(), is_foreign }
    }

    pub fn inputs(&self, friendly: bool) -> Inputs {
        let is_cramped = self.codes[0].module.cx.data_layout().pointer_bits(0) < 32;
        Inputs { friendly, constants: self.constants.clone(), is_cramped }
    }

    /// A trial whose callees all return, and whose memory has no `undef`.
    pub fn trial(&self, generator: Rc<dyn Generator>, random: Random) -> Trial<'a> {
        Trial {
            before: self.codes[0],
            after: self.codes[1],
            arguments: Vec::new(),
            globals: Vec::new(),
            generator,
            random,
            has_undef_memory: false,
            callees_peek: false,
            callees_hang: false,
            explores_choices: false,
            denormals: DenormalMode::Ieee,
            is_libcall: self.is_foreign.then_some(is_libcall),
            is_no_alias: metadata_separates,
        }
    }

    /// On how many inputs the versions were compared, and what came of it.
    pub fn run(&self, options: &Options) -> (usize, Finding) {
        let f = self.codes[0].function;
        let widths = || f.params().filter_map(|param| f.type_of(param).int_width());
        let is_few = (1..=EXHAUSTIVE_BITS).contains(&widths().fold(0, u32::saturating_add));
        let exhaustive =
            if is_few { widths().map(|width| (1u64 << width) + 1).product::<u64>().min(1 << 12) } else { 0 };
        let mut seeds = Random::new(options.seed);
        let (mut budget, mut agreed, mut reason) = (u64::from(options.inputs) * STEPS_PER_INPUT, 0, None::<Stop>);
        // A pipeline makes too many changes for that. There it is left to the inputs that the solver finds.
        let (mut timed_out, mut exploring_budget) = (false, if self.is_foreign { EXPLORING_STEPS } else { 0 });
        for index in 0..u64::from(options.inputs) + exhaustive {
            // The random inputs come first, as a budget that runs out among the others would leave the high bits untried.
            let pattern = match index.checked_sub(options.inputs.into()) {
                Some(number) => Pattern::Exhaustive(number),
                None if index % 6 == 0 => Pattern::Corners(index / 6),
                None => Pattern::Random,
            };
            let seed = seeds.bits();
            let mut random = Random::new(seed);
            let (friendly, callees_peek) = (!random.one_in(2), random.one_in(4));
            let trial = Trial {
                arguments: pattern.arguments(f),
                // Few inputs that have it get past many loads.
                has_undef_memory: seed.is_multiple_of(4),
                callees_peek,
                callees_hang: !friendly,
                denormals: [DenormalMode::Ieee, DenormalMode::PreserveSign, DenormalMode::PositiveZero]
                    [(seed % 3) as usize],
                ..self.trial(Rc::new(self.inputs(friendly)), random)
            };
            let (outcome, steps) = trial.run();
            if exploring_budget > 0 && matches!(&outcome, Outcome::Inconclusive(it) if it.kind == StopKind::Uncertain) {
                let (outcome, steps) = Trial { explores_choices: true, ..trial }.run();
                exploring_budget = exploring_budget.saturating_sub(steps);
                if let Outcome::Differs(difference) = outcome {
                    return (agreed + 1, Finding::Differs(difference));
                }
            }
            match outcome {
                Outcome::Refines => agreed += 1,
                Outcome::Inconclusive(stop) if stop.kind == StopKind::Unsupported => reason = Some(stop),
                Outcome::Inconclusive(stop) if reason.as_ref().is_none_or(|it| it.kind == StopKind::Undefined) => {
                    reason = Some(stop)
                }
                Outcome::Inconclusive(_) => {}
                Outcome::TimedOut => timed_out = true,
                Outcome::Differs(difference) => return (agreed + 1, Finding::Differs(difference)),
            }
            let Some(rest) = budget.checked_sub(steps) else { break };
            budget = rest;
        }
        let reason = match reason {
            _ if timed_out => return (0, Finding::Endless),
            _ if agreed > 0 => return (agreed, Finding::Agrees),
            Some(Stop { kind: StopKind::Undefined, .. }) => {
                "every input that was tried has undefined behaviour".to_owned()
            }
            Some(stop) => stop.to_string(),
            None => "no input was tried".to_owned(),
        };
        (0, Finding::Untested(reason))
    }
}

fn is_libcall(name: &str) -> bool {
    Routine::named(name).is_some() || LibraryInfo::for_triple("x86_64-linux").knows(name)
}
