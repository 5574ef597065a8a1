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

pub use fragment::{parse_constant, parse_instruction, parse_type};

pub use crate::read::{MAX_NESTING, ParseError, ReadOptions};
use crate::read::{Parsed, error_at};
use crate::{Executor, Module, Serial};

/// Reads a module. It is well typed, but has not been verified. Of several errors, the first in the text is given.
pub fn parse(source: &[u8], options: &ReadOptions, executor: &dyn Executor) -> Result<Module, ParseError> {
    check_encoding(source).and_then(|()| module::read(source, *options, executor)).map_err(|error| *error)
}

fn check_encoding(source: &[u8]) -> Parsed<()> {
    match source {
        _ if crate::bitcode::is_bitcode(source) => error_at(0, "this is LLVM bitcode, not text"),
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
