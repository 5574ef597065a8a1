//! Tests that compile IR and run the result under Node.

mod control;
mod features;
mod generated;
mod harness;
mod integers;
mod legalize;
mod memory;
mod objects;
mod refusals;
mod runtime;
