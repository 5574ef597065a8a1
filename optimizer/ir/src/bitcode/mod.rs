//! IR as bitcode: the reader takes what LLVM 14 to 22 and their front ends write, and the writer writes LLVM 22's.
//!
//! The reader gives the module that the [text reader](crate::text::parse) gives for the same IR. The message of its
//! [error](crate::text::ParseError) has the byte offset, the function and the producer, as there is no line to show.
//!
//! ```
//! use llathe_ir::{Module, Serial, bitcode};
//!
//! let module: Module = "define i32 @one() { ret i32 1 }".parse()?;
//! let bytes = bitcode::write(&module)?;
//! assert_eq!(bitcode::parse(&bytes, &Default::default(), &Serial)?.to_string(), module.to_string());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod format;
mod read;
mod write;

pub use read::{LazyModule, LinkerSymbol, is_bitcode, parse, symbols};
pub use write::{WriteError, write};
