//! The arguments that ask what the passes did: dumps of the IR, times, counts and remarks.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use llathe_passes::{ChangeStyle, PipelineError, PrintOptions, Registry, Remark, RemarkFilter, RemarkKind, Selection};

#[derive(Args)]
#[command(next_help_heading = "Printing and debugging")]
pub(crate) struct PrintArguments {
    /// Print the pipeline, with presets and requirements spelled out, and do nothing else
    #[arg(long)]
    pub print_pipeline_passes: bool,

    /// Print the IR before these passes
    #[arg(long, value_name = "PASS,...", value_delimiter = ',')]
    print_before: Vec<String>,

    /// Print the IR after these passes
    #[arg(long, value_name = "PASS,...", value_delimiter = ',')]
    print_after: Vec<String>,

    /// Print the IR before and after these passes, or `all`
    #[arg(long, value_name = "PASS,...", value_delimiter = ',')]
    print_wrap: Vec<String>,

    /// Print the IR before every pass
    #[arg(long)]
    print_before_all: bool,

    /// Print the IR after every pass
    #[arg(long)]
    print_after_all: bool,

    /// Print the IR, or a diff, after each pass that changed it
    #[arg(long, value_name = "STYLE", num_args = 0..=1, require_equals = true, default_missing_value = "full")]
    print_changed: Option<Changes>,

    /// Print only these functions
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    pub filter_print_funcs: Vec<String>,

    /// Number each run of a pass, and skip those after the Nth; -1 skips none
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = clap::value_parser!(i64).range(-1..))]
    pub opt_bisect_limit: Option<i64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Changes {
    #[value(alias = "quiet")]
    Full,
    #[value(alias = "diff-quiet")]
    Diff,
}

impl PrintArguments {
    /// Refuses a misspelled pass, which would otherwise print nothing without a word.
    pub(crate) fn check_names(&self) -> Result<(), PipelineError> {
        let names = self.print_before.iter().chain(&self.print_after).chain(&self.print_wrap);
        let mut passes = names.filter(|name| !["all", llathe_driver::lowering::PASS_NAME].contains(&name.as_str()));
        passes.try_for_each(|name| Registry::default().resolve(name).map(drop))
    }

    /// What to print, if anything.
    pub(crate) fn options(&self) -> Option<PrintOptions> {
        let mut options = PrintOptions::default();
        options.before = selection(self.print_before_all, &self.print_before);
        options.after = selection(self.print_after_all, &self.print_after);
        options.around = selection(false, &self.print_wrap);
        options.changed = self.print_changed.map(|style| match style {
            Changes::Full => ChangeStyle::Full,
            Changes::Diff => ChangeStyle::Diff,
        });
        options.functions.clone_from(&self.filter_print_funcs);
        let selects = [&options.before, &options.after, &options.around].iter().any(|it| **it != Selection::None);
        (selects || options.changed.is_some()).then_some(options)
    }
}

fn selection(all: bool, names: &[String]) -> Selection {
    match names {
        _ if all || names.iter().any(|name| name == "all") => Selection::All,
        [] => Selection::None,
        _ => Selection::Named(names.to_vec()),
    }
}

#[derive(Args)]
#[command(next_help_heading = "Times and counts")]
pub(crate) struct MeasureArguments {
    /// Write the counts and times as one JSON object
    #[arg(long)]
    pub stats_json: bool,

    /// Write the counts and times to this file, not to standard error
    #[arg(long, value_name = "FILE")]
    pub info_output_file: Option<PathBuf>,

    /// Write when each pass ran on each function and thread, in Chrome's trace format
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,

    /// Write the seconds that each job of each parallel section took, as JSON
    #[arg(long, value_name = "FILE")]
    pub trace_jobs: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Remarks")]
pub(crate) struct RemarkArguments {
    /// Show what the passes whose name matches did
    #[arg(long, value_name = "REGEX")]
    pass_remarks: Option<RemarkFilter>,

    /// Show what the passes whose name matches could not do, and why
    #[arg(long, value_name = "REGEX")]
    pass_remarks_missed: Option<RemarkFilter>,

    /// Show what the passes whose name matches found out
    #[arg(long, value_name = "REGEX")]
    pass_remarks_analysis: Option<RemarkFilter>,

    /// Write remarks of all three kinds to this file
    #[arg(long, value_name = "FILE")]
    pub pass_remarks_output: Option<PathBuf>,

    /// Write to that file only the remarks of passes whose name matches
    #[arg(long, value_name = "REGEX", requires = "pass_remarks_output")]
    pass_remarks_filter: Option<RemarkFilter>,

    /// The format of that file
    #[arg(long, value_name = "FORMAT", default_value = "yaml")]
    pub pass_remarks_format: RemarkFormat,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum RemarkFormat {
    Yaml,
    Json,
}

impl RemarkArguments {
    pub(crate) fn are_wanted(&self) -> bool {
        let shown = [&self.pass_remarks, &self.pass_remarks_missed, &self.pass_remarks_analysis];
        self.pass_remarks_output.is_some() || shown.iter().any(|filter| filter.is_some())
    }

    /// Whether a remark goes to standard error.
    pub(crate) fn shows(&self, remark: &Remark) -> bool {
        let filter = match remark.kind {
            RemarkKind::Passed => &self.pass_remarks,
            RemarkKind::Missed => &self.pass_remarks_missed,
            RemarkKind::Analysis => &self.pass_remarks_analysis,
        };
        filter.as_ref().is_some_and(|filter| filter.matches(&remark.pass))
    }

    /// Whether a remark goes to the file.
    pub(crate) fn saves(&self, remark: &Remark) -> bool {
        self.pass_remarks_filter.as_ref().is_none_or(|filter| filter.matches(&remark.pass))
    }
}
