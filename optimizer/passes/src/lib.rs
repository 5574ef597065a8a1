//! Analyses, passes and the pass manager of llathe.

pub mod analysis;
mod catalogue;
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

pub use analysis::library::forbids_builtin;
pub use manager::*;
pub use presets::OptLevel;
pub use refprune::{RefPrune, RefPruneStats, RefPruneSubpasses};
pub use scalar::sroa::promote_copied_bytes;
