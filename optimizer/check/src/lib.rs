//! Checks that a change kept a function's meaning.
//!
//! The later version has to refine the earlier: where that was undefined, poison or `undef` it may do more, and
//! otherwise it gives the same result, leaves the same memory and makes the same calls in the same order. Both first
//! run on made-up inputs, which is cheap. Then [`llathe_prover`] tries all inputs at once. An input that it suspects
//! is run too, so every counterexample is a real one.

#![deny(missing_docs)]

mod changes;
mod inputs;
mod pipeline;
mod replay;
mod report;
mod script;
mod testing;
mod union;

use llathe_interpreter::refinement::{Code, Scope};
use llathe_ir::{Function, Module};
use llathe_prover::{Claim, Limits, Proof};

pub use llathe_interpreter::refinement::Replay;
pub use pipeline::Checker;
pub use report::{Change, Counterexample, Report, Tally, Verdict};
use testing::{Finding, Tester};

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
        Self { inputs: 48, proof_steps: 300_000, iterations: 2, ..Self::THOROUGH }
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

/// Checks that the function named `after` refines the one named `before`, in a valid module.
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
    let functions @ [before, after] = codes.map(|code| code.function);
    let before_attrs = module.cx.global_attrs(before.id);
    let claim = Claim { module, before, before_attrs, after, is_edited: false, follows_calls: [true; 2] };
    report.add(Pair { codes: Ok(codes), functions, claim: Ok(claim), cause: None }.check(options));
    Ok(report)
}

/// Checks that each function that a valid module exports is refined by its namesake in another.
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

fn name_of(f: Function<'_>) -> String {
    f.cx.global_label(f.id).into_owned()
}

/// Two versions of a function, and what a proof would claim of them or else why none is tried.
#[derive(Clone, Copy)]
struct Pair<'a> {
    /// How to run them, or why they cannot be run alone.
    codes: Result<[Code<'a>; 2], &'a str>,
    functions: [Function<'a>; 2],
    claim: Result<Claim<'a>, &'a str>,
    cause: Cause<'a>,
}

impl Pair<'_> {
    /// Tests the pair, and then tries to prove it.
    fn check(self, options: &Options) -> (Change, Option<Counterexample>) {
        let tester = self.codes.map(|codes| Tester::new(codes, self.cause.is_none()));
        let (inputs, found) = match &tester {
            Ok(tester) => tester.run(options),
            Err(reason) => (0, Finding::Untested((*reason).to_owned())),
        };
        let conclude = |verdict| Change::new(&self.functions, self.cause, inputs, verdict);
        let refute =
            |difference| (conclude(Verdict::Wrong), Some(Counterexample::new(self.functions, self.cause, difference)));
        let limits = Limits { steps: options.proof_steps, iterations: options.iterations };
        let proof = match (&found, self.claim) {
            (Finding::Differs(difference), _) => return refute(difference.clone()),
            _ if limits.steps == 0 => Proof::Failed { reason: "no proof was asked for".into(), witnesses: Vec::new() },
            (_, Ok(claim)) => llathe_prover::prove(&claim, limits),
            (_, Err(reason)) => Proof::Failed { reason: reason.into(), witnesses: Vec::new() },
        };
        let verdict = match (proof, found) {
            (Proof::Complete, _) => Verdict::Proved,
            (Proof::Failed { witnesses, .. }, _)
                if let Some(difference) = witnesses
                    .iter()
                    .find_map(|it| replay::confirm(tester.as_ref().ok()?, &self.claim.ok()?.module.cx, it)) =>
            {
                return refute(difference);
            }
            (_, Finding::Endless) => {
                let after = self.cause.map(|cause| format!(" after `{}`", cause.1)).unwrap_or_default();
                Verdict::Skipped { reason: format!("{ENDLESS}: @{}{after}", name_of(self.functions[0])) }
            }
            (Proof::Bounded, _) => Verdict::Bounded { iterations: options.iterations },
            (_, Finding::Untested(reason)) => Verdict::Skipped { reason },
            (Proof::Failed { reason, .. }, _) => Verdict::Tested { reason },
        };
        (conclude(verdict), None)
    }
}
