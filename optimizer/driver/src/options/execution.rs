//! The options of `run` and `check`.

use llathe_interpreter::Limits;
use llathe_libc::Entry;
use llathe_wasm::Features;
use serde::{Deserialize, Serialize};

use super::Spelling;
use crate::Error;

/// What is run, and how.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ProgramOptions {
    /// The arguments of `main`. For an invoked function each is a value, or for a pointer what it points to: text,
    /// `i32[1, 2, 3]` or `{i32 1, double 2.5}`.
    #[cfg_attr(feature = "clap", arg(value_name = "ARGS", last = true))]
    pub args: Vec<String>,

    /// Call this function in place of `main`, and print its result and the arrays and structs that it has changed.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub invoke: Option<String>,

    /// For an invoked function: names memory that arguments may point to, as `list = {i32 1, ptr list}`, fills a
    /// variable, as `@limit = i32 5`, or stands in for a function with its results, as `@next = 1, 2`.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME=VALUE"))]
    pub define: Vec<String>,

    /// The program's standard input.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub input: String,

    /// Interpret the IR, and report undefined behaviour. Nothing is optimized then, unless passes are named.
    #[cfg_attr(feature = "clap", arg(long))]
    pub interpret: bool,

    /// Stop the interpreter after this many instructions. The default is a billion.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub max_steps: Option<u64>,

    /// Stop the interpreter when the program holds this many bytes. The default is 256 MiB.
    #[cfg_attr(feature = "clap", arg(long, value_name = "BYTES", value_parser = super::byte_count))]
    pub max_memory: Option<u32>,

    /// The bytes of stack in a compiled program. The default is 8 MiB.
    #[cfg_attr(feature = "clap", arg(long, value_name = "BYTES", value_parser = super::byte_count))]
    pub stack_size: Option<u32>,
}

impl ProgramOptions {
    /// How the program is compiled, unless it is interpreted.
    pub(crate) fn code(&self, spell: Spelling) -> Result<Option<llathe_wasm::Options>, Error> {
        let given = [("define", !self.define.is_empty() && self.invoke.is_none())];
        Error::refuse_options(&given, &|| format!("`main`; it needs `{}`", spell("invoke")), spell)?;
        if self.interpret {
            let given = [("stack_size", self.stack_size.is_some())];
            return Error::refuse_options(&given, &|| format!("`{}`", spell("interpret")), spell).map(|()| None);
        }
        let limits = [("max_steps", self.max_steps.is_some()), ("max_memory", self.max_memory.is_some())];
        Error::refuse_options(&limits, &|| format!("a compiled program; it needs `{}`", spell("interpret")), spell)?;
        let mut options = llathe_wasm::Options::default();
        (options.exports, options.stack_size) = (vec![Entry::NAME.into()], self.stack_size.unwrap_or(8 << 20));
        // The command's engine has neither.
        options.unavailable = Features::EXCEPTION_HANDLING | Features::ATOMICS;
        Ok(Some(options))
    }

    pub(crate) fn refuse_for_wasm(&self, spell: Spelling) -> Result<(), Error> {
        let given = [
            ("interpret", self.interpret),
            ("stack_size", self.stack_size.is_some()),
            ("define", !self.define.is_empty()),
        ];
        Error::refuse_options(&given, &|| "a WebAssembly file, which is compiled and linked already".into(), spell)
    }

    pub(crate) fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.steps = self.max_steps.unwrap_or(limits.steps);
        limits.memory = self.max_memory.map_or(limits.memory, u64::from);
        limits
    }
}

/// How hard `check` looks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct CheckOptions {
    /// How many inputs to try on each changed function. The default is 48 with a pipeline, and else 2000.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub inputs: Option<u32>,

    /// Other seeds give other inputs.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t = 0))]
    pub seed: u64,

    /// The steps that the prover may take for each changed function; 0 only tests. The default is 300,000 with a
    /// pipeline, and else 200,000,000.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub proof_steps: Option<u64>,

    /// How many iterations of a loop a proof covers. The default is 2 with a pipeline, and else 8.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub iterations: Option<u32>,

    /// Go on after a counterexample.
    #[cfg_attr(feature = "clap", arg(long))]
    pub keep_going: bool,
}

impl CheckOptions {
    pub(crate) fn resolve(&self, has_pipeline: bool, spell: Spelling) -> Result<llathe_check::Options, Error> {
        if self.inputs == Some(0) {
            return Err(Error::bad_option(&spell("inputs"), "0 would test nothing"));
        }
        if self.iterations == Some(0) {
            return Err(Error::bad_option(&spell("iterations"), "0 would prove nothing of a loop"));
        }
        let mut options = if has_pipeline { llathe_check::Options::default() } else { llathe_check::Options::THOROUGH };
        options.inputs = self.inputs.unwrap_or(options.inputs);
        options.proof_steps = self.proof_steps.unwrap_or(options.proof_steps);
        options.iterations = self.iterations.unwrap_or(options.iterations);
        (options.seed, options.keep_going) = (self.seed, self.keep_going);
        Ok(options)
    }
}
