//! Passes over one function.

pub(crate) mod copy_propagation;
pub(crate) mod dce;
pub(crate) mod flag_elimination;
pub(crate) mod gvn;
pub(crate) mod instcombine;
pub(crate) mod mem2reg;
pub(crate) mod sccp;
pub(crate) mod simplifycfg;
pub(crate) mod sroa;
