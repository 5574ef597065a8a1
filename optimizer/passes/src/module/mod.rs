//! Passes that look at more than one function.

pub(crate) mod globaldce;
pub(crate) mod inline;
pub(crate) mod internalize;
pub(crate) mod replace_calls;
