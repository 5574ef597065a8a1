//! Running programs, and checking passes.

use llathe_check::{self as check, Checker};
use llathe_cli::driver;
use llathe_interpreter::{Limits, interpret};
use llathe_ir::{Module, Serial};
use llathe_libc::{Captured, Entry, EntryError, StopKind};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::failure::{ErrorKind, Failure};
use crate::job::Job;
use crate::report::Warning;

/// How hard `check` looks.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct SearchOptions {
    /// How many inputs to try on each changed function. The default is 48 with a pipeline, and else 2000.
    inputs: Option<u32>,
    /// Other seeds give other inputs.
    seed: u32,
    /// Goes on after a counterexample.
    keep_going: bool,
}

/// What is run, and how.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct ProgramOptions {
    /// Calls this function in place of `main`, and prints its result.
    invoke: Option<String>,
    /// The arguments of `main`. For an invoked function each is a number, or for a pointer the text it points to.
    args: Vec<String>,
    /// The program's standard input.
    input: String,
    /// Stops the interpreter after this many instructions.
    max_steps: Option<u32>,
    /// Stops the interpreter when the program holds this many bytes.
    max_memory: Option<u32>,
}

/// How a program ended.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Ending {
    /// The exit code, unless the program was stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    exit_code: Option<i32>,
    /// Why it was stopped: a trap, undefined behaviour with its call stack, a limit, or a missing function.
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<String>,
    /// The line of the input at which the interpreter stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    stdout: String,
    stderr: String,
    warnings: Vec<Warning>,
}

/// How a compiled program is started.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Start {
    entry: &'static str,
    warnings: Vec<Warning>,
}

/// What `check` found.
#[derive(Serialize)]
pub(crate) struct Findings {
    report: check::Report,
    warnings: Vec<Warning>,
}

/// What `check` compares.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Comparison {
    Steps,
    Pair,
    /// The last input with those before it.
    Against,
}

impl Job<'_> {
    pub(crate) fn check(&self, comparison: &Comparison, search: &SearchOptions) -> Result<Findings, Failure> {
        let mut options = check::Options::default();
        let usual = if matches!(comparison, Comparison::Steps) { options.inputs } else { driver::PAIR_INPUTS };
        (options.inputs, options.seed) = (search.inputs.unwrap_or(usual), search.seed.into());
        options.keep_going = search.keep_going;
        let incomparable = |error| Failure::new(ErrorKind::Input, error);
        let mut warnings = Vec::new();
        let report = match comparison {
            Comparison::Pair => check::functions(&self.load()?, "src", "tgt", &options).map_err(incomparable),
            Comparison::Against => {
                let (before, after) = self.inputs.paths.split_at(self.inputs.paths.len().saturating_sub(1));
                check::modules(&self.load_from(before)?, &self.load_from(after)?, &options).map_err(incomparable)
            }
            Comparison::Steps => {
                let (pipeline, mut checker) = (self.pipeline(None)?, Checker::new(options));
                let result = self.run(&pipeline, &mut self.load()?, Some(&mut checker));
                Ok(driver::checked(checker, result.map(|finished| warnings = finished.warnings))?)
            }
        }?;
        Ok(Findings { report, warnings })
    }

    pub(crate) fn interpret(&self, program: &ProgramOptions) -> Result<Ending, Failure> {
        let pipeline = self.pipeline(None)?;
        let mut module = self.load()?;
        let entry = add_entry(&mut module, program)?;
        let warnings = self.run(&pipeline, &mut module, None)?.warnings;
        let (mut limits, mut console) = (Limits::default(), Captured::default());
        limits.steps = program.max_steps.map_or(limits.steps, u64::from);
        limits.memory = program.max_memory.map_or(limits.memory, u64::from);
        console.input = program.input.clone().into();
        console.clock = Some(crate::library::now);
        let ending = interpret(&module, &entry, limits, &mut console);
        let failure = ending.as_ref().err().filter(|failure| !matches!(failure.stop.kind, StopKind::Exit(_)));
        Ok(Ending {
            exit_code: ending.as_ref().ok().map(|finished| finished.code),
            failure: failure.map(ToString::to_string),
            line: failure.and_then(|failure| self.inputs.line(failure.stack.first()?.position)),
            stdout: String::from_utf8_lossy(&console.output).into_owned(),
            stderr: String::from_utf8_lossy(&console.errors).into_owned(),
            warnings,
        })
    }

    /// Hands over a module that exports the program's entry.
    pub(crate) fn compile_program(&self, program: &ProgramOptions) -> Result<Start, Failure> {
        let code = driver::program_options();
        let (mut module, sources) = self.load_code()?;
        let entry = add_entry(&mut module, program)?.name();
        driver::prepare_for_wasm(&mut module, &code, &Serial).map_err(|diagnostic| self.inputs.failure(&diagnostic))?;
        self.generate(module, &sources, code).map(|report| Start { entry, warnings: report.warnings })
    }
}

fn add_entry(module: &mut Module, program: &ProgramOptions) -> Result<Entry, Failure> {
    driver::add_entry(module, program.invoke.as_deref(), &program.args).map_err(|error| {
        Failure::new(if matches!(error, EntryError::Missing(_)) { ErrorKind::Input } else { ErrorKind::Usage }, error)
    })
}
