//! What each step of a pipeline did to each function.
//!
//! A trace keeps no IR. [`record`] notes only where things changed. Because a pipeline is deterministic, [`follow`] and
//! [`print_module`] run it again to see one function's versions, or the module at one step.
//!
//! A step is a position in the pipeline, and stands for the moment after it. -1 is the input.

mod follow;
mod module;
mod record;
mod snapshot;

use std::hash::{Hash, Hasher};

use llathe_ir::Function;

pub(crate) use follow::follow;
pub(crate) use module::print_module;
pub(crate) use record::record;

const INPUT: i32 = -1;

/// Tells a function's versions apart by what a snapshot shows, as a pass may edit a function and leave it as it was.
fn fingerprint(f: Function<'_>, text: &str) -> u64 {
    // The default hasher has fixed keys, and 64 bits on wasm32 too.
    let mut hasher = std::hash::DefaultHasher::new();
    text.hash(&mut hasher);
    f.insts().for_each(|inst| inst.hash(&mut hasher));
    hasher.finish()
}
