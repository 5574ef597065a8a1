//! Analyses, passes and the pass manager of llathe.

pub mod analysis;
mod catalogue;
mod coro;
mod loops;
mod manager;
mod module;
mod pattern;
mod presets;
mod refprune;
mod report;
mod scalar;
mod simplify;
mod utils;
mod vectorize;

// Building a pipeline.
pub use manager::{
    AliasAnalyses, FunctionPipeline, LibraryInfo, PassBuilder, Pipeline, PipelineBuilder, PipelineError, Step, Tuning,
    TuningError,
};
pub use presets::OptLevel;
pub use refprune::{RefPrune, RefPruneStats, RefPruneSubpasses};

// Running it, and what a run reports.
pub use coro::CoroutineError;
pub use manager::{
    FunctionPassManager, Printout, Remark, RemarkFilter, RemarkFilterError, RemarkKind, Report, RunError, RunOptions,
    SourceLocation, Statistics, Violation,
};

// Watching and timing a run.
pub use manager::{
    ChangeStyle, Clock, Event, IrPrinter, Listener, OptBisect, PrintOptions, Selection, Span, StepTime, TimerError,
    Timers, Timings, unified_diff,
};

// Writing and registering passes and analyses.
pub use manager::{
    Analyses, Analysis, CallGraphPass, Callees, Dependence, FunctionPass, LoopPass, LoweringPass, ModulePass, Outcome,
    Parameters, Pass, PassContext, PassError, PassId, PassInfo, PassKind, PassResult, Registry, Stage,
};

// For the driver.
pub use module::reachable::Reachable;

// For the code generator.
pub use analysis::library::forbids_builtin;
pub use report::graphs::control_flow_graph;
pub use scalar::sroa::promote_copied_bytes;
