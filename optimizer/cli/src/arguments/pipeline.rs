//! The arguments that every command that optimizes shares: the driver's options, and LLVM's spellings of some.

use clap::Args;
use llathe_driver::PipelineOptions;
use llathe_passes::OptLevel;

use super::reports::{MeasureArguments, PrintArguments, RemarkArguments};

#[derive(Args)]
#[command(next_help_heading = "Pipeline")]
pub(crate) struct PipelineArguments {
    /// Run a default pipeline: -O0 (only lowers coroutines), -O1, -O2, -O3, -Os or -Oz
    #[arg(short = 'O', value_name = "LEVEL", value_parser = level, conflicts_with = "passes")]
    level: Option<OptLevel>,

    #[command(flatten)]
    given: PipelineOptions,

    /// The same as --unroll-loops=false
    #[arg(long, conflicts_with = "unroll_loops")]
    disable_loop_unrolling: bool,

    #[command(flatten)]
    pub measures: MeasureArguments,

    #[command(flatten)]
    pub printing: PrintArguments,

    #[command(flatten)]
    pub remarks: RemarkArguments,
}

impl PipelineArguments {
    pub(crate) fn is_given(&self) -> bool {
        self.level.is_some() || self.given.passes.is_some()
    }

    pub(crate) fn options(&self) -> PipelineOptions {
        let mut options = at_level(&self.given, self.level);
        if self.disable_loop_unrolling {
            options.tuning.unroll_loops = Some(false);
        }
        options.remarks = self.remarks.are_wanted();
        options.spans = self.measures.trace.is_some();
        options
    }
}

/// The options with the default pipeline of a level, if there is one.
pub(super) fn at_level(given: &PipelineOptions, level: Option<OptLevel>) -> PipelineOptions {
    let passes = given.passes.clone().or(level.map(|level| format!("default<{level:?}>")));
    PipelineOptions { passes, ..given.clone() }
}

pub(super) fn level(text: &str) -> Result<OptLevel, String> {
    format!("O{text}").parse()
}
