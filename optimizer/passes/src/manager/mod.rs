//! The pass manager: what a pass is, how passes are found by name, and how a pipeline of them runs.

mod analyses;
mod context;
mod log;
mod pass;
mod pipeline;
mod registry;
mod run;
mod syntax;

pub use analyses::{Analyses, Analysis, Dependence};
pub use context::{Callees, PassContext};
pub use log::{Remark, RemarkKind, Statistics};
pub use pass::{CallGraphPass, FunctionPass, ModulePass, Outcome, Pass, PassError, PassInfo, PassKind, PassResult};
pub use pipeline::{Pipeline, PipelineBuilder, PipelineError};
pub use registry::{Parameters, Registry};
pub use run::{Report, RunError, RunOptions};
