//! What a run is asked to do, and what it reports.

use serde::Serialize;

use crate::{Remark, RemarkFilter, Statistics, Step, Timers, Timings};

/// How a pipeline runs. By default it does nothing but run the passes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// Verifies the IR after every pass.
    pub verify_each: bool,
    /// Enforcing mode: treats every pass as untrusted, and fails one that reports no change but made one, or breaks
    /// what it declares to keep or preserve. The IR is then put back as it was before that pass.
    pub enforce: bool,
    /// Collects statistics.
    pub statistics: bool,
    /// Collects remarks.
    pub remarks: bool,
    /// Collects only the remarks of these passes.
    pub remark_filter: Option<RemarkFilter>,
    /// Times each step, if these are on when the run begins.
    pub timers: Option<Timers>,
    /// While timing, also keeps a [`Span`](crate::Span) for each step on each function.
    pub trace: bool,
    /// Lets the run [compact](llathe_ir::Body::compact) bodies between passes, which saves time and memory. For when
    /// neither the caller nor a pass keeps an instruction's id.
    pub compact: bool,
}

/// Text that a pass handed to the host.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Printout {
    /// The name to save it under, or `None` if it is to be shown.
    pub file: Option<String>,
    /// The text.
    pub text: String,
    /// Whether the text is an SVG picture, which is to be opened once it is saved.
    pub is_picture: bool,
}

/// What a run did.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Whether any pass changed the IR. Lowering does not count.
    pub changed: bool,
    /// Whether a function was left alone because it is marked `optnone`.
    pub skipped_optnone: bool,
    /// The position of the step that [ended the pipeline early](crate::PassContext::complete_pipeline), if one did.
    pub completed_by: Option<usize>,
    /// The counters, if they were asked for.
    pub statistics: Statistics,
    /// The remarks, if they were asked for.
    pub remarks: Vec<Remark>,
    /// The times, if timers were on.
    pub timings: Timings,
    /// What passes printed.
    pub printouts: Vec<Printout>,
    /// The output of the lowering pass, if one ran.
    #[serde(skip)]
    pub lowered: Option<Vec<u8>>,
    #[serde(skip)]
    pub(in crate::manager) is_postponed: bool,
}

/// The part of a report that was gathered on one function, or so far.
pub(in crate::manager) type Log = Report;

impl Log {
    pub(super) fn append(&mut self, other: Self) {
        self.changed |= other.changed;
        self.skipped_optnone |= other.skipped_optnone;
        self.completed_by = self.completed_by.or(other.completed_by);
        self.statistics += &other.statistics;
        self.remarks.extend(other.remarks);
        self.timings.append(other.timings);
        self.printouts.extend(other.printouts);
    }

    /// Whether `step` is to run on the function that this is the log of.
    pub(super) fn admits(&mut self, step: &Step, is_optnone: bool) -> bool {
        let is_barred = is_optnone && !step.is_mandatory();
        self.skipped_optnone |= is_barred;
        (!is_barred || step.info.enters_optnone)
            && self.completed_by.is_none()
            && (!self.is_postponed || step.is_mandatory())
    }
}
