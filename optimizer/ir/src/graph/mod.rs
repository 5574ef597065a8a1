//! The graph algorithms that the verifier, the passes and the code generator share.

mod cfg;
mod dominators;
mod post_dominators;
mod scc;

pub use cfg::Cfg;
pub use dominators::DomTree;
pub use post_dominators::PostDomTree;
pub use scc::SccFinder;
