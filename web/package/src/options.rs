//! The options that users pass. The comments on them are the documentation of their TypeScript types.

use llathe_passes::{LibraryInfo, RunOptions};
use serde::Deserialize;
use tsify::Tsify;

use crate::channel;
use crate::failure::Failure;

/// Adjusts the passes of a pipeline. What is left out, the level decides.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Tuning {
    /// The cost up to which a call is inlined.
    inline_threshold: Option<i32>,
    /// Whether loops are unrolled.
    unroll_loops: Option<bool>,
    /// Whether loops are vectorized.
    vectorize_loops: Option<bool>,
    /// Whether vectorized loops may do several vectors in one round.
    interleave_loops: Option<bool>,
    /// Whether straight-line code is vectorized.
    vectorize_slp: Option<bool>,
    /// `false` tells passes that the target has no C library.
    simplify_library_calls: Option<bool>,
    /// The names that `internalize` leaves visible. `*` stands for any characters.
    public_symbols: Vec<String>,
}

impl From<&Tuning> for llathe_passes::Tuning {
    fn from(given: &Tuning) -> Self {
        let mut tuning = Self::default();
        tuning.inline_threshold = given.inline_threshold;
        tuning.loop_unrolling = given.unroll_loops;
        tuning.loop_vectorization = given.vectorize_loops;
        tuning.loop_interleaving = given.interleave_loops;
        tuning.slp_vectorization = given.vectorize_slp;
        tuning.library = (given.simplify_library_calls == Some(false)).then(LibraryInfo::none);
        tuning.public_symbols.clone_from(&given.public_symbols);
        tuning
    }
}

/// Which passes run, and what they report.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct PipelineOptions {
    /// The passes, in LLVM's syntax. The default is `default<O2>`, and the empty string runs none.
    pub passes: Option<String>,
    pub tuning: Tuning,
    /// Also optimizes functions marked `optnone`, as all are in clang's -O0 output.
    pub ignore_optnone: bool,
    /// Verifies the IR after every pass.
    pub verify_each: bool,
    /// Collects what the passes count.
    pub statistics: bool,
    /// Times each step.
    pub timings: bool,
    /// Collects what the passes say about single places.
    pub remarks: bool,
}

impl PipelineOptions {
    pub(crate) fn pipeline_text(&self) -> &str {
        self.passes.as_deref().unwrap_or("default<O2>")
    }

    pub(crate) fn run_options(&self) -> RunOptions {
        let mut options = RunOptions::default();
        options.verify_each = self.verify_each;
        options.statistics = self.statistics;
        options.remarks = self.remarks;
        options.timers = self.timings.then(channel::timers);
        options
    }
}

/// A module that runs as it is, a relocatable object for `wasm-ld`, or a shared library for Pyodide.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum OutputKind {
    #[default]
    Module,
    Object,
    SideModule,
}

/// What the code generator writes.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct CodeOptions {
    /// The default is `"module"`.
    output: OutputKind,
    /// The functions and variables that a module exports. The default is every function with external linkage.
    exports: Vec<String>,
    /// The bytes of stack in a module. The default is 1 MiB.
    stack_size: Option<u32>,
    /// Switches features on or off for every function, as in `"+simd128,-sign-ext"`.
    pub features: Option<String>,
    /// The instructions that catch exceptions. The default is `"legacy"`.
    exceptions: Encoding,
    /// Returns structs and wide integers as several values, not through a pointer. This changes the ABI.
    multivalue_abi: bool,
    /// Makes a source map from the debug locations, and names this URL for it in the module.
    source_map: Option<String>,
}

/// `try` and `catch`, which every browser has, or `try_table` of WebAssembly 3.0.
#[derive(Clone, Copy, Default, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Encoding {
    #[default]
    Legacy,
    Standard,
}

impl TryFrom<&CodeOptions> for llathe_wasm::Options {
    type Error = Failure;

    fn try_from(given: &CodeOptions) -> Result<Self, Failure> {
        let is_for_module = !given.exports.is_empty() || given.stack_size.is_some() || given.source_map.is_some();
        if given.output == OutputKind::Object && is_for_module {
            return Err(Failure::usage(
                "an object has no `exports`, `stackSize` or `sourceMap`; its linker decides those",
            ));
        }
        let mut options = Self::default();
        options.output = match given.output {
            OutputKind::Module => llathe_wasm::Output::Module,
            OutputKind::Object => llathe_wasm::Output::Object,
            OutputKind::SideModule => llathe_wasm::Output::SideModule,
        };
        options.exports.clone_from(&given.exports);
        options.stack_size = given.stack_size.unwrap_or(options.stack_size);
        options.exceptions = match given.exceptions {
            Encoding::Legacy => llathe_wasm::Exceptions::Legacy,
            Encoding::Standard => llathe_wasm::Exceptions::Standard,
        };
        options.multivalue_abi = given.multivalue_abi;
        options.source_map.clone_from(&given.source_map);
        Ok(options)
    }
}
