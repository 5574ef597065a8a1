//! Runs the pipeline of a command, and tells the user what it reported.

use std::cell::Cell;

use llathe_ir::{Executor, Module};
use llathe_passes::{IrPrinter, Listener, OptBisect, Pipeline, Report, RunError};

use super::outputs::Outputs;
use super::reports;
use crate::arguments::PipelineArguments;
use crate::{Diagnostic, diagnostic, driver};

/// `explain` words a failure of a pass.
pub(super) fn run(
    module: &mut Module,
    pipeline: &Pipeline,
    arguments: &PipelineArguments,
    outputs: &mut Outputs<'_>,
    executor: &dyn Executor,
    listener: Option<&mut dyn Listener>,
    explain: impl FnOnce(RunError) -> Diagnostic,
) -> Result<Report, Diagnostic> {
    if arguments.ignore_optnone {
        driver::remove_optnone(module);
    }
    let notes = driver::Notes::before(module);
    let (host, lost) = (outputs.host, Cell::new(None));
    let show = |text: &str| _ = reports::tell(text, host).map_err(|error| lost.set(Some(error)));
    let mut bisect = arguments.printing.opt_bisect_limit.map(|limit| OptBisect::new(limit.try_into().ok(), show));
    let mut printer = arguments.printing.options().map(|options| IrPrinter::new(options, show));
    let mut listeners: Vec<&mut dyn Listener> = Vec::new();
    listeners.extend(bisect.as_mut().map(|bisect| bisect as &mut dyn Listener));
    listeners.extend(printer.as_mut().map(|printer| printer as &mut dyn Listener));
    listeners.extend(listener.map(|listener| listener as &mut dyn Listener));
    let report = pipeline.run_with(module, &arguments.run_options(host)?, executor, &mut listeners).map_err(explain)?;
    notes.after(&report).iter().for_each(|note| diagnostic::note(note, host));
    lost.take().map_or(Ok(()), Err)?;
    reports::deliver(&report, arguments, outputs)?;
    Ok(report)
}
