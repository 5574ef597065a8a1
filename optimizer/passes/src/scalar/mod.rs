//! Passes over one function.

pub(crate) mod dce;
pub(crate) mod gvn;
pub(crate) mod instcombine;
pub(crate) mod mem2reg;
pub(crate) mod sccp;
pub(crate) mod simplifycfg;
pub(crate) mod sroa;
