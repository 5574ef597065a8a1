//! The only part of llathe that knows the order of its steps.
//!
//! A host turns its own arguments into [`Options`], calls one method of a [`Session`] and shows the result. So the
//! command line, the npm package and the Rust library give the same bytes, warnings and errors.
//!
//! An option is declared once, in `options`: the field is its name in Rust and, through serde, in JavaScript, its
//! attributes make it a flag, and its comment documents all three.

#![deny(missing_docs)]

pub mod catalogue;
mod error;
mod excerpt;
mod host;
pub mod inspect;
pub mod lowering;
mod options;
mod session;
mod source;
mod summary;
pub mod trace;
mod wasm_file;

pub use error::{Error, ErrorDetails, ErrorKind};
pub use host::Host;
pub use llathe_check::{Change as CheckedChange, Counterexample, Replay, Report as CheckReport, Tally, Verdict};
pub use llathe_libc::Stream;
pub use llathe_passes::{RemarkKind, SourceLocation};
pub use options::{
    CheckOptions, CodeOptions, ExceptionEncoding, Options, OutputKind, PipelineOptions, ProgramOptions, ReduceOptions,
    TuningOptions,
};
pub use session::{Checked, Compiled, Ending, Optimized, Program, Reduced, Session, Task, WrittenMemory};
pub use source::Source;
pub use summary::{Printout, Remark, Summary, Timing, Warning};
pub use wasm_file::WASM_MAGIC;
