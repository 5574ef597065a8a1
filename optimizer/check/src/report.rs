//! What a check has found.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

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
}

/// How many changed functions were run, and how many were not.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// The functions that both versions of ran to their end on at least one input.
    pub checked: usize,
    /// The others, by the reason.
    pub skipped: BTreeMap<String, usize>,
    /// The inputs on which two versions were compared.
    pub inputs: usize,
}

impl Tally {
    /// All changed functions.
    pub fn changed(&self) -> usize {
        self.checked + self.skipped.values().sum::<usize>()
    }

    /// The share of the changed functions that were run, in percent. It is 100 if none changed.
    pub fn percent_checked(&self) -> f64 {
        if self.changed() == 0 { 100.0 } else { 100.0 * self.checked as f64 / self.changed() as f64 }
    }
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
    /// What went wrong. It is empty if no difference was found.
    pub counterexamples: Vec<Counterexample>,
}

impl Report {
    /// Whether a new version ran far longer than the old one, and neither ended nor was proved not to.
    pub fn may_hang(&self) -> bool {
        self.total.skipped.keys().any(|reason| reason.starts_with(crate::ENDLESS))
    }

    /// Counts a function that was compared on so many inputs, or else says why it was not.
    pub(crate) fn count(&mut self, step: Option<usize>, inputs: Result<usize, &str>) {
        for tally in [Some(&mut self.total), step.map(|step| self.steps.entry(step).or_default())].into_iter().flatten()
        {
            match inputs {
                Ok(count) => (tally.checked, tally.inputs) = (tally.checked + 1, tally.inputs + count),
                Err(reason) => *tally.skipped.entry(reason.to_owned()).or_default() += 1,
            }
        }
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
        let Tally { checked, skipped, inputs } = &self.total;
        if self.may_hang() {
            writeln!(f, "A function that used to end ran past the limit on steps. See which below.")?;
        } else if *checked == 0 && !skipped.is_empty() {
            writeln!(f, "Nothing was tested.")?;
        } else if self.counterexamples.is_empty() {
            writeln!(f, "No difference was found. This is testing, not proof.")?;
        }
        writeln!(f, "Ran {checked} of {} changed functions, on {inputs} inputs.", self.total.changed())?;
        skipped.iter().try_for_each(|(reason, count)| writeln!(f, "Skipped {count}: {reason}"))
    }
}
