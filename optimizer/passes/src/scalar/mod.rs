//! Passes over one function.

pub(crate) mod adce;
pub(crate) mod aggressive_instcombine;
pub(crate) mod copy_propagation;
pub(crate) mod correlated_propagation;
pub(crate) mod dce;
pub(crate) mod dse;
pub(crate) mod early_cse;
pub(crate) mod flag_elimination;
pub(crate) mod gvn;
pub(crate) mod instcombine;
pub(crate) mod instsimplify;
pub(crate) mod jump_threading;
pub(crate) mod lower;
pub(crate) mod mem2reg;
pub(crate) mod memcpyopt;
pub(crate) mod newgvn;
pub(crate) mod normalize;
pub(crate) mod reassociate;
pub(crate) mod reg2mem;
pub(crate) mod sccp;
pub(crate) mod simplifycfg;
pub(crate) mod sink;
pub(crate) mod sroa;
pub(crate) mod tail_merge;
pub(crate) mod tailcallelim;
