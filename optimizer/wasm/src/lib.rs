//! The wasm32 code generator of llathe.
//!
//! [`compile`] takes each function through these stages, one folder each:
//!
//! 1. `legalize` rewrites the IR until it has only types and operations that WebAssembly has. Before it,
//!    `exceptions` lowers the pads and `setjmp` of a module that has that feature, and `prepare` marks tail calls and
//!    adds the stack protector.
//! 2. `select` picks instructions, still on SSA values.
//! 3. `ssa` sinks those towards their uses and orders them so that operands arrive on the stack.
//! 4. `locals` leaves SSA form and packs the remaining values into locals.
//! 5. `flow` expands switches, makes loops reducible and nests the blocks.
//! 6. `code` encodes the result.
//!
//! `module` drives that and lowers the data, once `audit` has found nothing that it does not understand. `output`
//! writes an object or a finished module.

mod audit;
mod code;
mod error;
mod exceptions;
mod features;
mod flow;
mod graph;
mod legalize;
mod locals;
mod module;
mod options;
mod output;
mod prepare;
mod runtime;
mod select;
mod ssa;
mod target_op;
mod types;

use llathe_ir::{Executor, Module};

pub use error::Error;
pub use features::Features;
pub use module::{SOURCE_TARGET_SECTION, is_retargeted};
pub use options::{Exceptions, Options, Output};
pub use output::split_source_map;
pub use runtime::is_runtime_call;
use types::{Signature, ValType};

/// Compiles a verified module to WebAssembly. The bytes are the same however `executor` schedules the work.
///
/// # Errors
///
/// If the module is for another target, or uses something that WebAssembly cannot express.
pub fn compile(module: Module, options: &Options, executor: &dyn Executor) -> Result<Vec<u8>, Error> {
    let lowered = module::lower(module, options, executor)?;
    let wasm = match options.output {
        Output::Module => output::write_module(&lowered, options),
        Output::Object => output::write_object(&lowered),
        Output::SideModule => output::write_side_module(&lowered, options),
    }?;
    if cfg!(debug_assertions) {
        output::validate(&wasm, options.output)?;
    }
    Ok(wasm)
}
