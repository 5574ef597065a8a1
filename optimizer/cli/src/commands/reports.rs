//! Shows or saves what a run reported: what passes printed, remarks, counts and times.

use std::path::Path;

use llathe_passes::{Remark, Report, Statistics, StepTime};
use serde::Serialize;

use super::write;
use crate::arguments::{MeasureArguments, PipelineArguments, RemarkArguments, RemarkFormat};
use crate::{Diagnostic, Host, Stream};

/// Further pictures are only named, as a module may have thousands of functions.
const MAX_WINDOWS: usize = 8;

pub(super) fn deliver(report: &Report, arguments: &PipelineArguments, host: &dyn Host) -> Result<(), Diagnostic> {
    let mut opened = 0;
    for printout in &report.printouts {
        let path = printout.file.as_deref().map(Path::new);
        show_or_save(path, &printout.text, host)?;
        match path.filter(|_| printout.is_picture) {
            Some(path) if opened < MAX_WINDOWS && host.open(path) => opened += 1,
            Some(path) => show(&format!("{}\n", path.display()), host),
            None => {}
        }
    }
    remarks(&report.remarks, &arguments.remarks, host)?;
    measures(report, &arguments.measures, host)
}

/// Writes to standard error.
pub(super) fn show(text: &str, host: &dyn Host) {
    // There is nowhere left to report a failure of standard error itself.
    let _ = host.write_stream(Stream::Error, text.as_bytes());
}

fn show_or_save(path: Option<&Path>, text: &str, host: &dyn Host) -> Result<(), Diagnostic> {
    match path {
        Some(path) => write(path, text.as_bytes(), host)?,
        None => show(text, host),
    }
    Ok(())
}

fn remarks(remarks: &[Remark], arguments: &RemarkArguments, host: &dyn Host) -> Result<(), Diagnostic> {
    remarks.iter().filter(|remark| arguments.shows(remark)).for_each(|it| show(&format!("remark: {it}\n"), host));
    let Some(path) = &arguments.pass_remarks_output else { return Ok(()) };
    let saved = remarks.iter().filter(|remark| arguments.saves(remark));
    let text = match arguments.pass_remarks_format {
        RemarkFormat::Yaml => saved.map(Remark::to_yaml).collect(),
        RemarkFormat::Json => json(&saved.collect::<Vec<_>>())?,
    };
    write(path, text.as_bytes(), host)
}

/// Every counter's name has a dot in it, so none is `timings`.
#[derive(Serialize)]
struct Measures<'a> {
    #[serde(flatten)]
    statistics: &'a Statistics,
    #[serde(skip_serializing_if = "Option::is_none")]
    timings: Option<&'a [StepTime]>,
}

fn measures(report: &Report, arguments: &MeasureArguments, host: &dyn Host) -> Result<(), Diagnostic> {
    if let Some(path) = &arguments.trace {
        let trace = serde_json::to_vec(&report.timings.chrome_trace()).map_err(Diagnostic::failure)?;
        write(path, &trace, host)?;
    }
    let Report { statistics, timings, .. } = report;
    let text = match (arguments.stats_json, arguments.time_passes) {
        (_, false) if !arguments.stats => return Ok(()),
        (true, is_timed) => json(&Measures { statistics, timings: is_timed.then_some(&timings.steps) })?,
        (false, true) => format!("{statistics}{timings}"),
        (false, false) => statistics.to_string(),
    };
    show_or_save(arguments.info_output_file.as_deref(), &text, host)
}

fn json(value: &impl Serialize) -> Result<String, Diagnostic> {
    serde_json::to_string_pretty(value).map(|text| text + "\n").map_err(Diagnostic::failure)
}
