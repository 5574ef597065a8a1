//! Passes tested as text in, text out.

mod control;
mod globals;
mod graphs;
mod growth;
mod gvn;
mod inline;
mod machine;
mod memory;
mod module;
mod pipelines;
mod random;
mod rebuilding;
mod reference;
mod refprune;
mod refprune_runs;
mod reports;
mod simplifycfg;
mod sroa;
mod support;
mod values;
