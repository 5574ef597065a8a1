//! The options that choose, tune and watch the passes.

use llathe_passes::{LibraryInfo, Tuning};
use serde::{Deserialize, Serialize};

use super::Spelling;
#[cfg(feature = "clap")]
use super::Switch;
use crate::Error;

/// Which passes run, and what they report.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct PipelineOptions {
    /// The passes, in LLVM's syntax: `default<O2>`, `function(sroa,gvn),globaldce`. The empty string runs none.
    #[cfg_attr(feature = "clap", arg(short, long, value_name = "PIPELINE"))]
    pub passes: Option<String>,

    /// Also optimize functions marked `optnone`, as all are in clang's -O0 output.
    #[cfg_attr(feature = "clap", arg(long))]
    pub ignore_optnone: bool,

    /// Adjusts the passes.
    #[cfg_attr(feature = "clap", command(flatten))]
    pub tuning: TuningOptions,

    /// Verify the IR after every pass.
    #[cfg_attr(feature = "clap", arg(long))]
    pub verify_each: bool,

    /// Verify after every pass, and check what each pass says that it changed and preserved.
    #[cfg_attr(feature = "clap", arg(long))]
    pub enforce: bool,

    /// Report what the passes counted.
    #[cfg_attr(feature = "clap", arg(long = "stats", help_heading = "Times and counts"))]
    pub statistics: bool,

    /// Report how long each pass took.
    #[cfg_attr(feature = "clap", arg(long = "time-passes", help_heading = "Times and counts"))]
    pub timings: bool,

    /// Keep when each pass ran on each function and thread, as [spans](llathe_passes::Timings::spans).
    #[serde(skip)]
    #[cfg_attr(feature = "clap", arg(skip))]
    pub spans: bool,

    /// Report what the passes say about single places.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub remarks: bool,
}

impl PipelineOptions {
    /// Fails if any is given, as `job` runs no passes.
    pub(crate) fn refuse_all(&self, job: &str, spell: Spelling) -> Result<(), Error> {
        let Self { passes, ignore_optnone, tuning, verify_each, enforce, statistics, timings, spans, remarks } = self;
        let given = [
            ("passes", passes.is_some()),
            ("ignore_optnone", *ignore_optnone),
            ("tuning", *tuning != TuningOptions::default()),
            ("verify_each", *verify_each),
            ("enforce", *enforce),
            ("statistics", *statistics),
            ("timings", *timings),
            ("spans", *spans),
            ("remarks", *remarks),
        ];
        Error::refuse_options(&given, &|| format!("{job}, which runs no passes"), spell)
    }
}

/// Adjusts the passes of a pipeline. What is left out, the level decides.
// The playground stores this in links and drafts, so a field keeps its name and meaning.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct TuningOptions {
    /// Inline calls up to this cost, in place of the level's own threshold.
    #[cfg_attr(feature = "clap", arg(long, value_name = "COST", allow_negative_numbers = true))]
    pub inline_threshold: Option<i32>,

    /// Allow or forbid unrolling loops.
    #[cfg_attr(feature = "clap", arg(long, switch()))]
    pub unroll_loops: Option<bool>,

    /// Allow or forbid vectorizing loops.
    #[cfg_attr(feature = "clap", arg(long, switch()))]
    pub vectorize_loops: Option<bool>,

    /// Allow or forbid interleaving vectorized loops.
    #[cfg_attr(feature = "clap", arg(long, switch()))]
    pub interleave_loops: Option<bool>,

    /// Allow or forbid vectorizing straight-line code.
    #[cfg_attr(feature = "clap", arg(long, switch()))]
    pub vectorize_slp: Option<bool>,

    /// `false` tells passes that the target has no C library.
    #[cfg_attr(feature = "clap", arg(long = "disable-simplify-libcalls", num_args = 0))]
    #[cfg_attr(feature = "clap", arg(default_missing_value = "false"))]
    #[cfg_attr(feature = "clap", arg(help = "Tell passes that the target has no C library"))]
    pub simplify_library_calls: Option<bool>,

    /// The alias analyses to consult, between commas: default, basic-aa, tbaa, scoped-noalias-aa, globals-aa, scev-aa.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME,..."))]
    pub aa_pipeline: Option<String>,

    /// The names that the `internalize` pass leaves visible; `*` stands for any characters.
    #[cfg_attr(feature = "clap", arg(long = "internalize-public-api-list", value_name = "NAME,..."))]
    #[cfg_attr(feature = "clap", arg(value_delimiter = ','))]
    pub public_symbols: Vec<String>,
}

impl TuningOptions {
    pub(crate) fn resolve(&self, spell: Spelling) -> Result<Tuning, Error> {
        let mut tuning = Tuning::default();
        tuning.inline_threshold = self.inline_threshold;
        tuning.loop_unrolling = self.unroll_loops;
        tuning.loop_vectorization = self.vectorize_loops;
        tuning.loop_interleaving = self.interleave_loops;
        tuning.slp_vectorization = self.vectorize_slp;
        tuning.library = (self.simplify_library_calls == Some(false)).then(LibraryInfo::none);
        if let Some(names) = &self.aa_pipeline {
            tuning.alias_analyses = names.parse().map_err(|why| Error::bad_option(&spell("aa_pipeline"), why))?;
        }
        tuning.public_symbols.clone_from(&self.public_symbols);
        Ok(tuning)
    }
}
