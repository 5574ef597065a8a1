//! The reader.
//!
//! Blocks state their lengths, so a body, or a metadata node, is only read when something asks for it.

mod abbreviations;
mod attributes;
mod bits;
mod blocks;
mod body;
mod constants;
mod error;
mod fields;
mod file;
mod globals;
mod lazy;
mod metadata;
mod operators;
mod outline;
mod tables;
mod types;
mod values;

pub use lazy::LazyModule;

use super::format::codes::{MAGIC, WRAPPER_MAGIC};
use crate::read::{ParseError, ReadOptions};
use crate::{Executor, Linkage, Module};
use file::File;
use outline::Outline;

/// Whether the first bytes are those of bitcode, with or without the wrapper header.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(WRAPPER_MAGIC)
}

/// Reads the whole module. It has not been verified.
pub fn parse(bytes: &[u8], options: &ReadOptions, executor: &dyn Executor) -> Result<Module, ParseError> {
    LazyModule::open(bytes, options)?.read_all(executor)
}

/// A global as a linker sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkerSymbol<'a> {
    /// Its name, without the `@`.
    pub name: &'a [u8],
    /// Its linkage.
    pub linkage: Linkage,
    /// Whether it has a body, an initializer or a target here. One that is `available_externally` has.
    pub is_defined: bool,
}

/// The globals that have a name, local ones and `llvm.*` included, in the module's order. No types, constants or
/// metadata are read.
pub fn symbols(bytes: &[u8]) -> Result<Vec<LinkerSymbol<'_>>, ParseError> {
    let file = File::open(bytes)?;
    let outline = Outline::read(&file).map_err(|error| file.describe(error))?;
    let named = outline.globals.iter().filter(|global| !global.name.is_empty());
    Ok(named.map(|it| LinkerSymbol { name: it.name, linkage: it.linkage, is_defined: it.is_defined }).collect())
}
