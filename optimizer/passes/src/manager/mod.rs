//! The pass manager: what a pass is, how passes are found by name, and how a pipeline of them runs.
//!
//! A [`Registry`] makes each [`Pass`] that a [`PipelineBuilder`] names. The finalized [`Pipeline`] is run by `run`,
//! which hands passes a [`PassContext`], tells [`Listener`]s of each step and gathers a [`Report`].

mod analyses;
mod assumptions;
mod bodies;
mod context;
mod error;
mod info;
mod library;
mod listeners;
mod pass;
mod pass_builder;
mod pipeline;
mod pipeline_builder;
mod registry;
mod remarks;
mod requirements;
mod run;
mod statistics;
mod syntax;
mod timing;
mod tuning;

pub use analyses::{Analyses, Analysis, Dependence};
pub use assumptions::AliasAnalyses;
use assumptions::Assumptions;
pub use context::{Callees, PassContext};
pub use error::{PipelineError, RunError, Violation};
pub use info::{PassId, PassInfo, PassKind};
pub use library::LibraryInfo;
pub use listeners::{ChangeStyle, Event, IrPrinter, Listener, OptBisect, PrintOptions, Selection, unified_diff};
pub use pass::{
    CallGraphPass, FunctionPass, LoopPass, LoweringPass, ModulePass, Outcome, Pass, PassError, PassResult, Stage,
};
pub use pass_builder::PassBuilder;
pub use pipeline::{FunctionPipeline, Pipeline, Step};
pub use pipeline_builder::PipelineBuilder;
pub use registry::{Parameters, Registry};
pub use remarks::{Remark, RemarkFilter, RemarkFilterError, RemarkKind, SourceLocation};
pub use run::{FunctionPassManager, Printout, Report, RunOptions};
pub use statistics::Statistics;
pub use timing::{Clock, Span, StepTime, TimerError, Timers, Timings};
pub use tuning::{Tuning, TuningError};
