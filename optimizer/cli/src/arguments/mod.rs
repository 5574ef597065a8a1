//! The commands and their arguments. The comments on them are the text of `--help`.

mod execution;
mod pipeline;
mod reports;
mod spelling;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, CommandFactory, FromArgMatches, Parser, ValueEnum};

use crate::driver;

pub(crate) use execution::{CheckArguments, RunArguments};
pub(crate) use pipeline::PipelineArguments;
pub(crate) use reports::{MeasureArguments, RemarkArguments, RemarkFormat};

/// Optimizes LLVM IR and compiles it to WebAssembly
#[derive(Parser)]
#[command(name = "llathe", bin_name = "llathe", version, propagate_version = true, args_override_self = true)]
#[command(after_help = "\
Every option can be written with one dash, as LLVM's are, or with two.
Exit codes: 0 for success, 1 for bad input, 2 for a wrong command line.")]
pub(crate) enum Command {
    /// Optimize IR and print it, in place of LLVM's `opt`
    #[command(after_help = "\
With no pipeline, the input is verified and printed.

Examples:
  llathe opt -O2 -S in.ll -o out.ll
  llathe opt -passes='sroa,instcombine,simplifycfg' < in.ll
  llathe opt -disable-output in.ll")]
    Opt(OptArguments),

    /// Optimize IR and compile it to a WebAssembly module or object
    #[command(after_help = "\
The default pipeline is -O2. -O picks only the passes over the IR: the code
generator is always at full quality.

Examples:
  llathe compile main.ll util.ll --export main -o app.wasm
  llathe compile -Os -c lib.ll -o lib.o")]
    Compile(CompileArguments),

    /// Compile IR and run it, or interpret it
    #[command(after_help = "\
The program has the common part of the C library, and WASI when it is compiled.
The default pipeline is -O2, or none with --interpret. The exit code is the
program's own, or 134 after a trap or undefined behaviour.

Examples:
  llathe run hello.ll
  llathe run primes.ll --invoke count_primes -- 1000
  llathe run --interpret buggy.ll")]
    Run(RunArguments),

    /// Test that passes keep each function's meaning
    #[command(after_help = "\
This is testing, not proof. With no pipeline and no --against, @tgt is compared
with @src. The exit code is 3 if a counterexample is found.

Examples:
  llathe check -O2 in.ll
  llathe check before.ll --against after.ll
  llathe check rewrite.ll")]
    Check(CheckArguments),

    /// List the passes that a pipeline can name
    Passes,
}

#[derive(Args)]
pub(crate) struct OptArguments {
    /// The IR text to read; `-` is standard input
    #[arg(value_name = "IN.ll", default_value = "-")]
    pub input: PathBuf,

    /// Where to write the IR; `-` is standard output
    #[arg(short, long, value_name = "OUT.ll", default_value = "-")]
    pub output: PathBuf,

    /// Write text. Accepted for LLVM's sake: the output is always text
    #[arg(short = 'S')]
    _text: bool,

    /// Write no IR
    #[arg(long)]
    pub disable_output: bool,

    /// How many threads to use; the output does not depend on it [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,

    #[command(flatten)]
    pub pipeline: PipelineArguments,
}

#[derive(Args)]
pub(crate) struct CompileArguments {
    /// The IR text to read; `-` is standard input. Several files are linked into one
    #[arg(value_name = "IN.ll", required = true)]
    pub inputs: Vec<PathBuf>,

    /// Where to write the WebAssembly; `-` is standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,

    /// Write a relocatable object for wasm-ld, not a finished module
    #[arg(short = 'c')]
    pub object: bool,

    /// Write a shared library for Pyodide or Emscripten
    #[arg(long, conflicts_with_all = ["object", "stack_size"])]
    pub side_module: bool,

    /// Export this function or variable; may repeat [default: every function with external linkage]
    #[arg(long = "export", value_name = "NAME", conflicts_with = "object")]
    pub exports: Vec<String>,

    /// The size of a finished module's stack, such as 65536, 64K or 8M [default: 1M]
    #[arg(long, value_name = "BYTES", value_parser = byte_count, conflicts_with = "object")]
    pub stack_size: Option<u32>,

    /// Switch WebAssembly's features on or off for every function: +simd128,-sign-ext
    #[arg(long, value_name = "FEATURES", value_parser = driver::feature_list, allow_hyphen_values = true)]
    pub mattr: Option<String>,

    /// The instructions that catch exceptions, with the feature exception-handling
    #[arg(long, value_name = "ENCODING", default_value = "legacy")]
    pub exceptions: Encoding,

    /// Return structs and wide integers as several values, not through a pointer. This changes the ABI
    #[arg(long)]
    pub multivalue_abi: bool,

    /// Write OUT.map from the debug locations. Debuggers look for it beside the module, or at this URL
    #[arg(long, value_name = "URL", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    #[arg(conflicts_with_all = ["object", "wasm_opt"])]
    pub source_map: Option<String>,

    /// Run Binaryen's wasm-opt on the finished module, with -O2 or with these flags
    #[arg(long, value_name = "FLAGS", num_args = 0..=1, require_equals = true, default_missing_value = "-O2")]
    #[arg(conflicts_with = "object")]
    pub wasm_opt: Option<String>,

    /// How many threads to use; the output does not depend on it [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,

    #[command(flatten)]
    pub pipeline: PipelineArguments,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Encoding {
    Legacy,
    Standard,
}

pub(crate) fn parse(words: impl IntoIterator<Item = OsString>) -> Result<Command, clap::Error> {
    let mut parser = Command::command();
    let matches = parser.try_get_matches_from_mut(spelling::normalize(words))?;
    let command = Command::from_arg_matches(&matches).map_err(|error| error.format(&mut parser))?;
    if let (Command::Check(arguments), Some((name, given))) = (&command, matches.subcommand())
        && !arguments.pipeline.is_given()
        && let Some(option) = first_pipeline_option(given)
        && let Some(check) = parser.find_subcommand_mut(name)
    {
        let message = match arguments.against {
            Some(_) => format!("'--{option}' cannot be used with '--against', which runs no passes"),
            None => format!("'--{option}' needs a pipeline, such as '-O2': comparing @tgt with @src runs no passes"),
        };
        return Err(check.error(ErrorKind::ArgumentConflict, message));
    }
    Ok(command)
}

/// An option on the command line that tunes passes or reports on them.
fn first_pipeline_option(given: &ArgMatches) -> Option<String> {
    let options = PipelineArguments::augment_args(clap::Command::default());
    let is_given = |option: &&Arg| given.value_source(option.get_id().as_str()) == Some(ValueSource::CommandLine);
    options.get_arguments().filter(is_given).find_map(Arg::get_long).map(str::to_owned)
}

fn byte_count(text: &str) -> Result<u32, &'static str> {
    let (digits, suffix) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let unit = match suffix {
        "" => Some(1),
        "K" | "k" | "KiB" => Some(1 << 10),
        "M" | "m" | "MiB" => Some(1 << 20),
        _ => None,
    };
    let bytes = digits.parse::<u32>().ok().zip(unit).and_then(|(count, unit)| count.checked_mul(unit));
    bytes.ok_or("expected a number of bytes below 4 GiB, which may end in K or M")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arguments_are_consistent() {
        Command::command().debug_assert();
    }

    #[test]
    fn sizes_take_a_unit() {
        assert_eq!(["65536", "64K", "8M"].map(byte_count), [Ok(65536), Ok(65536), Ok(8 << 20)]);
        assert!(["", "K", "1G", "4096M", "-1"].iter().all(|text| byte_count(text).is_err()));
    }
}
