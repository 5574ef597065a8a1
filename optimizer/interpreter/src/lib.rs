//! Runs LLVM IR as LangRef says, and finds undefined behaviour.
//!
//! - [`interpret`] runs a program on the C library of [`llathe_libc`], and reports a fault with its call stack.
//! - [`refinement`] runs a function before and after a change on one input, which is what `llathe-check` builds on.
//!
//! Nothing here uses files, clocks or threads.

#![deny(missing_docs)]

mod bound;
mod machine;
mod memory;
pub mod refinement;
mod run;
mod value;
mod world;

pub use run::{Finished, Limits, RunFailure, StackFrame, interpret};
