//! Shows or saves what a run reported: what passes printed, remarks, counts and times.

use std::path::Path;

use llathe_driver::Error;
use llathe_libc::Stream;
use llathe_passes::{Remark, Report, Statistics, StepTime};
use serde::Serialize;

use super::outputs::{Content, Outputs, print};
use crate::System;
use crate::arguments::{PipelineArguments, RemarkArguments, RemarkFormat};

pub(super) fn deliver(report: &Report, arguments: &PipelineArguments, outputs: &mut Outputs<'_>) -> Result<(), Error> {
    for printout in &report.printouts {
        let content = if printout.is_picture { Content::Picture } else { Content::Graph };
        match &printout.file {
            Some(file) => outputs.add(Path::new(file), &*printout.text, content)?,
            None => tell(&printout.text, outputs.system)?,
        }
    }
    remarks(&report.remarks, &arguments.remarks, outputs)?;
    measures(report, arguments, outputs)
}

/// Writes to standard error what the command can do without.
pub(crate) fn show(text: &str, system: &dyn System) {
    // There is nowhere left to report a failure of standard error itself.
    let _ = system.write_stream(Stream::Error, text.as_bytes());
}

/// Writes a report that was asked for to standard error.
pub(super) fn tell(text: &str, system: &dyn System) -> Result<(), Error> {
    print(Stream::Error, text.as_bytes(), system)
}

fn remarks(remarks: &[Remark], arguments: &RemarkArguments, outputs: &mut Outputs<'_>) -> Result<(), Error> {
    for remark in remarks.iter().filter(|remark| arguments.shows(remark)) {
        tell(&format!("remark: {remark}\n"), outputs.system)?;
    }
    let Some(path) = &arguments.pass_remarks_output else { return Ok(()) };
    let saved = remarks.iter().filter(|remark| arguments.saves(remark));
    let text: String = match arguments.pass_remarks_format {
        RemarkFormat::Yaml => saved.map(Remark::to_yaml).collect(),
        RemarkFormat::Json => json(&saved.collect::<Vec<_>>())?,
    };
    outputs.add(path, text, Content::Other)
}

/// Every counter's name has a dot in it, so none is `timings`.
#[derive(Serialize)]
struct Measures<'a> {
    #[serde(flatten)]
    statistics: &'a Statistics,
    #[serde(skip_serializing_if = "Option::is_none")]
    timings: Option<&'a [StepTime]>,
}

fn measures(report: &Report, pipeline: &PipelineArguments, outputs: &mut Outputs<'_>) -> Result<(), Error> {
    let (arguments, options) = (&pipeline.measures, pipeline.options());
    if let Some(path) = &arguments.trace {
        let trace = serde_json::to_vec(&report.timings.chrome_trace()).map_err(Error::input)?;
        outputs.add(path, trace, Content::Other)?;
    }
    let Report { statistics, timings, .. } = report;
    let text = match (arguments.stats_json, options.timings) {
        (_, false) if !options.statistics => return Ok(()),
        (true, is_timed) => json(&Measures { statistics, timings: is_timed.then_some(&timings.steps) })?,
        (false, true) => format!("{statistics}{timings}"),
        (false, false) => statistics.to_string(),
    };
    match &arguments.info_output_file {
        Some(path) => outputs.add(path, text, Content::Other),
        None => tell(&text, outputs.system),
    }
}

fn json(value: &impl Serialize) -> Result<String, Error> {
    serde_json::to_string_pretty(value).map(|text| text + "\n").map_err(Error::input)
}
