//! What the readers of text and of bitcode share: their options and errors, the limits on what they take, and the
//! upgrades from older versions of LLVM.

pub(crate) mod attributes;
pub(crate) mod bodies;
pub(crate) mod expressions;
pub(crate) mod intrinsics;
pub(crate) mod markers;
pub(crate) mod types;

use crate::{DataLayout, Module, SourcePos};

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

/// Why an input is not IR.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    /// Where the fault is.
    pub pos: SourcePos,
    /// What is wrong.
    pub message: String,
}

/// The error is boxed so that results fit in registers.
pub(crate) type Parsed<T> = Result<T, Box<ParseError>>;

#[cold]
pub(crate) fn error_at<T>(offset: usize, message: impl Into<String>) -> Parsed<T> {
    Err(Box::new(ParseError { pos: SourcePos::at(offset), message: message.into() }))
}

/// Completes a module whose input has `len` bytes.
pub(crate) fn finish(module: &mut Module, len: usize) {
    module.source_len = len;
    module.apply_flags();
    module.cx.settle();
    if module.cx.data_layout().text().is_none_or(str::is_empty) {
        module.cx.set_data_layout(DataLayout::for_triple(&module.cx.triple));
    }
}
