//! Passes that tell people about the code and leave it as it is.

pub(crate) mod aliases;
pub(crate) mod counts;
pub(crate) mod debug_info;
pub(crate) mod graphs;
pub(crate) mod lint;
mod picture;
pub(crate) mod ranges;
pub(crate) mod regions;
