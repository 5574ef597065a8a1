//! Facts about the control-flow graph that the verifier, the passes and the code generator all need.

mod cfg;
mod dominators;

pub use cfg::Cfg;
pub use dominators::DomTree;
