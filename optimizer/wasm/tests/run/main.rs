//! Tests that compile IR and run the result under Node.

mod calls;
mod control;
mod data;
mod exceptions;
mod features;
mod generated;
mod harness;
mod integers;
mod legalize;
mod memory;
mod objects;
mod refusals;
mod runtime;
mod traps;
