//! IR as text: the reader takes what LLVM 14 to 22 and their front ends write, and the printer writes LLVM 22's.
//!
//! ```
//! use llathe_ir::Module;
//!
//! let module: Module = "define i32 @first(i32* %p) { %x = load i32, i32* %p  ret i32 %x }".parse()?;
//! assert!(module.to_string().contains("%x = load i32, ptr %p, align 4"));
//! # Ok::<(), llathe_ir::text::ParseError>(())
//! ```

mod read;
mod spelling;
#[cfg(test)]
mod tests;
mod write;

pub use read::{MAX_NESTING, ParseError, ReadOptions, parse, parse_constant, parse_instruction, parse_type};
pub use write::{
    Listing, attr_to_string, block_to_string, body_to_string, constant_to_string, flags_to_string, function_to_string,
    function_with_definitions, global_to_string, inst_to_string, print, type_to_string, used_structs, value_to_string,
};

pub use crate::read::attributes::old_memory_effects;
