//! Runs LLVM IR, finds undefined behaviour, and tests that passes keep a function's meaning.
//!
//! - [`interpret`] runs a function as LangRef says, and reports undefined behaviour with its call stack.
//! - [`check`] runs a function before and after a change, and looks for an input that tells the two apart.
//! - [`library`] is a small C library, for the interpreter and for compiled modules alike.
//!
//! Nothing here uses files, clocks or threads. A program's streams are a [`Console`] that the host hands in.

#![deny(missing_docs)]

mod bound;
pub mod check;
mod entry;
mod heap;
pub mod library;
mod machine;
mod memory;
mod random;
mod run;
mod stop;
mod value;
mod world;

pub use entry::{Entry, EntryError};
pub use library::{Captured, Console, Stream};
pub use random::Random;
pub use run::{Finished, Limits, RunFailure, StackFrame, interpret};
pub use stop::{Stop, StopKind};
