//! Facts about functions and modules that passes build on.

mod call_graph;
mod graphs;
pub(crate) mod references;

pub use call_graph::CallGraph;
