//! The wasm32 code generator of llathe.
//!
//! [`compile`] takes each function through the [`Stage`]s, which `module` drives once `audit` has found nothing that it
//! does not understand. `code` has the instructions and encodes them, `runtime` has what they may call, and `output`
//! writes an object or a finished module.

mod assembly;
mod audit;
mod code;
mod debug;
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
mod retained;
mod runtime;
mod select;
mod sharing;
mod ssa;
mod stage;
mod target_op;
mod types;

use llathe_ir::{Executor, Module};

pub use error::Error;
pub use features::Features;
pub use module::{SOURCE_TARGET_SECTION, is_retargeted};
pub use options::{Exceptions, Options, Output};
pub use output::split_source_map;
pub use retained::{is_found_from_outside, named_by_assembly, symbols_in_assembly};
pub use runtime::is_runtime_call;
pub use stage::{Listing, Stage};
use types::{Signature, ValType};

/// The result of [`compile`].
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Compiled {
    /// The module, object or side module.
    pub wasm: Vec<u8>,
    /// What [`Options::print_stages`] asks for: function by function, and stage by stage within each.
    pub listings: Vec<Listing>,
}

/// Compiles a verified module to WebAssembly. The result is the same however `executor` schedules the work.
///
/// A module that [is retargeted](is_retargeted) must have been given [C's names](llathe_ir::link::use_c_names).
///
/// # Errors
///
/// If the module is for another target, or uses something that WebAssembly cannot express.
pub fn compile(module: Module, options: &Options, executor: &dyn Executor) -> Result<Compiled, Error> {
    let lowered = module::lower(module, options, executor)?;
    let wasm = match options.output {
        Output::Module => output::write_module(&lowered, options),
        Output::Object => output::write_object(&lowered, options),
        Output::SideModule => output::write_side_module(&lowered, options),
    }?;
    output::validate(&wasm, options.output)?;
    Ok(Compiled { wasm, listings: lowered.listings })
}
