//! Tests that a change kept a function's meaning.
//!
//! Both versions run on the same made-up arguments and memory. The later one has to refine the earlier: where that
//! was undefined, poison or `undef` it may do more, and otherwise it gives the same result, leaves the same memory and
//! makes the same calls in the same order. An input on which that cannot be decided is dropped, so a counterexample
//! is a real one, while finding none proves nothing.

#![deny(missing_docs)]

mod changes;
mod inputs;
mod pipeline;
mod report;

use std::rc::Rc;

use llathe_interpreter::refinement::{Code, Outcome, Scope, Trial};
use llathe_ir::{ApInt, DenormalMode, Module, Random, text};
use llathe_libc::{Routine, Stop, StopKind};
use llathe_passes::LibraryInfo;
use llathe_passes::analysis::metadata_separates;

use inputs::{Inputs, Pattern, constants};
pub use pipeline::Checker;
pub use report::{Change, Counterexample, Report, Tally, Verdict};

/// The instructions that may be spent for each input that is asked for.
const STEPS_PER_INPUT: u64 = 1500;
/// Integer parameters with this many bits in all are tried with every value.
const EXHAUSTIVE_BITS: u32 = 10;

/// How hard to look.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How many inputs to try on each changed function. One that runs long gets fewer.
    pub inputs: u32,
    /// Other seeds give other inputs.
    pub seed: u64,
    /// The steps that the prover may take for each changed function. With 0 it is not asked.
    pub proof_steps: u64,
    /// How many iterations of a loop a proof covers.
    pub iterations: u32,
    /// Whether a pipeline goes on after a counterexample.
    pub keep_going: bool,
}

impl Options {
    /// For a few functions, where the default suits the thousands of changes that a pipeline makes.
    pub const THOROUGH: Self =
        Self { inputs: 2000, seed: 0, proof_steps: 200_000_000, iterations: 8, keep_going: false };
}

impl Default for Options {
    fn default() -> Self {
        Self { inputs: 48, proof_steps: 2_000_000, iterations: 2, ..Self::THOROUGH }
    }
}

/// Why two functions cannot be compared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Incomparable(String);

impl std::fmt::Display for Incomparable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Incomparable {}

/// Tests that the function named `after` refines the one named `before`, in a valid module.
///
/// # Errors
///
/// If the module does not define both, or their types differ.
pub fn functions(module: &Module, before: &str, after: &str, options: &Options) -> Result<Report, Incomparable> {
    let code = |name: &str| {
        let function = module.cx.find_global(name).and_then(|id| module.function(id));
        let function = function.ok_or_else(|| Incomparable(format!("the module defines no function @{name}")))?;
        Ok(Code { module, function, scope: Scope::Callees })
    };
    let codes = [code(before)?, code(after)?];
    if codes[0].function.global().value_type != codes[1].function.global().value_type {
        return Err(Incomparable(format!("@{before} and @{after} have different types")));
    }
    let mut report = Report::default();
    compare(codes, None, options, &mut report);
    Ok(report)
}

/// Tests that each function that a valid module exports is refined by its namesake in another.
///
/// # Errors
///
/// If the modules have different data layouts.
pub fn modules(before: &Module, after: &Module, options: &Options) -> Result<Report, Incomparable> {
    if before.cx.data_layout().text() != after.cx.data_layout().text() {
        return Err(Incomparable("the modules have different data layouts".into()));
    }
    let mut report = Report::default();
    changes::compare_modules([before, after], None, options, &mut report);
    Ok(report)
}

/// How the reason starts for which a function was skipped when it ran far longer than before.
const ENDLESS: &str = "the new version may never end, where the old one does";

/// The position and name of the step that made a change.
type Cause<'a> = Option<(usize, &'a str)>;

fn compare([before, after]: [Code<'_>; 2], cause: Cause<'_>, options: &Options, report: &mut Report) {
    let (f, step) = (before.function, cause.map(|cause| cause.0));
    let constants: Rc<[ApInt]> = constants(f).chain(constants(after.function)).collect();
    let widths = || f.params().filter_map(|param| f.type_of(param).int_width());
    let is_few = (1..=EXHAUSTIVE_BITS).contains(&widths().fold(0, u32::saturating_add));
    let exhaustive = if is_few { widths().map(|width| (1u64 << width) + 1).product::<u64>().min(1 << 12) } else { 0 };
    let mut seeds = Random::new(options.seed);
    let (mut budget, mut agreed, mut reason) = (u64::from(options.inputs) * STEPS_PER_INPUT, 0, None::<Stop>);
    let mut timed_out = false;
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
        let is_cramped = f.cx.data_layout().pointer_bits(0) < 32;
        let trial = Trial {
            before,
            after,
            arguments: pattern.arguments(f),
            generator: Rc::new(Inputs { friendly, constants: constants.clone(), is_cramped }),
            random,
            // Few inputs that have it get past many loads.
            has_undef_memory: seed.is_multiple_of(4),
            callees_peek,
            callees_hang: !friendly,
            denormals: [DenormalMode::Ieee, DenormalMode::PreserveSign, DenormalMode::PositiveZero]
                [(seed % 3) as usize],
            // Someone else's change may know more of the C library than llathe's passes do.
            is_libcall: cause.is_none().then_some(is_libcall),
            is_no_alias: metadata_separates,
        };
        let (outcome, steps) = trial.run();
        match outcome {
            Outcome::Refines => agreed += 1,
            Outcome::Inconclusive(stop) if stop.kind == StopKind::Unsupported => reason = Some(stop),
            Outcome::Inconclusive(stop) if reason.as_ref().is_none_or(|it| it.kind == StopKind::Undefined) => {
                reason = Some(stop)
            }
            Outcome::Inconclusive(_) => {}
            Outcome::TimedOut => timed_out = true,
            Outcome::Differs(difference) => {
                let [old, new] = [f, after.function].map(text::function_to_string);
                report.add(Change::new(&[f, after.function], cause, agreed + 1, Verdict::Wrong));
                return report.counterexamples.push(Counterexample {
                    pass: cause.map(|cause| cause.1.to_owned()),
                    step,
                    function: f.cx.global_name(f.id).into_owned(),
                    input: difference.input,
                    before: difference.before,
                    after: difference.after,
                    diff: llathe_passes::unified_diff(&old, &new),
                });
            }
        }
        let Some(rest) = budget.checked_sub(steps) else { break };
        budget = rest;
    }
    if timed_out {
        let after = cause.map(|cause| format!(" after `{}`", cause.1)).unwrap_or_default();
        return report.skip(Some(f), cause, &format!("{ENDLESS}: @{}{after}", f.cx.global_name(f.id)));
    }
    let reason = match reason {
        Some(Stop { kind: StopKind::Undefined, .. }) => "every input that was tried has undefined behaviour".to_owned(),
        Some(stop) => stop.to_string(),
        None => "no input was tried".to_owned(),
    };
    let verdict =
        if agreed > 0 { Verdict::Tested { reason: "no proof was tried".into() } } else { Verdict::Skipped { reason } };
    report.add(Change::new(&[f, after.function], cause, agreed, verdict));
}

fn is_libcall(name: &str) -> bool {
    Routine::named(name).is_some() || LibraryInfo::for_triple("x86_64-linux").knows(name)
}
