//! Checking that a change keeps each function's meaning.

use llathe_check::Checker;

use super::{Session, Task};
use crate::source::{Detail, Sources};
use crate::{CheckReport, Error, Source, Summary};

/// The result of [`Session::check`]. A counterexample is a result, not an error.
#[derive(Debug)]
#[non_exhaustive]
pub struct Checked {
    /// The verdicts, and the counterexamples.
    pub report: CheckReport,
    /// What the passes did, and the warnings. It is empty unless a pipeline ran to its end.
    pub summary: Summary,
}

impl From<CheckReport> for Checked {
    fn from(report: CheckReport) -> Self {
        Self { report, summary: Summary::default() }
    }
}

impl Session<'_> {
    /// Checks each step of the pipeline that the options name. If they name none, it compares `@tgt` with `@src`.
    ///
    /// # Errors
    ///
    /// If an option, the pipeline or a source is wrong, a pass fails, or there is nothing to compare.
    pub fn check<'s>(&self, sources: impl IntoIterator<Item = Source<'s>>) -> Result<Checked, Error> {
        let mut sources = Sources::new(sources);
        if self.options.pipeline.passes.is_some() {
            self.check_steps(&mut sources)
        } else {
            self.check_pair(&mut sources)
        }
    }

    /// Checks that each function of `after` refines its namesake in `before`.
    ///
    /// # Errors
    ///
    /// If an option for passes is given, a source is wrong, or the two have different data layouts.
    pub fn check_against<'s>(
        &self,
        before: impl IntoIterator<Item = Source<'s>>,
        after: Source<'s>,
    ) -> Result<Checked, Error> {
        self.options.pipeline.refuse_all("a comparison of two modules", self.spell)?;
        let options = self.options.check.resolve(false, self.spell)?;
        llathe_check::modules(&self.load(before)?, &self.load([after])?, &options).map(Into::into).map_err(Error::input)
    }

    fn check_pair(&self, sources: &mut Sources<'_>) -> Result<Checked, Error> {
        self.options.pipeline.refuse_all("a comparison of @tgt with @src", self.spell)?;
        let options = self.options.check.resolve(false, self.spell)?;
        let module = self.read(sources, Detail::Everything)?;
        llathe_check::functions(&module, "src", "tgt", &options).map(Into::into).map_err(|error| {
            let [passes, against] = ["passes", "against"].map(self.spell);
            Error::input(error).with_help(format!(
                "give the functions @src and @tgt, a pipeline in `{passes}`, or a second module to check `{against}`"
            ))
        })
    }

    fn check_steps(&self, sources: &mut Sources<'_>) -> Result<Checked, Error> {
        let pipeline = self.pipeline(Task::Optimize)?;
        let mut checker = Checker::new(self.options.check.resolve(true, self.spell)?);
        let mut module = self.read(sources, Detail::Everything)?;
        let summary = self.run_passes(&pipeline, &mut module, sources, Some(&mut checker));
        let report = checker.into_report();
        // The checker stops a pipeline by failing it.
        let summary = if report.counterexamples.is_empty() { summary? } else { summary.unwrap_or_default() };
        Ok(Checked { report, summary })
    }
}
