//! Facts about the control-flow graph that the verifier, the passes and the code generator all need.

mod cfg;
mod dominators;
mod post_dominators;

pub use cfg::Cfg;
pub use dominators::DomTree;
pub use post_dominators::PostDomTree;
