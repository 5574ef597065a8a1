//! Facts about functions and modules that passes build on.

pub(crate) mod address;
pub(crate) mod alias;
mod call_graph;
pub(crate) mod frontiers;
mod graphs;
pub(crate) mod known_bits;
mod loops;
pub(crate) mod memory_states;
pub(crate) mod references;

#[doc(hidden)]
pub use alias::metadata_separates;
pub use call_graph::CallGraph;
pub use loops::{Loop, LoopForest};
