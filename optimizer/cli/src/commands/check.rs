//! `llathe check`.

use std::path::Path;

use llathe_driver::{CheckReport, Error, Options, Task};
use llathe_libc::Stream;

use super::invocation::Invocation;
use super::outputs::{Content, Outputs};
use crate::arguments::CheckArguments;
use crate::{Status, System};

pub(crate) fn check(arguments: &CheckArguments, system: &dyn System) -> Result<u8, Error> {
    let invocation = Invocation::new(&arguments.pipeline, arguments.threads, system)?;
    let session = invocation.session(Options { check: arguments.check.clone(), ..arguments.pipeline.options().into() });
    if arguments.pipeline.printing.print_pipeline_passes {
        return super::print_pipeline(&session, Task::Optimize, system).map(|()| Status::Success as u8);
    }
    let input = [invocation.source(&arguments.input)];
    let checked = match &arguments.against {
        Some(other) => session.check_against(input, invocation.source(other)),
        None => session.check(input),
    }?;
    let mut outputs = Outputs::new([&arguments.input].into_iter().chain(&arguments.against), system);
    invocation.deliver(&checked.summary, &mut outputs)?;
    let report = checked.report;
    let text = match arguments.json {
        true => serde_json::to_string_pretty(&report).map_err(Error::input)? + "\n",
        false => report.to_string(),
    };
    let is_refuted = !report.counterexamples.is_empty();
    if let Some(shortfall) = shortfall(&report, arguments).filter(|_| !is_refuted) {
        return super::print(Stream::Output, text.as_bytes(), system).and(Err(shortfall));
    }
    outputs.add(Path::new("-"), text, Content::Other)?;
    outputs.write().map(|()| if is_refuted { Status::Counterexample } else { Status::Success } as u8)
}

/// Why a check that has found no counterexample is still not passed.
fn shortfall(report: &CheckReport, arguments: &CheckArguments) -> Option<Error> {
    if report.may_hang() {
        return Some(Error::input("a new version ran far longer than the old one, and may never end"));
    }
    let shares = [
        (report.total.percent_checked(), arguments.min_checked, "run"),
        (report.total.percent_proved(), arguments.min_proved, "proved"),
    ];
    shares.into_iter().find_map(|(share, least, done)| {
        let least = least.filter(|&least| share < least.into())?;
        Some(Error::input(format!("{share:.1}% of the changed functions were {done}, and {least}% had to be")))
    })
}
