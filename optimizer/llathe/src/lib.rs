//! Optimizes LLVM IR and compiles it to WebAssembly, with no LLVM inside.
//!
//! A [`Session`] does what the `llathe` command does, with the same bytes and warnings:
//!
//! ```
//! # use llathe::{Options, Session, Source};
//! # let text = "define i32 @twice(i32 %x) { %sum = add i32 %x, %x  ret i32 %sum }";
//! let session = Session::new(Options::default());
//! let compiled = session.compile([Source::text("twice.ll", text)])?;
//! assert!(compiled.wasm.starts_with(b"\0asm"));
//! # Ok::<(), llathe::Error>(())
//! ```
//!
//! Its other jobs are [`optimize`](Session::optimize), [`run`](Session::run) and [`check`](Session::check). [`Options`]
//! has the command's options, and each result has a [`Summary`] with the warnings, counts and remarks:
//!
//! ```
//! # use llathe::{Options, Session, Source};
//! # let text = "define i32 @f(i32 %x) { %unused = mul i32 %x, %x  ret i32 %x }";
//! let mut options = Options::default();
//! options.pipeline.passes = Some("sroa,dce".into());
//! let optimized = Session::new(options).optimize([Source::text("f.ll", text)])?;
//! assert!(optimized.summary.changed && optimized.summary.warnings.is_empty());
//! println!("{}", optimized.module);
//! # Ok::<(), llathe::Error>(())
//! ```
//!
//! To write passes, and to build and run pipelines by hand, see [`passes`] and [`ir`].
//!
//! The library uses no files, clocks or threads of its own, so it also builds for `wasm32-unknown-unknown`. To work
//! on several functions at once, hand in an [`Executor`]; the results are the same. A [`Host`] brings a clock, an engine
//! and Binaryen.
//!
//! The default feature `cli` builds the `llathe` command. With `default-features = false`, none of the crates that
//! only the command needs are built.

#![deny(missing_docs)]

/// The code generator for wasm32 alone, as a function and as a lowering pass.
pub mod wasm {
    pub use llathe_driver::lowering::{compile, register};
    pub use llathe_wasm::{
        Error, Exceptions, Features, Options, Output, SOURCE_TARGET_SECTION, Stage, split_source_map,
    };
}

pub use llathe_driver::{
    CheckOptions, Checked, CodeOptions, Compiled, Ending, Error, ErrorDetails, ErrorKind, Exceptions, Host, Optimized,
    Options, OutputKind, PipelineOptions, Printout, Program, ProgramOptions, Remark, Session, Source, Summary, Task,
    Timing, TuningOptions, Warning,
};
pub use llathe_ir::{Executor, Module, Serial, link, text, verify};
pub use llathe_passes::{
    OptLevel, PassBuilder, Pipeline, PipelineError, Registry, Report, RunError, RunOptions, Tuning,
};

/// The IR itself: types, constants, instructions, and the editor and builder that change them.
pub use llathe_ir as ir;

/// Building pipelines by hand, and writing passes and analyses.
pub use llathe_passes as passes;

/// Testing that a pass kept a function's meaning.
pub use llathe_check as check;

/// Interpreting IR.
pub use llathe_interpreter as interpreter;

/// The C library of interpreted and compiled programs.
pub use llathe_libc as libc;

/// Runs the examples of the guide to writing a pass.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/writing-a-pass.md")]
struct WritingAPass;
