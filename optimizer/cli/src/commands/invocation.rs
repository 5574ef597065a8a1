//! Joins a session to the system: its threads, its sources, and standard error for what it reports.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::path::Path;

use llathe_driver::{Error, Options, Session, Source, Summary};
use llathe_libc::Stream;
use llathe_passes::{IrPrinter, OptBisect};

use super::jobs::TimedJobs;
use super::outputs::{Content, Outputs, is_standard_stream};
use super::reports;
use crate::System;
use crate::arguments::{self, PipelineArguments};

pub(super) struct Invocation<'a> {
    arguments: &'a PipelineArguments,
    system: &'a dyn System,
    executor: TimedJobs,
    /// Why a dump could not be written while the passes ran.
    lost: Cell<Option<Error>>,
}

impl<'a> Invocation<'a> {
    pub fn new(
        arguments: &'a PipelineArguments,
        threads: Option<NonZeroUsize>,
        system: &'a dyn System,
    ) -> Result<Self, Error> {
        arguments.printing.check_names()?;
        let missing = || Error::usage("there is no clock here to time jobs with");
        let clock =
            arguments.measures.trace_jobs.as_ref().map(|_| system.host().clock().ok_or_else(missing)).transpose()?;
        let executor = TimedJobs { executor: system.executor(threads), clock, sections: Default::default() };
        Ok(Self { arguments, system, executor, lost: Cell::new(None) })
    }

    pub fn session(&self, options: Options) -> Session<'_> {
        let mut session = Session::new(options)
            .with_host(self.system.host())
            .with_executor(&self.executor)
            .with_spelling(arguments::spell);
        let show = |text: &str| _ = reports::tell(text, self.system).map_err(|error| self.lost.set(Some(error)));
        if let Some(limit) = self.arguments.printing.opt_bisect_limit {
            session = session.with_listener(OptBisect::new(limit.try_into().ok(), show));
        }
        match self.arguments.printing.options() {
            Some(options) => session.with_listener(IrPrinter::new(options, show)),
            None => session,
        }
    }

    pub fn source(&self, path: &'a Path) -> Source<'a> {
        source(path, self.system)
    }

    /// Shows the warnings, and shows or saves the reports that were asked for.
    pub fn deliver(&self, summary: &Summary, outputs: &mut Outputs<'_>) -> Result<(), Error> {
        for warning in &summary.warnings {
            reports::show(&warning.render(self.system.wants_color(Stream::Error)), self.system);
        }
        self.lost.take().map_or(Ok(()), Err)?;
        if let Some(path) = &self.arguments.measures.trace_jobs {
            outputs.add(path, serde_json::to_vec(&self.executor.sections).map_err(Error::input)?, Content::Other)?;
        }
        reports::deliver(&summary.report, self.arguments, outputs)
    }
}

/// A file, or standard input for `-`.
pub(super) fn source<'a>(path: &'a Path, system: &'a dyn System) -> Source<'a> {
    if is_standard_stream(path) {
        Source::stream("<stdin>", || system.read_input())
    } else if system.can_read_again(path) {
        Source::file(path.to_string_lossy(), || system.read_file(path))
    } else {
        Source::stream(path.to_string_lossy(), || system.read_file(path))
    }
}
