//! The arguments of `reduce`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use llathe_driver::{CheckOptions, Options, PipelineOptions, ReduceOptions};
use llathe_passes::OptLevel;

use super::pipeline::{at_level, level};

/// Shrink a module while a check still fails, or a command still succeeds
#[derive(Args)]
#[command(mut_arg("keep_going", |it| it.hide(true)))]
#[command(mut_arg("statistics", |it| it.hide(true)), mut_arg("timings", |it| it.hide(true)))]
pub(crate) struct ReduceArguments {
    /// The IR to read, as text or bitcode; `-` is standard input
    #[arg(value_name = "IN.ll", default_value = "-")]
    pub input: PathBuf,

    /// The file for the result, as bitcode if the name ends in `.bc`
    #[arg(short, long, value_name = "OUT.ll", default_value = "reduced.ll")]
    pub output: PathBuf,

    /// Keep the candidates for which this program exits with 0. Its last argument is the candidate's file
    #[arg(long, value_name = "PROGRAM", conflicts_with = "level")]
    pub test: Option<PathBuf>,

    /// An argument of that program; may repeat
    #[arg(
        long = "test-arg",
        value_name = "WORD",
        requires = "test",
        conflicts_with = "level",
        allow_hyphen_values = true
    )]
    pub test_arguments: Vec<OsString>,

    /// Kill that program after this long, and drop the candidate [default: ten times what the input takes, and at
    /// least 5]
    #[arg(long, value_name = "SECONDS", requires = "test", conflicts_with = "level", value_parser = seconds)]
    pub timeout: Option<Duration>,

    #[command(flatten)]
    reduce: ReduceOptions,

    /// How many threads to use; the output does not depend on it [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,

    #[command(flatten, next_help_heading = "Check")]
    check: CheckOptions,

    /// Run a default pipeline: -O0 (only lowers coroutines), -O1, -O2, -O3, -Os or -Oz
    #[arg(short = 'O', value_name = "LEVEL", value_parser = level, conflicts_with = "passes", help_heading = "Pipeline")]
    level: Option<OptLevel>,

    #[command(flatten, next_help_heading = "Pipeline")]
    pipeline: PipelineOptions,
}

impl ReduceArguments {
    pub fn options(&self) -> Options {
        Options {
            check: self.check.clone(),
            reduce: self.reduce.clone(),
            ..at_level(&self.pipeline, self.level).into()
        }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    // Node's timers reach a little further than this.
    let seconds = text.parse().ok().filter(|seconds| (0.001..=2e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds from 0.001 to 2000000")
}
