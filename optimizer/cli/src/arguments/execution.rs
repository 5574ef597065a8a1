//! The arguments of the commands that run code.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use llathe_driver::{CheckOptions, ProgramOptions};

use super::PipelineArguments;
use crate::System;

/// Compile IR and run it, interpret it, or run a WebAssembly module
#[derive(Args)]
pub(crate) struct RunArguments {
    /// The IR to read, as text or bitcode; `-` is standard input. Several files are linked into one. Or else one linked
    /// WebAssembly module, after which every word is an argument of the program
    #[arg(value_name = "IN.ll", required = true)]
    pub inputs: Vec<PathBuf>,

    #[command(flatten)]
    pub program: ProgramOptions,

    /// Let the program read and write the files in this folder; may repeat
    #[arg(long = "dir", value_name = "FOLDER")]
    pub folders: Vec<PathBuf>,

    /// Give the program this variable, with the value that it has here if there is no other; may repeat
    #[arg(long = "env", value_name = "NAME[=VALUE]", value_parser = variable)]
    variables: Vec<(String, Option<String>)>,

    /// How many threads to compile with [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,

    #[command(flatten)]
    pub pipeline: PipelineArguments,
}

impl RunArguments {
    /// Each variable as `NAME=VALUE`. The last word on a name counts.
    pub(crate) fn environment(&self, system: &dyn System) -> Vec<String> {
        let values: BTreeMap<_, _> = self.variables.iter().cloned().collect();
        let spell = |(name, value): (String, Option<String>)| {
            value.or_else(|| system.variable(&name)).map(|value| format!("{name}={value}"))
        };
        values.into_iter().filter_map(spell).collect()
    }
}

fn variable(text: &str) -> Result<(String, Option<String>), &'static str> {
    let (name, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value.into())));
    if name.is_empty() { Err("the variable has no name") } else { Ok((name.into(), value)) }
}

/// Prove or test that passes keep each function's meaning
#[derive(Args)]
pub(crate) struct CheckArguments {
    /// The IR to read, as text or bitcode; `-` is standard input
    #[arg(value_name = "IN.ll", default_value = "-")]
    pub input: PathBuf,

    /// Check that this file refines IN.ll
    #[arg(long, value_name = "OTHER.ll", conflicts_with_all = ["level", "passes"])]
    pub against: Option<PathBuf>,

    #[command(flatten)]
    pub check: CheckOptions,

    /// Fail unless at least this share of the changed functions was run or proved
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(..=100))]
    pub min_checked: Option<u8>,

    /// Fail unless at least this share of the changed functions was proved, without a bound on loops
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(..=100))]
    pub min_proved: Option<u8>,

    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,

    /// How many threads to read with [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,

    #[command(flatten)]
    pub pipeline: PipelineArguments,
}
