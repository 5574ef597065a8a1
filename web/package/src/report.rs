//! What a run of a pipeline reports.

use std::collections::BTreeMap;

use llathe_cli::driver::Notes;
use llathe_ir::{Module, SourcePos};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// What a run of a pipeline did.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Report {
    /// Whether any pass changed the IR.
    changed: bool,
    /// Whether a function was left alone because it is marked `optnone`.
    skipped_optnone: bool,
    pub warnings: Vec<Warning>,
    /// The counters by `pass.counter`, if `statistics` was set.
    statistics: BTreeMap<String, u64>,
    /// Each step that ran, if `timings` was set.
    pub timings: Vec<Timing>,
    /// Empty unless `remarks` was set.
    remarks: Vec<Remark>,
    /// What passes such as `print<domtree>` printed.
    printouts: Vec<Printout>,
    /// How many instructions the module had before the first pass.
    instructions_before: usize,
    /// How many it had after the last pass over the IR.
    pub instructions_after: usize,
    /// The JSON of the source map, if `compile` was given `sourceMap`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_map: Option<String>,
}

/// What the command tells its user on standard error, although it succeeds.
#[derive(Serialize, Tsify)]
pub(crate) struct Warning {
    message: String,
    /// What can be done about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<String>,
}

/// A run of a pipeline that has succeeded.
pub(crate) struct Finished {
    pub report: llathe_passes::Report,
    pub warnings: Vec<Warning>,
}

impl Finished {
    pub(crate) fn new(report: llathe_passes::Report, notes: Notes) -> Self {
        let respell = |help: &str| help.replace("--ignore-optnone", "ignoreOptnone");
        let notes = notes.after(&report).into_iter();
        Self { warnings: notes.map(|it| Warning { message: it.message, help: it.help.map(respell) }).collect(), report }
    }
}

/// The time of one step, on all functions together.
#[derive(Serialize, Tsify)]
pub(crate) struct Timing {
    /// The position in the pipeline, from 0.
    pub step: usize,
    pass: String,
    /// In milliseconds.
    pub time: f64,
}

/// Whether a remark reports a success, a missed chance or a finding.
#[derive(Clone, Copy, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RemarkKind {
    Passed,
    Missed,
    Analysis,
}

/// A note from a pass about one place in the program.
#[derive(Serialize, Tsify)]
struct Remark {
    #[tsify(type = "RemarkKind")]
    kind: llathe_passes::RemarkKind,
    pass: String,
    /// A short name for this sort of remark.
    name: &'static str,
    function: String,
    message: String,
    /// The line in the input IR, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    /// The place in the program's own source, if there is debug information.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "{ file: string; line: number; column: number }")]
    location: Option<llathe_passes::SourceLocation>,
}

/// Text that a pass printed.
#[derive(Serialize, Tsify)]
struct Printout {
    /// The name that the command line would save it under.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    text: String,
}

pub(crate) fn instruction_count(module: &Module) -> usize {
    module.definitions().map(|f| f.inst_count()).sum()
}

impl Report {
    /// `instructions` are the counts before and after the run, and `line` finds the line of a position.
    pub(crate) fn new(
        Finished { report, warnings }: Finished,
        instructions: [usize; 2],
        line: &dyn Fn(SourcePos) -> Option<usize>,
    ) -> Self {
        let remark = |it: llathe_passes::Remark| Remark {
            kind: it.kind,
            pass: it.pass,
            name: it.name,
            function: it.function,
            message: it.message,
            line: line(it.position),
            location: it.location,
        };
        let timing = |it: llathe_passes::StepTime| Timing {
            step: it.position,
            time: it.total().as_secs_f64() * 1e3,
            pass: it.name,
        };
        let mut statistics = BTreeMap::new();
        statistics.extend(report.statistics.iter().map(|(name, count)| (name.to_owned(), count)));
        Self {
            changed: report.changed,
            skipped_optnone: report.skipped_optnone,
            warnings,
            statistics,
            timings: report.timings.steps.into_iter().map(timing).collect(),
            remarks: report.remarks.into_iter().map(remark).collect(),
            printouts: report.printouts.into_iter().map(|it| Printout { file: it.file, text: it.text }).collect(),
            instructions_before: instructions[0],
            instructions_after: instructions[1],
            source_map: None,
        }
    }
}
