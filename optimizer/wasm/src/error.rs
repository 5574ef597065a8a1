//! Why a module could not be compiled, and where.

use std::fmt;

use llathe_ir::SourcePos;

/// Something in the input that the code generator cannot express in WebAssembly.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// What is wrong, without its position.
    pub message: String,
    /// The function at fault, if one is.
    pub function: Option<String>,
    /// Where the instruction or global at fault was read, if it was.
    pub position: SourcePos,
    /// Whether the target triple is at fault. A module keeps no position for it.
    pub is_about_triple: bool,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), function: None, position: SourcePos::NONE, is_about_triple: false }
    }

    /// Places the error at an instruction, unless it has a position already.
    pub(crate) fn at(mut self, position: SourcePos) -> Self {
        if self.position == SourcePos::NONE {
            self.position = position;
        }
        self
    }

    /// Names the function. The driver does this for every error that a body causes.
    pub(crate) fn in_function(mut self, name: impl Into<String>) -> Self {
        self.function.get_or_insert_with(|| name.into());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = &self.function {
            write!(f, "in function @{name}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
