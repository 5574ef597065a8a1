//! The arguments of the commands that run code.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use llathe_driver::{CheckOptions, ProgramOptions};

use super::PipelineArguments;

#[derive(Args)]
pub(crate) struct RunArguments {
    /// The IR text to read; `-` is standard input. Several files are linked into one
    #[arg(value_name = "IN.ll", required = true)]
    pub inputs: Vec<PathBuf>,

    #[command(flatten)]
    pub program: ProgramOptions,

    /// Let the program read and write the files in this folder; may repeat
    #[arg(long = "dir", value_name = "FOLDER")]
    pub folders: Vec<PathBuf>,

    /// How many threads to compile with [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,

    #[command(flatten)]
    pub pipeline: PipelineArguments,
}

#[derive(Args)]
pub(crate) struct CheckArguments {
    /// The IR text to read; `-` is standard input
    #[arg(value_name = "IN.ll", default_value = "-")]
    pub input: PathBuf,

    /// Test that this file refines IN.ll
    #[arg(long, value_name = "OTHER.ll", conflicts_with_all = ["level", "passes"])]
    pub against: Option<PathBuf>,

    #[command(flatten)]
    pub check: CheckOptions,

    /// Fail unless at least this share of the changed functions was run
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(..=100))]
    pub min_checked: Option<u8>,

    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,

    /// How many threads to read with [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,

    #[command(flatten)]
    pub pipeline: PipelineArguments,
}
