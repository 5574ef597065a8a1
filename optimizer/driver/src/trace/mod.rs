//! What each step of a pipeline did to each function.
//!
//! A trace keeps no IR. [`record`] notes only where things changed. Because a pipeline is deterministic, [`follow`] and
//! [`module_at`] run it again to see one function's versions, or the module at one step.
//!
//! A step is a position in the pipeline, and stands for the moment after it. -1 is the input.

mod calls;
mod follow;
mod module;
mod record;
mod snapshot;

use std::hash::{Hash, Hasher};

use llathe_ir::Function;

pub use calls::{CallGraph, CallGraphNode, CallLog, CallLogs, Calls};
pub use follow::{Followed, History, Provenance, Version, follow};
pub use module::module_at;
pub use record::{Change, Recording, TraceStep, Traced, TracedFunction, record};
pub use snapshot::{Edge, Snapshot, SnapshotBlock, SnapshotInstruction, SnapshotLoop};

/// The step that stands for the input.
pub const INPUT: i32 = -1;

/// Tells a function's versions apart by what a snapshot shows, as a pass may edit a function and leave it as it was.
fn fingerprint(f: Function<'_>, text: &str) -> u64 {
    // The default hasher has fixed keys, and 64 bits on wasm32 too.
    let mut hasher = std::hash::DefaultHasher::new();
    text.hash(&mut hasher);
    f.insts().for_each(|inst| inst.hash(&mut hasher));
    hasher.finish()
}
