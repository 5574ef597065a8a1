//! Passes that move a part of a function into a new one.

pub(crate) mod attributes;
mod extract;
pub(crate) mod loop_extract;
pub(crate) mod partial_inliner;
mod region;
