//! `llathe check`.

use std::path::{Path, PathBuf};

use llathe_check::{self as check, Checker, Options, Report};
use llathe_passes::OptLevel;

use super::outputs::{Content, Outputs};
use crate::arguments::CheckArguments;
use crate::driver::{self, PAIR_INPUTS};
use crate::input::{self, Detail};
use crate::{Diagnostic, Host, Status, Stream};

pub(crate) fn check(arguments: &CheckArguments, host: &dyn Host) -> Result<u8, Diagnostic> {
    let mut outputs = Outputs::new([&arguments.input].into_iter().chain(&arguments.against), host);
    let report = find(arguments, &mut outputs)?;
    let text = match arguments.json {
        true => serde_json::to_string_pretty(&report).map_err(Diagnostic::failure)? + "\n",
        false => report.to_string(),
    };
    let is_refuted = !report.counterexamples.is_empty();
    if let Some(shortfall) = shortfall(&report, arguments).filter(|_| !is_refuted) {
        return super::print(Stream::Output, text.as_bytes(), host).and(Err(shortfall));
    }
    outputs.add(Path::new("-"), text, Content::Other)?;
    outputs.write().map(|()| if is_refuted { Status::Counterexample } else { Status::Success } as u8)
}

/// Why a check that has found no counterexample is still not passed.
fn shortfall(report: &Report, arguments: &CheckArguments) -> Option<Diagnostic> {
    if report.may_hang() {
        return Some(Diagnostic::failure("a new version ran far longer than the old one, and may never end"));
    }
    let share = report.total.percent_checked();
    let least = arguments.min_checked.filter(|&least| share < least.into())?;
    Some(Diagnostic::failure(format!("{share:.1}% of the changed functions were run, and {least}% had to be")))
}

fn find(arguments: &CheckArguments, outputs: &mut Outputs<'_>) -> Result<Report, Diagnostic> {
    let host = outputs.host;
    let pipeline = arguments.pipeline.is_given().then(|| arguments.pipeline.build(OptLevel::O0, None)).transpose()?;
    let executor = &*host.executor(arguments.threads);
    let load = |path: &PathBuf| Ok(input::load(std::slice::from_ref(path), Detail::Everything, host, executor)?.0);
    let mut options = Options::default();
    options.inputs = arguments.inputs.unwrap_or(if pipeline.is_some() { options.inputs } else { PAIR_INPUTS });
    (options.seed, options.keep_going) = (arguments.seed, arguments.keep_going);
    let mut module = load(&arguments.input)?;
    if let Some(other) = &arguments.against {
        return check::modules(&module, &load(other)?, &options).map_err(Diagnostic::failure);
    }
    let Some(pipeline) = pipeline else {
        let help = "give a pipeline such as `-O2`, another file with `--against`, or the functions @src and @tgt";
        return check::functions(&module, "src", "tgt", &options)
            .map_err(|error| Diagnostic::failure(error).help(help));
    };
    let mut checker = Checker::new(options);
    let result = super::optimize::run(
        &mut module,
        &pipeline,
        &arguments.pipeline,
        outputs,
        executor,
        Some(&mut checker),
        Diagnostic::failure,
    );
    driver::checked(checker, result.map(drop))
}
