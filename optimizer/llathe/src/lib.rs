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
//! A session uses no files, clocks or threads of its own, so the library also builds for `wasm32-unknown-unknown`. To
//! work on several functions at once, hand in an [`Executor`]; the results are the same. A [`Host`] brings a clock, an
//! engine to run compiled programs in, and Binaryen. The module `native` has both for this machine.
//!
//! The default feature `cli` builds the `llathe` command, and includes `native`. With `default-features = false`, none
//! of the crates that only those need are built.

#![deny(missing_docs)]

#[cfg(all(feature = "cli", not(target_family = "wasm")))]
pub mod command;
#[cfg(all(feature = "native", not(target_family = "wasm")))]
pub mod native;

pub use llathe_driver::{
    CheckOptions, Checked, CodeOptions, Compiled, Ending, Error, ErrorDetails, ErrorKind, ExceptionEncoding, Host,
    Optimized, Options, OutputKind, PipelineOptions, Printout, Program, ProgramOptions, ReduceOptions, Reduced, Remark,
    Session, Source, Summary, Task, Timing, TuningOptions, Warning,
};
pub use llathe_ir::{Executor, Module, Serial};
pub use llathe_passes::{
    OptLevel, PassBuilder, Pipeline, PipelineError, Registry, Report, RunError, RunOptions, Tuning,
};

pub use ir::{bitcode, link, text, verify};

/// The IR itself: types, constants, instructions, and the editor and builder that change them.
pub mod ir {
    // Modules and their globals.
    pub use llathe_ir::{
        Comdat, ComdatSelection, Context, DllStorage, Executor, FunctionInfo, Global, GlobalData, GlobalKind, Linkage,
        Module, Serial, SourcePos, Symbol, TlsModel, UnnamedAddr, VariableInfo, Visibility,
    };
    // Types and constants.
    pub use llathe_ir::{
        Align, ApInt, Const, ConstExpr, DataLayout, DataLayoutError, FloatKind, FunctionType, GepOffset, InlineAsm,
        StructBody, StructLayout, StructType, TargetType, Type, TypeKind, VectorType,
    };
    // Attributes and metadata.
    pub use llathe_ir::{
        Attachments, Attr, AttrKind, AttrList, AttrSet, AttrValue, Captures, DebugRecord, DebugRecordKind, DiKind,
        Location, Md, MdNode, MdOperand, MemoryEffects, MemoryLocation, ModRef,
    };
    // Functions.
    pub use llathe_ir::{Block, Body, Builder, Editor, Function, FunctionRef, Inst, Use, Value, ValueKind};
    // Instructions.
    pub use llathe_ir::{
        Access, AtomicOrdering, BinOp, Call, CallInfo, CallInfoId, CallingConvention, CastOp, DeclaredIntrinsic,
        DenormalMode, DenormalModes, Effects, Flags, FloatPredicate, IntPredicate, Intrinsic, Op, ReductionOp, RmwOp,
        TailKind,
    };
    pub use llathe_ir::{transform, visit};

    /// Reading and writing LLVM's bitcode. The reader has the options and errors of [`text`].
    pub mod bitcode {
        pub use llathe_ir::bitcode::{WriteError, is_bitcode, parse, write};
    }

    /// The control-flow graph of a function, and its dominators.
    pub mod graph {
        pub use llathe_ir::graph::{Cfg, DomTree, PostDomTree};
    }

    /// Linking modules as IR.
    pub mod link {
        pub use llathe_ir::link::{LinkError, LinkErrorKind, modules};
    }

    /// Reading and printing LLVM's text format.
    pub mod text {
        pub use llathe_ir::text::{
            ParseError, ReadOptions, constant_to_string, function_to_string, inst_to_string, parse, parse_constant,
            parse_instruction, parse_type, print, type_to_string, value_to_string,
        };
    }

    /// Testing that IR is well formed, which passes and the code generator rely on.
    pub mod verify {
        pub use llathe_ir::verify::{VerifyError, function, module};
    }
}

/// Writing passes and analyses, and running them by hand.
///
/// A [`PipelineBuilder`](passes::PipelineBuilder) makes every pipeline. [`Pipeline::parse`] and [`PassBuilder`] only
/// fill one in.
pub mod passes {
    // Building a pipeline.
    pub use llathe_passes::{
        AliasAnalyses, FunctionPipeline, LibraryInfo, OptLevel, PassBuilder, Pipeline, PipelineBuilder, PipelineError,
        RefPrune, RefPruneStats, RefPruneSubpasses, Step, Tuning, TuningError,
    };
    // Running it, and what a run reports.
    pub use llathe_passes::{
        FunctionPassManager, Printout, Remark, RemarkFilter, RemarkFilterError, RemarkKind, Report, RunError,
        RunOptions, SourceLocation, Statistics, Violation,
    };
    // Watching and timing a run.
    pub use llathe_passes::{
        ChangeStyle, Clock, Event, IrPrinter, Listener, OptBisect, PrintOptions, Selection, Span, StepTime, TimerError,
        Timers, Timings,
    };
    // Writing and registering passes and analyses.
    pub use llathe_passes::{
        Analyses, Analysis, CallGraphPass, Callees, Dependence, FunctionPass, LoopPass, LoweringPass, ModulePass,
        Outcome, Parameters, Pass, PassContext, PassError, PassId, PassInfo, PassKind, PassResult, Registry, Stage,
    };

    /// Facts about functions and modules that passes build on.
    pub mod analysis {
        pub use llathe_passes::analysis::{CallGraph, Loop, LoopForest};
    }
}

/// What [`Session::check`] reports, and the listener that checks a pipeline that is run by hand.
pub mod check {
    pub use llathe_check::{Change, Checker, Counterexample, Options, Report, Tally, Verdict};
}

/// The streams and files of a program that is run, and the ways in which it is stopped.
pub mod console {
    pub use llathe_libc::{Access, Captured, Console, Errno, File, Stop, StopKind, Stream};
}

/// The code generator for wasm32 alone, as a function and as a lowering pass.
pub mod wasm {
    pub use llathe_driver::lowering::{compile, register};
    pub use llathe_wasm::{
        Error, Exceptions, Features, Options, Output, SOURCE_TARGET_SECTION, Stage, split_source_map,
    };
}

/// Runs the examples of the guide to writing a pass.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/writing-a-pass.md")]
struct WritingAPass;
