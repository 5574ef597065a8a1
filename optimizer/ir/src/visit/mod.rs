//! Walks over a module, with a hook at each level, and the replacement of calls that is built on them.
//!
//! ```
//! use llathe_ir::visit::{Scope, Visitor};
//! use llathe_ir::{Inst, Module, Op};
//!
//! struct Loads(Vec<String>);
//!
//! impl Visitor for Loads {
//!     fn visit_instruction(&mut self, scope: Scope<'_>, inst: Inst) {
//!         if let Op::Load(_) = scope.function.op(inst) {
//!             self.0.push(scope.module.cx.global_name(scope.function.id).into());
//!         }
//!     }
//! }
//!
//! let module: Module = "define i8 @peek(ptr %p) { %x = load i8, ptr %p  ret i8 %x }".parse()?;
//! let mut loads = Loads(Vec::new());
//! loads.visit_module(&module);
//! assert_eq!(loads.0, ["peek"]);
//! # Ok::<(), llathe_ir::text::ParseError>(())
//! ```

mod replace_calls;
#[cfg(test)]
mod tests;

pub use replace_calls::{CallSite, ReplaceCallsError, replace_calls};

use crate::{Block, Call, Function, Global, Inst, Module};

/// Where a walk is.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Scope<'a> {
    /// The module that is being walked.
    pub module: &'a Module,
    /// The current function.
    pub function: Function<'a>,
    /// The current block.
    pub block: Block,
}

/// A read-only walk in the order in which the module prints. Call any hook to start at its level.
///
/// Each hook walks on by default. One that is overridden does so by calling [`walk_module`], [`walk_function`] or
/// [`walk_block`], and otherwise skips what is below it.
pub trait Visitor {
    /// A module.
    fn visit_module(&mut self, module: &Module) {
        walk_module(self, module);
    }

    /// A function without a body.
    fn visit_declaration(&mut self, _module: &Module, _function: Global) {}

    /// A function with a body.
    fn visit_function(&mut self, module: &Module, function: Function<'_>) {
        walk_function(self, module, function);
    }

    /// The block of `scope`.
    fn visit_block(&mut self, scope: Scope<'_>) {
        walk_block(self, scope);
    }

    /// An instruction in the block of `scope`.
    fn visit_instruction(&mut self, _scope: Scope<'_>, _inst: Inst) {}
}

/// Visits each function of `module`.
pub fn walk_module(visitor: &mut (impl Visitor + ?Sized), module: &Module) {
    for (id, _) in module.cx.globals().filter(|(_, data)| data.as_function().is_some()) {
        match module.function(id) {
            Some(function) => visitor.visit_function(module, function),
            None => visitor.visit_declaration(module, id),
        }
    }
}

/// Visits each block of `function`, reachable or not.
pub fn walk_function(visitor: &mut (impl Visitor + ?Sized), module: &Module, function: Function<'_>) {
    function.blocks().for_each(|block| visitor.visit_block(Scope { module, function, block }));
}

/// Visits each instruction in the block of `scope`.
pub fn walk_block(visitor: &mut (impl Visitor + ?Sized), scope: Scope<'_>) {
    scope.function.block_insts(scope.block).for_each(|inst| visitor.visit_instruction(scope, inst));
}

/// A [`Visitor`] that sees only calls: `call`, `invoke` and `callbr`, direct or not.
pub trait CallVisitor {
    /// The call that `inst` is.
    fn visit_call(&mut self, scope: Scope<'_>, inst: Inst, call: Call<'_>);
}

impl<V: CallVisitor> Visitor for V {
    fn visit_instruction(&mut self, scope: Scope<'_>, inst: Inst) {
        if let Some(call) = scope.function.call(inst) {
            self.visit_call(scope, inst, call);
        }
    }
}
