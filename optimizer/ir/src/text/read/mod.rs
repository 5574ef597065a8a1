//! The reader.
//!
//! A quick skim finds the top-level items. Then types, the names of globals, attribute groups and metadata are read
//! in that order, so that every name is known when globals and function bodies are read, in parallel. There are no
//! tokens: each rule looks at the bytes that it expects.

mod attributes;
mod body;
mod constants;
mod cursor;
mod declarations;
mod expressions;
mod floats;
mod fragment;
mod globals;
mod metadata;
mod metadata_order;
mod module;
mod names;
mod parser;
mod skim;
mod types;
mod typing;
mod upgrade;

pub use fragment::{parse_constant, parse_instruction, parse_type};

use crate::{Executor, Module, Serial, SourcePos};

/// How deeply types, constants and inline metadata may nest, so that recursion over them is safe.
pub const MAX_NESTING: usize = 256;

/// What the reader may leave out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// Leaves parameters, blocks and instructions unnamed.
    pub discard_names: bool,
    /// Skips debug records and debug metadata, without checking them.
    pub discard_debug_info: bool,
}

/// Why a text is not IR.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    /// Where the fault is.
    pub pos: SourcePos,
    /// What is wrong.
    pub message: String,
}

/// The error is boxed so that results fit in registers.
type Parsed<T> = Result<T, Box<ParseError>>;

#[cold]
fn error_at<T>(offset: usize, message: impl Into<String>) -> Parsed<T> {
    Err(Box::new(ParseError { pos: SourcePos::at(offset), message: message.into() }))
}

/// Reads a module. It is well typed, but has not been verified. Of several errors, the first in the text is given.
pub fn parse(source: &[u8], options: &ReadOptions, executor: &dyn Executor) -> Result<Module, ParseError> {
    check_encoding(source).and_then(|()| module::read(source, *options, executor)).map_err(|error| *error)
}

fn check_encoding(source: &[u8]) -> Parsed<()> {
    match source {
        [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => {
            error_at(0, "this is LLVM bitcode; turn it into text with `llvm-dis` first")
        }
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => error_at(0, "this text is in UTF-16; save it as UTF-8"),
        _ if source.len() >= u32::MAX as usize => error_at(0, "the input must be smaller than 4 GiB"),
        _ => Ok(()),
    }
}

impl std::str::FromStr for Module {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parse(text.as_bytes(), &ReadOptions::default(), &Serial)
    }
}
