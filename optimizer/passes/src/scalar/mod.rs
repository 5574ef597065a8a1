//! Passes over one function.

pub(crate) mod dce;
