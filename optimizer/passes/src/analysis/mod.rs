//! Facts about functions and modules that passes build on.

pub(crate) mod address;
pub(crate) mod alias;
pub(crate) mod call_graph;
pub(crate) mod call_sites;
pub(crate) mod conditions;
pub(crate) mod dependence;
pub(crate) mod dominance_frontiers;
mod graphs;
pub(crate) mod heat;
pub(crate) mod known_bits;
pub(crate) mod library;
mod loops;
pub(crate) mod memory_dependence;
pub(crate) mod memory_ssa;
pub(crate) mod references;
pub(crate) mod scev;
pub(crate) mod simplified_loop;
pub(crate) mod value_ranges;

pub use alias::metadata_separates;
pub use call_graph::CallGraph;
pub use loops::{Loop, LoopForest};
