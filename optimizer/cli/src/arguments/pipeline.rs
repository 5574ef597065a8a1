//! The arguments that choose and tune the passes, which every command that optimizes shares.

use std::path::PathBuf;

use clap::Args;
use llathe_passes::{OptLevel, Pipeline, PipelineBuilder, PipelineError, Registry, RunOptions, Tuning};

use crate::Diagnostic;

#[derive(Args)]
#[command(next_help_heading = "Pipeline")]
pub(crate) struct PipelineArguments {
    /// Run a default pipeline: -O0 (no passes), -O1, -O2, -O3, -Os or -Oz
    #[arg(short = 'O', value_name = "LEVEL", value_parser = level, conflicts_with = "passes")]
    level: Option<OptLevel>,

    /// Run these passes, in LLVM's syntax: 'default<O2>', 'function(sroa,gvn),globaldce'
    #[arg(short, long, value_name = "PIPELINE")]
    passes: Option<String>,

    /// Also optimize functions marked `optnone`, as all are in clang's -O0 output
    #[arg(long)]
    pub ignore_optnone: bool,

    /// Inline calls up to this cost, in place of the level's own threshold
    #[arg(long, value_name = "COST", allow_negative_numbers = true)]
    inline_threshold: Option<i32>,

    /// The names that the `internalize` pass leaves visible; `*` stands for any characters
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    internalize_public_api_list: Vec<String>,

    /// Verify the IR after every pass
    #[arg(long)]
    verify_each: bool,

    /// Report what the passes counted
    #[arg(long)]
    pub stats: bool,

    /// Write the counts as one JSON object
    #[arg(long)]
    pub stats_json: bool,

    /// Write the counts to this file, not to standard error
    #[arg(long, value_name = "FILE")]
    pub info_output_file: Option<PathBuf>,
}

impl PipelineArguments {
    /// The pipeline that was asked for, or else that of the level `default`.
    pub(crate) fn build(&self, default: OptLevel) -> Result<Pipeline, Diagnostic> {
        let text = self.passes.clone().unwrap_or_else(|| format!("default<{:?}>", self.level.unwrap_or(default)));
        let mut tuning = Tuning::default();
        tuning.inline_threshold = self.inline_threshold;
        tuning.public_symbols.clone_from(&self.internalize_public_api_list);
        let registry = Registry::default();
        let mut builder = PipelineBuilder::new(&text, &registry, tuning);
        builder.append(&text).map_err(|error| match error {
            PipelineError::UnknownPass { .. } => Diagnostic::usage(error).help("`llathe passes` lists them all"),
            _ => Diagnostic::usage(error),
        })?;
        builder.finalize().map_err(Diagnostic::usage)
    }

    pub(crate) fn run_options(&self) -> RunOptions {
        let mut options = RunOptions::default();
        options.verify_each = self.verify_each;
        options.statistics = self.stats;
        options
    }
}

fn level(text: &str) -> Result<OptLevel, String> {
    format!("O{text}").parse()
}
