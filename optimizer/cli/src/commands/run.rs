//! `llathe run`.

use llathe_interpreter::{Limits, interpret};
use llathe_libc::{EntryError, Stop, StopKind};
use llathe_passes::OptLevel;

use super::outputs::Outputs;
use crate::arguments::RunArguments;
use crate::input::{self, Detail};
use crate::{Diagnostic, Host, Launch, Status, driver};

pub(crate) fn run(arguments: &RunArguments, host: &dyn Host) -> Result<u8, Diagnostic> {
    let mut outputs = Outputs::new(&arguments.inputs, host);
    let code = run_program(arguments, &mut outputs)?;
    outputs.write().map(|()| code)
}

fn run_program(arguments: &RunArguments, outputs: &mut Outputs<'_>) -> Result<u8, Diagnostic> {
    let host = outputs.host;
    let mut options = driver::program_options();
    options.stack_size = arguments.stack_size.unwrap_or(options.stack_size);
    let pipeline = match arguments.interpret {
        true => arguments.pipeline.build(OptLevel::O0, None)?,
        false => arguments.pipeline.build(OptLevel::O2, Some(options.clone()))?,
    };
    let executor = &*host.executor(arguments.threads);
    let has_names = arguments.interpret || arguments.pipeline.remarks.are_wanted();
    let detail = if has_names { Detail::Everything } else { Detail::CodeOnly };
    let (mut module, sources) = input::load(&arguments.inputs, detail, host, executor)?;
    let entry =
        driver::add_entry(&mut module, arguments.invoke.as_deref(), &arguments.words).map_err(|error| match error {
            EntryError::Missing(_) => {
                Diagnostic::failure(error).help("`--invoke NAME` runs any function that the module defines")
            }
            _ => Diagnostic::usage(error).help("arguments come after `--`"),
        })?;
    if !arguments.interpret {
        driver::prepare_for_wasm(&mut module, &options, executor)?;
    }
    let explain = driver::explainer(&module, &sources, host);
    let report = super::optimize::run(&mut module, &pipeline, &arguments.pipeline, outputs, executor, None, explain)?;

    let launch = Launch { entry: entry.name(), words: &arguments.words, folders: &arguments.folders };
    if let Some(wasm) = report.lowered {
        return host.execute(&wasm, &launch).map(|code| code as u8).map_err(|stop| stopped(&stop));
    }
    let mut limits = Limits::default();
    limits.steps = arguments.max_steps.unwrap_or(limits.steps);
    limits.memory = arguments.max_memory.map_or(limits.memory, u64::from);
    let mut console = host.console(&arguments.folders).map_err(Diagnostic::failure)?;
    interpret(&module, &entry, limits, &mut *console).map(|finished| finished.code as u8).map_err(|failure| {
        let place = failure.stack.first().and_then(|frame| sources.place(frame.position, host));
        stopped(&failure.stop).at(place).note(failure.call_stack())
    })
}

fn stopped(stop: &Stop) -> Diagnostic {
    let diagnostic = Diagnostic::failure(stop);
    match stop.kind {
        StopKind::Trap | StopKind::Undefined => diagnostic.with_status(Status::Aborted),
        StopKind::Missing => diagnostic.help("add the `.ll` file that defines it"),
        StopKind::Refused => {
            diagnostic.help("make an object with `llathe compile -c`, and link it with a whole C library")
        }
        _ => diagnostic,
    }
}
