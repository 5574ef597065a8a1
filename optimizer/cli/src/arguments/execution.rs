//! The arguments of the commands that run code.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::{PipelineArguments, byte_count};

#[derive(Args)]
pub(crate) struct RunArguments {
    /// The IR text to read; `-` is standard input. Several files are linked into one
    #[arg(value_name = "IN.ll", required = true)]
    pub inputs: Vec<PathBuf>,

    /// The arguments of `main`, or of the invoked function
    #[arg(value_name = "ARGS", last = true)]
    pub words: Vec<String>,

    /// Call this function in place of `main`, and print its result
    #[arg(long, value_name = "NAME")]
    pub invoke: Option<String>,

    /// Interpret the IR, and report undefined behaviour
    #[arg(long)]
    pub interpret: bool,

    /// Let the program read and write the files in this folder; may repeat
    #[arg(long = "dir", value_name = "FOLDER")]
    pub folders: Vec<PathBuf>,

    /// Stop the interpreter after this many instructions [default: 1000000000]
    #[arg(long, value_name = "N", requires = "interpret")]
    pub max_steps: Option<u64>,

    /// Stop the interpreter when the program holds this much memory [default: 256M]
    #[arg(long, value_name = "BYTES", value_parser = byte_count, requires = "interpret")]
    pub max_memory: Option<u32>,

    /// The size of the compiled program's stack [default: 8M]
    #[arg(long, value_name = "BYTES", value_parser = byte_count, conflicts_with = "interpret")]
    pub stack_size: Option<u32>,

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

    /// How many inputs to try on each changed function [default: 48 with a pipeline, else 2000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub inputs: Option<u32>,

    /// Other seeds give other inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    /// Go on after a counterexample
    #[arg(long)]
    pub keep_going: bool,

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
