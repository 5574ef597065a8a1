//! The arguments that choose and tune the passes, which every command that optimizes shares.

use clap::Args;
use llathe_passes::{AliasAnalyses, LibraryInfo, OptLevel, Pipeline, PipelineError, RunOptions, Tuning};

use super::reports::{MeasureArguments, PrintArguments, RemarkArguments};
use crate::{Diagnostic, Host, driver};

#[derive(Args)]
#[command(next_help_heading = "Pipeline")]
pub(crate) struct PipelineArguments {
    /// Run a default pipeline: -O0 (no passes), -O1, -O2, -O3, -Os or -Oz
    #[arg(short = 'O', value_name = "LEVEL", value_parser = level, conflicts_with = "passes")]
    level: Option<OptLevel>,

    /// Run these passes, in LLVM's syntax: 'default<O2>', 'function(sroa,gvn),globaldce'
    #[arg(short, long, value_name = "PIPELINE")]
    passes: Option<String>,

    /// Also optimize functions marked `optnone`, as all are in clang's -O0 output
    #[arg(long)]
    pub ignore_optnone: bool,

    /// Inline calls up to this cost, in place of the level's own threshold
    #[arg(long, value_name = "COST", allow_negative_numbers = true)]
    inline_threshold: Option<i32>,

    /// Allow or forbid unrolling loops
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    unroll_loops: Option<bool>,

    /// Allow or forbid vectorizing loops
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    vectorize_loops: Option<bool>,

    /// Allow or forbid interleaving vectorized loops
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    interleave_loops: Option<bool>,

    /// Allow or forbid vectorizing straight-line code
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    vectorize_slp: Option<bool>,

    /// The same as --unroll-loops=false
    #[arg(long, conflicts_with = "unroll_loops")]
    disable_loop_unrolling: bool,

    /// Tell passes that the target has no C library
    #[arg(long)]
    disable_simplify_libcalls: bool,

    /// The alias analyses to consult: default, or some of basic-aa, tbaa, scoped-noalias-aa, globals-aa and scev-aa
    #[arg(long, value_name = "NAME,...")]
    aa_pipeline: Option<AliasAnalyses>,

    /// The names that the `internalize` pass leaves visible; `*` stands for any characters
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    internalize_public_api_list: Vec<String>,

    /// Verify the IR after every pass
    #[arg(long)]
    verify_each: bool,

    /// Verify after every pass, and check what each pass says that it changed and preserved
    #[arg(long)]
    enforce: bool,

    #[command(flatten)]
    pub printing: PrintArguments,

    #[command(flatten)]
    pub measures: MeasureArguments,

    #[command(flatten)]
    pub remarks: RemarkArguments,
}

impl PipelineArguments {
    pub(crate) fn is_given(&self) -> bool {
        self.level.is_some() || self.passes.is_some()
    }

    /// The pipeline that was asked for, or else that of the level `default`. With `codegen`, it ends in WebAssembly.
    pub(crate) fn build(
        &self,
        default: OptLevel,
        codegen: Option<llathe_wasm::Options>,
    ) -> Result<Pipeline, Diagnostic> {
        self.try_build(default, codegen).map_err(|error| match error {
            PipelineError::UnknownPass { .. } => Diagnostic::usage(error).help("`llathe passes` lists them all"),
            _ => Diagnostic::usage(error),
        })
    }

    fn try_build(&self, default: OptLevel, codegen: Option<llathe_wasm::Options>) -> Result<Pipeline, PipelineError> {
        let text = self.passes.clone().unwrap_or_else(|| format!("default<{:?}>", self.level.unwrap_or(default)));
        let registry = driver::registry(codegen)?;
        self.printing.check_names(&registry)?;
        driver::pipeline(&text, &registry, self.tuning())
    }

    fn tuning(&self) -> Tuning {
        let mut tuning = Tuning::default();
        tuning.inline_threshold = self.inline_threshold;
        tuning.loop_unrolling = self.unroll_loops.or(self.disable_loop_unrolling.then_some(false));
        tuning.loop_vectorization = self.vectorize_loops;
        tuning.loop_interleaving = self.interleave_loops;
        tuning.slp_vectorization = self.vectorize_slp;
        tuning.library = self.disable_simplify_libcalls.then(LibraryInfo::none);
        tuning.alias_analyses = self.aa_pipeline.unwrap_or_default();
        tuning.public_symbols.clone_from(&self.internalize_public_api_list);
        tuning
    }

    pub(crate) fn run_options(&self, host: &dyn Host) -> Result<RunOptions, Diagnostic> {
        let mut options = RunOptions::default();
        options.compact = true;
        options.verify_each = self.verify_each;
        options.enforce = self.enforce;
        options.statistics = self.measures.stats;
        options.remarks = self.remarks.are_wanted();
        options.trace = self.measures.trace.is_some();
        if options.trace || self.measures.time_passes {
            let timers =
                host.timers().ok_or_else(|| Diagnostic::usage("there is no clock here to time passes with"))?;
            timers.set_enabled(true);
            options.timers = Some(timers);
        }
        Ok(options)
    }
}

fn level(text: &str) -> Result<OptLevel, String> {
    format!("O{text}").parse()
}
