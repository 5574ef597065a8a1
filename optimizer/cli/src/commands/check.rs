//! `llathe check`.

use std::path::{Path, PathBuf};

use llathe_interpreter::check::{self, Checker, Options, Report};
use llathe_passes::OptLevel;

use crate::arguments::CheckArguments;
use crate::driver::{self, PAIR_INPUTS};
use crate::input::{self, Detail};
use crate::{Diagnostic, Host, Status};

pub(crate) fn check(arguments: &CheckArguments, host: &dyn Host) -> Result<u8, Diagnostic> {
    let report = find(arguments, host)?;
    let text = match arguments.json {
        true => serde_json::to_string_pretty(&report).map_err(Diagnostic::failure)? + "\n",
        false => report.to_string(),
    };
    super::write(Path::new("-"), text.as_bytes(), host)?;
    let share = report.total.percent_checked();
    match arguments.min_checked {
        _ if !report.counterexamples.is_empty() => Ok(Status::Counterexample as u8),
        Some(least) if share < least.into() => {
            Err(Diagnostic::failure(format!("{share:.1}% of the changed functions were run, and {least}% had to be")))
        }
        _ => Ok(Status::Success as u8),
    }
}

fn find(arguments: &CheckArguments, host: &dyn Host) -> Result<Report, Diagnostic> {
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
        host,
        executor,
        Some(&mut checker),
        Diagnostic::failure,
    );
    driver::checked(checker, result.map(drop))
}
