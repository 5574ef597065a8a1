//! Passes that look at more than one function.

pub(crate) mod argpromotion;
pub(crate) mod constmerge;
pub(crate) mod deadargelim;
pub(crate) mod edits;
pub(crate) mod function_attrs;
pub(crate) mod globaldce;
pub(crate) mod globalopt;
pub(crate) mod inline;
pub(crate) mod internalize;
pub(crate) mod ipsccp;
pub(crate) mod mergefunc;
pub(crate) mod outline;
pub(crate) mod reachable;
pub(crate) mod replace_calls;
mod sections;
pub(crate) mod size_attrs;
pub(crate) mod specialize;
pub(crate) mod strip;
pub(crate) mod switch_tables;
