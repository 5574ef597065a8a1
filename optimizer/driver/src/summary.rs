//! What a run of a pipeline reports, as plain data that any host can pass on.

use annotate_snippets::{Group, Level};
use llathe_ir::{AttrKind, Module};
use llathe_passes::{RemarkKind, Report, SourceLocation, Statistics};
use serde::{Deserialize, Serialize};

use crate::excerpt;
use crate::options::Spelling;
use crate::source::Sources;

/// What a run of a pipeline did.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Summary {
    /// Whether any pass changed the IR.
    pub changed: bool,
    /// Whether a function was left alone because it is marked `optnone`.
    pub skipped_optnone: bool,
    /// What the user should be told, although the run succeeded.
    pub warnings: Vec<Warning>,
    /// The counters by `pass.counter`, if `statistics` was set.
    #[cfg_attr(feature = "typescript", tsify(type = "Record<string, number>"))]
    pub statistics: Statistics,
    /// Each step that ran, if `timings` was set.
    pub timings: Vec<Timing>,
    /// Empty unless `remarks` was set.
    pub remarks: Vec<Remark>,
    /// What passes such as `print<domtree>` printed.
    pub printouts: Vec<Printout>,
    /// How many instructions the module had before the first pass.
    pub instructions_before: usize,
    /// How many it had after the last pass over the IR.
    pub instructions_after: usize,
    /// The pass manager's own report, whose remarks and times can be written in LLVM's and Chrome's formats.
    #[serde(skip)]
    pub report: Report,
}

/// Something that the user should know, although the work succeeded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Warning {
    /// What happened.
    pub message: String,
    /// What can be done about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
}

impl Warning {
    /// The warning as the command shows it, with ANSI codes if `color` is set.
    pub fn render(&self, color: bool) -> String {
        let title = Group::with_title(Level::NOTE.primary_title(&self.message));
        excerpt::render(&[title.elements(self.help.as_ref().map(|help| Level::HELP.message(help)))], color)
    }
}

/// The time of one step, on all functions together.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Timing {
    /// The position in the pipeline, from 0.
    pub step: usize,
    /// The name of its pass.
    pub pass: String,
    /// In milliseconds.
    pub time: f64,
}

/// A note from a pass about one place in the program.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Remark {
    /// Its kind.
    #[cfg_attr(feature = "typescript", tsify(type = r#""passed" | "missed" | "analysis""#))]
    pub kind: RemarkKind,
    /// The pass that made it.
    pub pass: String,
    /// A short name for this sort of remark.
    pub name: String,
    /// The function that it is about.
    pub function: String,
    /// What it says.
    pub message: String,
    /// The line in the input IR, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The place in the program's own source, if there is debug information.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", tsify(type = "{ file: string; line: number; column: number }"))]
    pub location: Option<SourceLocation>,
}

/// Text that a pass printed.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Printout {
    /// The name that the command line would save it under.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The text.
    pub text: String,
}

pub(crate) fn instruction_count(module: &Module) -> usize {
    module.definitions().map(|f| f.inst_count()).sum()
}

/// What a summary needs to know of a module from before a pipeline changes it or uses it up.
pub(crate) struct Before {
    instructions: usize,
    all_are_optnone: bool,
    retargeted_from: Option<String>,
}

impl Before {
    pub(crate) fn new(module: &Module) -> Self {
        Self {
            instructions: instruction_count(module),
            all_are_optnone: module.definitions().all(|f| f.has_attr(AttrKind::OptNone)),
            retargeted_from: llathe_wasm::is_retargeted(module).then(|| module.cx.triple.escape_debug().to_string()),
        }
    }

    pub(crate) fn summarize(self, report: Report, after: &Module, sources: &Sources<'_>, spell: Spelling) -> Summary {
        let remark = |it: &llathe_passes::Remark| Remark {
            kind: it.kind,
            pass: it.pass.clone(),
            name: it.name.into(),
            function: it.function.clone(),
            message: it.message.clone(),
            line: sources.line(it.position),
            location: it.location.clone(),
        };
        let timing = |it: &llathe_passes::StepTime| Timing {
            step: it.position,
            pass: it.name.clone(),
            time: it.total().as_secs_f64() * 1e3,
        };
        let printout = |it: &llathe_passes::Printout| Printout { file: it.file.clone(), text: it.text.clone() };
        Summary {
            changed: report.changed,
            skipped_optnone: report.skipped_optnone,
            warnings: self.warnings(&report, spell),
            statistics: report.statistics.clone(),
            timings: report.timings.steps.iter().map(timing).collect(),
            remarks: report.remarks.iter().map(remark).collect(),
            printouts: report.printouts.iter().map(printout).collect(),
            instructions_before: self.instructions,
            instructions_after: instruction_count(after),
            report,
        }
    }

    fn warnings(&self, report: &Report, spell: Spelling) -> Vec<Warning> {
        let mut warnings = Vec::new();
        if report.skipped_optnone && (!report.changed || self.all_are_optnone) {
            let message =
                "nothing was optimized: functions that are marked `optnone`, as clang's are at -O0, are left alone";
            let option = spell("ignore_optnone");
            let help = format!("pass `{option}`, or make the IR with `clang -O2 -Xclang -disable-llvm-passes`");
            warnings.push(Warning { message: message.into(), help: Some(help) });
        }
        if let Some(triple) = self.retargeted_from.as_ref().filter(|_| report.lowered.is_some()) {
            let message = format!("the module was retargeted from {triple} to wasm32");
            warnings.push(Warning { message, help: None });
        }
        warnings
    }
}
