//! The commands and their arguments. The comments on them are the text of `--help`.

mod execution;
mod pipeline;
mod reduce;
mod reports;
mod spelling;
mod wasm_file;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, CommandFactory, FromArgMatches, Parser};
use llathe_driver::{CodeOptions, OutputKind};

use crate::System;
pub(crate) use execution::{CheckArguments, RunArguments};
pub(crate) use pipeline::PipelineArguments;
pub(crate) use reduce::ReduceArguments;
pub(crate) use reports::{RemarkArguments, RemarkFormat};

/// Optimizes LLVM IR and compiles it to WebAssembly
#[derive(Parser)]
#[command(name = "llathe", bin_name = "llathe", version, propagate_version = true, args_override_self = true)]
// Describing the options of all commands takes a twentieth of a small compile.
#[command(defer = true)]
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

--export takes one name, and may repeat. BYTES may be 65536, 64K or 8M.
--source-map writes OUT.map, and with no URL debuggers look for it beside the
module. --wasm-opt with no flags is -O2.

Examples:
  llathe compile main.ll util.ll --export main -o app.wasm
  llathe compile -Os -c lib.ll -o lib.o")]
    Compile(CompileArguments),

    /// Compile IR and run it, interpret it, or run a WebAssembly module
    #[command(after_help = "\
The program has the common part of the C library, and WASI when it is compiled.
The default pipeline is -O2, or -O0 with --interpret. The exit code is the
program's own, or 134 after a trap or undefined behaviour. BYTES may be 65536,
64K or 8M.

Examples:
  llathe run hello.ll
  llathe run primes.ll --invoke count_primes -- 1000
  llathe run --interpret buggy.ll
  llathe run --dir . --env HOME app.wasm --verbose in.txt")]
    Run(RunArguments),

    /// Prove or test that passes keep each function's meaning
    #[command(after_help = "\
Each changed function is tested, and then proved where that is possible. With no
pipeline and no --against, @tgt is compared with @src. The exit code is 3 if a
counterexample is found.

Examples:
  llathe check -O2 in.ll
  llathe check before.ll --against after.ll
  llathe check rewrite.ll")]
    Check(CheckArguments),

    /// Shrink a module while a check still fails, or a command still succeeds
    #[command(after_help = "\
Without --test, what `llathe check` finds is kept: a wrong change of one pass,
a failure of the pipeline, or with no pipeline that @tgt differs from @src.
The output is replaced at each gain, so Ctrl+C leaves the best result so far.

Examples:
  llathe reduce -O2 in.ll -o small.ll
  llathe reduce rewrite.ll
  llathe reduce --test ./crashes.sh in.ll
  llathe reduce --test grep --test-arg -q --test-arg 'sdiv i128' in.ll")]
    Reduce(ReduceArguments),

    /// List the passes that a pipeline can name
    Passes,

    /// Compile and link C for wasm32, with the arguments of clang
    Cc(ToolArguments),

    /// The same for C++, with the arguments of clang++
    #[command(name = "c++")]
    Cxx(ToolArguments),

    /// Link objects and bitcode, with the arguments of wasm-ld
    Ld(ToolArguments),

    /// Build a Rust project for wasm32, with the arguments of Cargo; also `cargo llathe`
    Cargo(ToolArguments),
}

// The native binary hands these commands to the toolchain, so they are only here to be listed.
#[derive(Args)]
#[command(disable_help_flag = true, disable_version_flag = true)]
pub(crate) struct ToolArguments {
    #[arg(value_name = "ARGUMENT", allow_hyphen_values = true, trailing_var_arg = true)]
    _words: Vec<OsString>,
}

/// Optimize IR and print it, in place of LLVM's `opt`
#[derive(Args)]
pub(crate) struct OptArguments {
    /// The IR to read, as text or bitcode; `-` is standard input
    #[arg(value_name = "IN.ll", default_value = "-")]
    pub input: PathBuf,

    /// Where to write the IR, as bitcode if the name ends in `.bc`; `-` is standard output
    #[arg(short, long, value_name = "OUT.ll", default_value = "-")]
    pub output: PathBuf,

    /// Write text, whatever the output is named
    #[arg(short = 'S')]
    text: bool,

    /// Write bitcode, whatever the output is named
    #[arg(long, conflicts_with = "text")]
    emit_bitcode: bool,

    /// Write no IR
    #[arg(long)]
    pub disable_output: bool,

    /// How many threads to use; the output does not depend on it [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,

    #[command(flatten)]
    pub pipeline: PipelineArguments,
}

impl OptArguments {
    pub fn writes_bitcode(&self) -> bool {
        let is_named_so = self.output.extension().is_some_and(|extension| extension == "bc");
        !self.disable_output && (self.emit_bitcode || is_named_so && !self.text)
    }
}

/// Optimize IR and compile it to a WebAssembly module or object
#[derive(Args)]
pub(crate) struct CompileArguments {
    /// The IR to read, as text or bitcode; `-` is standard input. Several files are linked into one
    #[arg(value_name = "IN.ll", required = true)]
    pub inputs: Vec<PathBuf>,

    /// Where to write the WebAssembly; `-` is standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,

    /// Write a relocatable object for wasm-ld, not a finished module
    #[arg(short = 'c')]
    object: bool,

    /// Write a shared library for Pyodide or Emscripten
    #[arg(long, conflicts_with = "object")]
    side_module: bool,

    #[command(flatten)]
    code: CodeOptions,

    /// How many threads to use; the output does not depend on it [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,

    #[command(flatten)]
    pub pipeline: PipelineArguments,
}

impl CompileArguments {
    pub(crate) fn code(&self) -> CodeOptions {
        let mut code = self.code.clone();
        code.output = match (self.object, self.side_module) {
            (true, _) => OutputKind::Object,
            (_, true) => OutputKind::SideModule,
            _ => OutputKind::Module,
        };
        code.print_functions.clone_from(&self.pipeline.printing.filter_print_funcs);
        if let Some(url) = code.source_map.as_mut().filter(|url| url.is_empty()) {
            *url = self.source_map_path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        }
        code
    }

    pub(crate) fn source_map_path(&self) -> PathBuf {
        self.output.with_added_extension("map")
    }
}

/// The commands and their options, to generate manual pages and completions from.
pub fn command() -> clap::Command {
    let mut parser = Command::command();
    parser.build();
    parser
}

/// The flag for the option whose field has this name.
pub(crate) fn spell(field: &str) -> String {
    let parser = command();
    let options = parser.get_subcommands().flat_map(|it| it.get_arguments());
    match options.filter(|it| it.get_id() == field).find_map(Arg::get_long) {
        Some(flag) => format!("--{flag}"),
        None if field == "args" => "-- ARGS".into(),
        None => field.into(),
    }
}

pub(crate) fn parse(words: impl IntoIterator<Item = OsString>, system: &dyn System) -> Result<Command, clap::Error> {
    let mut parser = Command::command();
    let mut words: Vec<OsString> = words.into_iter().collect();
    let runs_wasm = wasm_file::end_options(&mut words, &parser, system);
    let matches = parser.try_get_matches_from_mut(spelling::normalize(words))?;
    let command = Command::from_arg_matches(&matches).map_err(|error| error.format(&mut parser))?;
    if let (Command::Check(arguments), Some((name, given))) = (&command, matches.subcommand())
        && !arguments.pipeline.is_given()
        && let Some(option) = first_pipeline_option(given)
        && let Some(check) = parser.find_subcommand_mut(name)
    {
        let message = match arguments.against {
            Some(_) => format!("'{option}' cannot be used with '--against', which runs no passes"),
            None => format!("'{option}' needs a pipeline, such as '-O2': comparing @tgt with @src runs no passes"),
        };
        return Err(check.error(ErrorKind::ArgumentConflict, message));
    }
    if let (Command::Run(arguments), Some((name, given)), true) = (&command, matches.subcommand(), runs_wasm)
        && let Some(option) = first_pipeline_option(given).or(arguments.threads.map(|_| "--threads".into()))
        && let Some(run) = parser.find_subcommand_mut(name)
    {
        let message = format!("'{option}' cannot be used with a WebAssembly file, which is compiled already");
        return Err(run.error(ErrorKind::ArgumentConflict, message));
    }
    Ok(command)
}

/// An option on the command line that tunes passes or reports on them.
fn first_pipeline_option(given: &ArgMatches) -> Option<String> {
    let options = PipelineArguments::augment_args(clap::Command::default());
    let is_given = |option: &&Arg| given.value_source(option.get_id().as_str()) == Some(ValueSource::CommandLine);
    let option = options.get_arguments().find(is_given)?;
    option.get_long().map(|long| format!("--{long}")).or(option.get_short().map(|short| format!("-{short}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arguments_are_consistent() {
        Command::command().debug_assert();
    }

    /// The arguments of a command bring their description with them, when they are added at last.
    #[test]
    fn each_command_keeps_its_description() {
        let built = command();
        for listed in Command::command().get_subcommands() {
            assert_eq!(built.find_subcommand(listed.get_name()).unwrap().get_about(), listed.get_about());
        }
    }

    #[test]
    fn options_are_named_by_their_flags() {
        let fields = ["ignore_optnone", "features", "inputs", "exports", "args"];
        assert_eq!(fields.map(spell), ["--ignore-optnone", "--mattr", "--inputs", "--export", "-- ARGS"]);
    }
}
