//! Finds the fault that a reduction keeps, and tells whether another module has the same one.

use std::fmt;

use llathe_ir::Module;
use llathe_passes::Pipeline;

use super::symptom::{Symptom, failure_text};
use super::watcher::{Finding, REPLACE_CALLS, Watcher};
use crate::source::Sources;
use crate::{Error, ReduceOptions, Session, Task};

/// Where to look for a fault, and how hard.
pub(super) struct Search<'s, 'a> {
    session: &'s Session<'a>,
    /// Without one, `@tgt` is compared with `@src`.
    pipeline: Option<Pipeline>,
    check: llathe_check::Options,
    only: ReduceOptions,
}

pub(super) struct Fault<'s, 'a> {
    search: Search<'s, 'a>,
    kind: Kind,
    /// The two functions whose difference it is, if it is one.
    pub twins: Option<[String; 2]>,
}

enum Kind {
    Wrong(Symptom),
    Failure(Error),
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(session: &'s Session<'a>) -> Result<Self, Error> {
        let (options, spell) = (&session.options, session.spell);
        let reports = [
            ("statistics", options.pipeline.statistics),
            ("timings", options.pipeline.timings),
            ("remarks", options.pipeline.remarks),
            ("keep_going", options.check.keep_going),
        ];
        Error::refuse_options(&reports, &|| "a reduction, which reports only its result".into(), spell)?;
        let only = options.reduce.clone();
        let pipeline = options.pipeline.passes.as_ref().map(|_| session.pipeline(Task::Optimize)).transpose()?;
        match (&pipeline, &only.only_pass) {
            (Some(pipeline), Some(name)) if !pipeline.steps().any(|step| step.name() == name) => {
                return Err(Error::bad_option(&spell("only_pass"), format!("`{name}` is not in the pipeline")));
            }
            (Some(_), _) => {}
            (None, _) => {
                let job = "a comparison of @tgt with @src";
                options.pipeline.refuse_all(job, spell)?;
                let given = [("only_pass", only.only_pass.is_some()), ("only_function", only.only_function.is_some())];
                Error::refuse_options(&given, &|| format!("{job}, which runs no passes"), spell)?;
            }
        }
        // A replacement is somebody's own rewrite, and is checked as hard as a pair.
        let checks_passes = pipeline.is_some() && only.only_pass.as_deref() != Some(REPLACE_CALLS);
        Ok(Self { session, check: options.check.resolve(checks_passes, spell)?, pipeline, only })
    }

    pub fn find(mut self, module: &Module) -> Result<Fault<'s, 'a>, Error> {
        let Finding { example, twins } = match self.run(module) {
            Ok(Some(finding)) => finding,
            Ok(None) => return Err(self.nothing_found(module)),
            Err(error) if self.pipeline.is_none() || self.only.only_function.is_some() => return Err(error),
            Err(error) if self.only.only_pass.is_some() && error.pass != self.only.only_pass => return Err(error),
            Err(error) => return Ok(Fault { search: self, kind: Kind::Failure(error), twins: None }),
        };
        self.only.only_pass.clone_from(&example.pass);
        let mut fault = Fault { search: self, kind: Kind::Wrong(Symptom::of(&example)), twins };
        // Most candidates are right, and proving that is slow. So the prover is left out if testing is enough.
        let steps = std::mem::take(&mut fault.search.check.proof_steps);
        if !fault.shows_in(module) {
            fault.search.check.proof_steps = steps;
        }
        Ok(fault)
    }

    fn nothing_found(&self, module: &Module) -> Error {
        // Only now, as a pass may have made the function.
        let is_unknown = |name: &&String| module.definitions().all(|it| module.cx.global_label(it.id) != **name);
        if let Some(name) = self.only.only_function.as_ref().filter(is_unknown) {
            return Error::bad_option(
                &(self.session.spell)("only_function"),
                format!("the input defines no function @{name}"),
            );
        }
        let what = match (&self.pipeline, &self.only.only_pass) {
            (None, _) => "no difference between @tgt and @src is found".into(),
            (_, Some(pass)) => format!("no wrong change of `{pass}` is found"),
            _ => "the pipeline runs, and no wrong change is found".into(),
        };
        let function = self.only.only_function.as_ref().map(|name| format!(" in @{name}")).unwrap_or_default();
        let [inputs, steps] = ["inputs", "proof_steps"].map(self.session.spell);
        Error::input(format!("there is nothing to reduce: {what}{function}"))
            .with_help(format!("the check looks harder with more `{inputs}` or `{steps}`"))
    }

    /// The first wrong change, or else the failure of the pipeline.
    fn run(&self, module: &Module) -> Result<Option<Finding>, Error> {
        let Some(pipeline) = &self.pipeline else {
            let report = llathe_check::functions(module, "src", "tgt", &self.check).map_err(|error| {
                let passes = (self.session.spell)("passes");
                Error::input(error).with_help(format!("give the functions @src and @tgt, or a pipeline in `{passes}`"))
            })?;
            let twins = Some(["src", "tgt"].map(Into::into));
            return Ok(report.counterexamples.into_iter().next().map(|example| Finding { example, twins }));
        };
        let mut watcher = Watcher::new(self.check, &self.only);
        let run = self.session.run_passes(pipeline, &mut module.clone(), &Sources::new([]), Some(&mut watcher));
        // The watcher stops a pipeline by failing it.
        watcher.finding.map_or_else(|| run.map(|_| None), |finding| Ok(Some(finding)))
    }
}

impl Fault<'_, '_> {
    pub fn shows_in(&self, module: &Module) -> bool {
        let Search { session, pipeline, .. } = &self.search;
        match &self.kind {
            Kind::Wrong(symptom) => {
                matches!(self.search.run(module), Ok(Some(found)) if symptom.covers(&Symptom::of(&found.example)))
            }
            Kind::Failure(first) => pipeline.as_ref().is_some_and(|pipeline| {
                let run = session.run_passes(pipeline, &mut module.clone(), &Sources::new([]), None);
                run.is_err_and(|error| failure_text(&error) == failure_text(first))
            }),
        }
    }
}

impl fmt::Display for Fault<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ReduceOptions { only_pass, only_function, .. } = &self.search.only;
        match (&self.kind, only_pass, only_function) {
            (Kind::Failure(error), ..) if error.pass.is_some() => f.write_str(&error.message),
            (Kind::Failure(error), ..) => write!(f, "the pipeline fails: {}", error.message),
            (_, None, _) => f.write_str("@tgt does what @src cannot"),
            (_, Some(pass), Some(name)) => write!(f, "`{pass}` changes the meaning of @{name}"),
            (_, Some(pass), None) => write!(f, "`{pass}` changes the meaning of a function"),
        }
    }
}
