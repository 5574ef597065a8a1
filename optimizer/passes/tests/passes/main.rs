//! Passes tested as text in, text out.

mod control;
mod globals;
mod graphs;
mod gvn;
mod inline;
mod machine;
mod memory;
mod pipelines;
mod random;
mod rebuilding;
mod refprune;
mod refprune_runs;
mod simplifycfg;
mod sroa;
mod support;
mod values;
