//! Optimizes LLVM IR and compiles it to WebAssembly, with no LLVM inside.
//!
//! The steps are to [`parse`](text::parse) and [`verify`] a [`Module`], run a [`Pipeline`] on it, and then
//! [`print`](text::print) or [`compile`](wasm::compile) it:
//!
//! ```
//! use llathe::{Pipeline, RunOptions, Serial, text, verify, wasm};
//!
//! let source = "
//!     define i32 @twice(i32 %x) {
//!       %unused = mul i32 %x, %x
//!       %sum = add i32 %x, %x
//!       ret i32 %sum
//!     }";
//! let mut module = text::parse(source.as_bytes(), &Default::default(), &Serial)?;
//! verify::module(&module, &Serial)?;
//!
//! let report = Pipeline::parse("default<O2>")?.run(&mut module, &RunOptions::default(), &Serial)?;
//! assert!(report.changed);
//!
//! let bytes = wasm::compile(module, &wasm::Options::default(), &Serial)?;
//! assert!(bytes.starts_with(b"\0asm"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The library uses no files, clocks or threads of its own, so it also builds for `wasm32-unknown-unknown`. To work
//! on several functions at once, pass your own [`Executor`] in place of [`Serial`]; the results are the same.
//!
//! The default feature `cli` builds the `llathe` command. With `default-features = false`, none of the crates that
//! only the command needs are built.

#![deny(missing_docs)]

pub mod wasm;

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
