//! Facts about functions and modules that passes build on.

pub(crate) mod address;
pub(crate) mod alias;
mod call_graph;
pub(crate) mod call_sites;
pub(crate) mod canonical_loop;
pub(crate) mod dependence;
pub(crate) mod evolution;
pub(crate) mod frontiers;
mod graphs;
pub(crate) mod known_bits;
pub(crate) mod library;
mod loops;
pub(crate) mod memory_dependence;
pub(crate) mod memory_states;
pub(crate) mod references;
pub(crate) mod value_ranges;

#[doc(hidden)]
pub use alias::metadata_separates;
pub use call_graph::CallGraph;
pub use loops::{Loop, LoopForest};
