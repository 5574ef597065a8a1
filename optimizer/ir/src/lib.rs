//! LLVM IR for llathe: data structures, editor, evaluator, verifier, readers and writers.
//!
//! A [`Module`] is a [`Context`] (types, constants, attributes, metadata and globals) and one [`Body`] for each
//! defined function. The context can be shared between threads while each of them edits its own body through an
//! [`Editor`].

pub mod bitcode;
mod context;
mod denormals;
pub mod eval;
mod executor;
pub mod expand;
pub mod fold;
mod function;
pub mod graph;
mod instruction;
mod intrinsic;
mod keyword;
pub mod link;
mod module;
mod numeric;
mod random;
mod read;
mod sort;
mod startup;
pub mod text;
pub mod transform;
mod value;
pub mod verify;
pub mod visit;
mod write;

pub use context::*;
pub use denormals::{DenormalMode, DenormalModes};
pub use executor::{Executor, Serial};
pub use function::*;
pub use instruction::*;
pub use intrinsic::{DeclaredIntrinsic, Intrinsic, ReductionOp};
pub(crate) use intrinsic::{intrinsic_stem, mangle_type, mangled_name};
pub use module::{Comdat, ComdatSelection, Module, SourcePos};
pub use numeric::ApInt;
pub use random::Random;
pub use sort::Sort;
pub use startup::StartupSection;
pub use value::{Block, Global, Inst, Value, ValueKind};
