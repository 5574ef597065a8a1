//! What a check has found.

use std::collections::BTreeMap;
use std::fmt;

use llathe_interpreter::refinement::{Difference, Replay};
use llathe_ir::graph::Cfg;
use llathe_ir::{Function, text};
use serde::{Deserialize, Serialize};

use crate::{Cause, name_of};

/// An input on which a function does, after a change, what it could not do before.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// The pass that made the change, if a pipeline was checked.
    pub pass: Option<String>,
    /// That pass's position in the pipeline, from 0.
    pub step: Option<usize>,
    /// The function's name.
    pub function: String,
    /// The arguments, and the memory that was made up, one fact in each line.
    pub input: Vec<String>,
    /// What the function did before the change.
    pub before: String,
    /// What it does after it.
    pub after: String,
    /// The change, as a unified diff.
    pub diff: String,
    /// The input as the options of `run`.
    pub replay: Replay,
}

/// How much is known of one change to one function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "verdict", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// The new version refines the old one on every input.
    Proved,
    /// It does so on every input that repeats no loop of the old version more often than this.
    Bounded {
        /// The bound.
        iterations: u32,
    },
    /// It did so on the inputs that were tried.
    Tested {
        /// Why there is no proof.
        reason: String,
    },
    /// Nothing is known.
    Skipped {
        /// Why it was not run.
        reason: String,
    },
    /// There is a counterexample.
    Wrong,
}

/// One change to one function.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change {
    /// The pass that made it, if a pipeline was checked.
    pub pass: Option<String>,
    /// That pass's position in the pipeline, from 0.
    pub step: Option<usize>,
    /// The function's name, or an unnamed one's number in the input. It is empty if a pass on the whole module was skipped.
    pub function: String,
    /// Whether either version has a loop.
    pub loops: bool,
    /// On how many inputs the two versions were compared.
    pub inputs: usize,
    /// What is known of it.
    #[serde(flatten)]
    pub verdict: Verdict,
}

/// How many changed functions got each verdict.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// The functions whose two versions were compared, by running them or by a proof.
    pub checked: usize,
    /// Those of them that were proved.
    pub proved: usize,
    /// Those of them that were proved up to a number of iterations only.
    pub bounded: usize,
    /// The functions that were not compared, by the reason.
    pub skipped: BTreeMap<String, usize>,
    /// The inputs on which two versions were compared.
    pub inputs: usize,
}

impl Tally {
    /// All changed functions.
    pub fn changed(&self) -> usize {
        self.checked + self.skipped.values().sum::<usize>()
    }

    /// The share of the changed functions that were compared, in percent. It is 100 if none changed.
    pub fn percent_checked(&self) -> f64 {
        percent(self.checked, self.changed())
    }

    /// The share of the changed functions that were proved without a bound, in percent. It is 100 if none changed.
    pub fn percent_proved(&self) -> f64 {
        percent(self.proved, self.changed())
    }

    fn count(&mut self, change: &Change) {
        self.inputs += change.inputs;
        self.proved += usize::from(change.verdict == Verdict::Proved);
        self.bounded += usize::from(matches!(change.verdict, Verdict::Bounded { .. }));
        match &change.verdict {
            Verdict::Skipped { reason } => *self.skipped.entry(reason.clone()).or_default() += 1,
            _ => self.checked += 1,
        }
    }
}

fn percent(part: usize, whole: usize) -> f64 {
    if whole == 0 { 100.0 } else { 100.0 * part as f64 / whole as f64 }
}

/// The result of a check. A function counts once for each step that changed it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The counts of all steps together.
    #[serde(flatten)]
    pub total: Tally,
    /// The counts of each step that changed something, by its position.
    pub steps: BTreeMap<usize, Tally>,
    /// The verdict on each change, in the order in which they were made.
    pub changes: Vec<Change>,
    /// What went wrong. It is empty if no difference was found.
    pub counterexamples: Vec<Counterexample>,
}

impl Report {
    /// Whether a new version ran far longer than the old one, and neither ended nor was proved not to.
    pub fn may_hang(&self) -> bool {
        self.total.skipped.keys().any(|reason| reason.starts_with(crate::ENDLESS))
    }

    pub(crate) fn add(&mut self, (change, counterexample): (Change, Option<Counterexample>)) {
        self.counterexamples.extend(counterexample);
        self.total.count(&change);
        if let Some(step) = change.step {
            self.steps.entry(step).or_default().count(&change);
        }
        self.changes.push(change);
    }

    /// Counts a function that is not compared, or else a whole step.
    pub(crate) fn skip(&mut self, f: Option<Function<'_>>, cause: Cause<'_>, reason: &str) {
        self.add((Change::new(f.as_slice(), cause, 0, Verdict::Skipped { reason: reason.to_owned() }), None));
    }
}

impl Counterexample {
    pub(crate) fn new(versions: [Function<'_>; 2], cause: Cause<'_>, difference: Difference) -> Self {
        let (step, pass) = cause.map(|(step, pass)| (step, pass.to_owned())).unzip();
        let (Difference { input, before, after, replay }, [old, new]) =
            (difference, versions.map(text::function_to_string));
        Self {
            pass,
            step,
            function: name_of(versions[0]),
            input,
            before,
            after,
            diff: llathe_passes::unified_diff(&old, &new),
            replay,
        }
    }
}

impl Change {
    pub(crate) fn new(versions: &[Function<'_>], cause: Cause<'_>, inputs: usize, verdict: Verdict) -> Self {
        Self {
            pass: cause.map(|cause| cause.1.to_owned()),
            step: cause.map(|cause| cause.0),
            function: versions.first().copied().map(name_of).unwrap_or_default(),
            loops: versions.iter().any(|f| Cfg::new(f).has_cycle()),
            inputs,
            verdict,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Proved => "proved",
            Self::Bounded { iterations: 1 } => "proved up to 1 iteration",
            Self::Bounded { iterations } => return write!(f, "proved up to {iterations} iterations"),
            Self::Tested { .. } => "tested",
            Self::Skipped { .. } => "skipped",
            Self::Wrong => "wrong",
        })
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.pass.as_ref().zip(self.step) {
            Some((pass, step)) => writeln!(f, "`{pass}` (step {step}) changed the meaning of @{}", self.function)?,
            None => writeln!(f, "the meaning of @{} has changed", self.function)?,
        }
        writeln!(f, "\nInput:{}", if self.input.is_empty() { " none" } else { "" })?;
        self.input.iter().try_for_each(|line| writeln!(f, "  {line}"))?;
        write!(f, "\nBefore: {}\nAfter:  {}\n\n{}", self.before, self.after, self.diff)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.counterexamples.iter().try_for_each(|example| writeln!(f, "{example}"))?;
        let Tally { checked, proved, bounded, skipped, inputs } = &self.total;
        let changed = self.total.changed();
        if self.may_hang() {
            writeln!(f, "A function that used to end ran past the limit on steps. See which below.")?;
        } else if *checked == 0 && changed > 0 {
            writeln!(f, "Nothing was tested.")?;
        } else if changed > 0 && *proved == changed {
            writeln!(f, "No difference was found, and there is a proof that there is none.")?;
        } else if self.counterexamples.is_empty() {
            writeln!(f, "No difference was found.")?;
        }
        let ran = self.changes.iter().filter(|change| change.inputs > 0).count();
        writeln!(f, "Ran {ran} of {changed} changed functions, on {inputs} inputs.")?;
        if *proved > 0 {
            let loop_free = || self.changes.iter().filter(|change| !change.loops);
            let (all, proved_there) =
                (loop_free().count(), loop_free().filter(|it| it.verdict == Verdict::Proved).count());
            let share = percent(proved_there, all);
            match all == changed || all == 0 {
                true => writeln!(f, "Proved {proved}.")?,
                false => {
                    writeln!(f, "Proved {proved}, with {proved_there} of the {all} that have no loop ({share:.1}%).")?
                }
            }
        }
        let mut unproved = BTreeMap::<&str, usize>::new();
        for change in &self.changes {
            if let Verdict::Tested { reason } = &change.verdict {
                *unproved.entry(reason).or_default() += 1;
            }
        }
        let bound = self.changes.iter().map(|change| &change.verdict).find(|it| matches!(it, Verdict::Bounded { .. }));
        bound.into_iter().try_for_each(|verdict| writeln!(f, "With loops, {bounded} {verdict}."))?;
        unproved.iter().try_for_each(|(reason, count)| writeln!(f, "Only tested {count}: {reason}"))?;
        skipped.iter().try_for_each(|(reason, count)| writeln!(f, "Skipped {count}: {reason}"))
    }
}
