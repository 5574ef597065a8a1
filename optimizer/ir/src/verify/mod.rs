//! The verifier: checks LangRef's rules on IR that was read, or that a pass or a user of the library built.
//!
//! Everything after it relies on these rules, so it assumes none of them. It runs on every input, in linear time:
//! what functions share (types, constants, attributes, metadata) is checked once and remembered.

/// Leaves with a [`Fault`] of this message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            refuse!($($message)+);
        }
    };
}

/// Leaves with a [`Fault`] of this message.
macro_rules! refuse {
    ($($message:tt)+) => {
        return Err($crate::verify::Fault::new(format_args!($($message)+)))
    };
}

mod attributes;
mod body;
mod calls;
mod constants;
mod control;
mod globals;
mod intrinsics;
mod memory;
mod metadata;
mod operations;
#[cfg(test)]
mod tests;
mod types;

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use operations::{Typing, is_computation, lanes};

use crate::{AttrList, CallInfoId, Context, Executor, Function, Global, Md, Module, SourcePos, Symbol, Type, Value};

/// A module is checked in at most this many parts, each of which meets the shared things anew.
const MOST_PARTS: usize = 32;
/// A part has at least this many instructions, so that it is worth handing to a thread.
const LEAST_PART_SIZE: usize = 20_000;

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

/// Checks a module. Gives the first fault among its globals or else in its bodies, at any thread count.
pub fn module(module: &Module, executor: &dyn Executor) -> Result<(), VerifyError> {
    let checker = || Checker::new(&module.cx, Some(module));
    checker().globals(module)?;
    let functions: Vec<Function<'_>> = module.definitions().collect();
    let check_part = |part: &[Function<'_>]| {
        let mut checker = checker();
        part.iter().try_for_each(|&f| body::check(&mut checker, f))
    };
    executor.map(split(&functions), check_part).into_iter().collect()
}

/// Checks the signature and body of one function.
pub fn function(f: Function<'_>) -> Result<(), VerifyError> {
    let mut checker = Checker::new(f.cx, None);
    checker.global(f.global()).map_err(|fault| fault.in_function(f, SourcePos::NONE))?;
    body::check(&mut checker, f)
}

/// Checks one function as [`function`] does, and also the use lists that the editor keeps. It is slower, and meant
/// for tests and for checking after each pass.
pub fn audit(f: Function<'_>) -> Result<(), VerifyError> {
    function(f)?;
    if f.use_lists_are_consistent() {
        return Ok(());
    }
    let fault = Fault::new(format_args!("the use lists disagree with the operands; is an instruction left unplaced?"));
    Err(fault.in_function(f, SourcePos::NONE))
}

/// Cuts the functions into runs of about equal size.
fn split<'a, 'f>(functions: &'a [Function<'f>]) -> impl Iterator<Item = &'a [Function<'f>]> {
    let total: usize = functions.iter().map(|f| f.inst_count()).sum();
    let part_size = (total / MOST_PARTS).max(LEAST_PART_SIZE);
    let mut size = 0;
    functions.split_inclusive(move |f| {
        size += f.inst_count();
        size >= part_size && std::mem::take(&mut size) > 0
    })
}

/// A broken rule that has no place yet. One word wide, so that success costs nothing to return.
#[expect(clippy::box_collection)]
struct Fault(Box<String>);

type Check<T = ()> = Result<T, Fault>;

impl Fault {
    #[cold]
    #[inline(never)]
    fn new(message: fmt::Arguments<'_>) -> Self {
        Self(Box::new(message.to_string()))
    }

    fn at(self, pos: SourcePos) -> VerifyError {
        VerifyError { pos, function: None, message: *self.0 }
    }

    fn in_function(self, f: Function<'_>, pos: SourcePos) -> VerifyError {
        let pos = if pos == SourcePos::NONE { f.global().pos } else { pos };
        VerifyError { function: Some(f.cx.global_name(f.id).into()), ..self.at(pos) }
    }
}

/// Checks what functions share. A thing is remembered as it is met, which is safe as the first fault ends the work.
struct Checker<'a> {
    cx: &'a Context,
    /// The other bodies, unless one function is checked alone.
    module: Option<&'a Module>,
    types: FxHashMap<Type, types::TypeFacts>,
    constants: FxHashSet<Value>,
    labels: FxHashMap<Global, FxHashSet<Symbol>>,
    signatures: FxHashSet<(AttrList, Type)>,
    calls: FxHashSet<CallInfoId>,
    nodes: FxHashSet<(metadata::Role, Md)>,
}

impl<'a> Checker<'a> {
    fn new(cx: &'a Context, module: Option<&'a Module>) -> Self {
        Self {
            cx,
            module,
            types: FxHashMap::default(),
            constants: FxHashSet::default(),
            labels: FxHashMap::default(),
            signatures: FxHashSet::default(),
            calls: FxHashSet::default(),
            nodes: FxHashSet::default(),
        }
    }
}

/// Whether `id` is a function in the `llvm.` name space that [`Intrinsic`](crate::Intrinsic) does not list.
fn is_declared_intrinsic(cx: &Context, id: Global) -> bool {
    let data = cx.global(id);
    data.as_function().is_some() && cx.bytes(data.name()).starts_with(b"llvm.")
}
