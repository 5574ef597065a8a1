//! Tests of the passes that generate their input or need the Rust API. The others are file tests, in `tests/ir`.

mod graphs;
mod growth;
mod inline;
mod machine;
mod pipelines;
mod random;
mod rebuilding;
mod reference;
mod refprune;
mod refprune_runs;
mod reports;
mod support;
