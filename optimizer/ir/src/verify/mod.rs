//! The verifier: checks LangRef's rules on IR that was read, or that a pass or a user of the library built.

use std::fmt;

use crate::{Executor, Function, Module, SourcePos};

/// A rule that the IR breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VerifyError {
    /// Where the offending instruction or global was read.
    pub pos: SourcePos,
    /// The name of the function whose body is at fault, without the `@`.
    pub function: Option<String>,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.function {
            Some(name) => write!(f, "in function `@{name}`: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for VerifyError {}

fn fault(f: Function<'_>, message: &str) -> VerifyError {
    VerifyError { pos: f.global().pos, function: Some(f.cx.global_name(f.id).into()), message: message.into() }
}

/// Checks a module, and gives the first fault in its order.
pub fn module(module: &Module, executor: &dyn Executor) -> Result<(), VerifyError> {
    executor.map(module.definitions(), function).into_iter().collect()
}

/// Checks the body of one function.
pub fn function(f: Function<'_>) -> Result<(), VerifyError> {
    let finished = f.blocks().all(|block| f.last_inst(block).is_some_and(|last| f.op(last).is_terminator()));
    if finished { Ok(()) } else { Err(fault(f, "a block has no terminator")) }
}

/// Checks the body of one function, and also the records that the editor keeps of it. Slower than [`function`].
pub fn audit(f: Function<'_>) -> Result<(), VerifyError> {
    function(f)?;
    if f.use_lists_are_consistent() { Ok(()) } else { Err(fault(f, "the use lists disagree with the operands")) }
}
