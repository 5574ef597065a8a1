//! Rebuilds a function instruction by instruction, and patches the result up.
//!
//! A [`Transform`] reads the old function, which does not change while it runs, and writes a new one. Handles of old
//! values and blocks can be used in the new function: when all hooks have run, each is patched to what became of it.
//! The result is verified before it takes the place of the old function, so a failed [`rebuild`] changes nothing.
//!
//! ```
//! use llathe_ir::transform::{Action, Rebuilder, Transform, rebuild};
//! use llathe_ir::{BinOp, Inst, Module, Op};
//!
//! /// `x * 2` => `x + x`
//! struct Doubling;
//!
//! impl Transform for Doubling {
//!     fn binary(&mut self, new: &mut Rebuilder<'_>, inst: Inst) -> Action {
//!         let old = new.old();
//!         match (old.op(inst), old.operands(inst)) {
//!             (Op::Binary(BinOp::Mul), &[x, factor]) if old.cx.as_u64(factor) == Some(2) => {
//!                 let x = new.emit().freeze(x);
//!                 Action::Replace(new.emit().add(x, x))
//!             }
//!             _ => Action::Keep,
//!         }
//!     }
//! }
//!
//! let mut module: Module = "define i32 @twice(i32 %x) { %y = mul i32 %x, 2  ret i32 %y }".parse()?;
//! for mut function in module.editors() {
//!     rebuild(&mut function, &mut Doubling)?;
//! }
//! assert!(module.to_string().contains("%y = add i32"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod patch;
mod rebuilder;
#[cfg(test)]
mod tests;

pub use error::TransformError;
pub use rebuilder::Rebuilder;

use crate::{Editor, Inst, Op, Value};

/// What becomes of an old instruction. Whatever its hook emitted stands before that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub enum Action {
    /// It is copied, and keeps its handle.
    Keep,
    /// It is left out, and its uses get this old or new value of the same type.
    Replace(Value),
    /// It is left out. Nothing that stays may use it.
    Remove,
}

macro_rules! hooks {
    ($($(#[$doc:meta])* $hook:ident: $op:pat,)*) => {
        /// One hook for each kind of instruction, called in the order in which the old function prints.
        ///
        /// Each hook defaults to [`instruction`](Self::instruction), which keeps the instruction.
        pub trait Transform {
            /// Any instruction whose own hook is not overridden.
            fn instruction(&mut self, _new: &mut Rebuilder<'_>, _inst: Inst) -> Action {
                Action::Keep
            }
            $(
                $(#[$doc])*
                fn $hook(&mut self, new: &mut Rebuilder<'_>, inst: Inst) -> Action {
                    self.instruction(new, inst)
                }
            )*
        }

        fn call_hook(transform: &mut (impl Transform + ?Sized), new: &mut Rebuilder<'_>, inst: Inst) -> Action {
            match new.old().op(inst) {
                $($op => transform.$hook(new, inst),)*
                Op::Target { .. } => transform.instruction(new, inst),
            }
        }
    };
}

hooks! {
    /// `add`, `fmul`, `shl` and the other operators with two operands.
    binary: Op::Binary(_),
    /// `fneg`
    fneg: Op::FNeg,
    /// `trunc`, `bitcast` and the other casts.
    cast: Op::Cast(_),
    /// `icmp`
    icmp: Op::ICmp(_),
    /// `fcmp`
    fcmp: Op::FCmp(_),
    /// `select`
    select: Op::Select,
    /// `freeze`
    freeze: Op::Freeze,
    /// `phi`. What the hook emits, other than phis, goes after the phis and the exception pad of the block.
    phi: Op::Phi,
    /// `alloca`
    alloca: Op::Alloca { .. },
    /// `load`
    load: Op::Load(_),
    /// `store`
    store: Op::Store(_),
    /// `getelementptr`
    gep: Op::Gep(_),
    /// `fence`
    fence: Op::Fence(..),
    /// `cmpxchg`
    cmpxchg: Op::CmpXchg { .. },
    /// `atomicrmw`
    atomic_rmw: Op::AtomicRmw(..),
    /// `extractvalue`
    extract_value: Op::ExtractValue,
    /// `insertvalue`
    insert_value: Op::InsertValue,
    /// `extractelement`
    extract_element: Op::ExtractElement,
    /// `insertelement`
    insert_element: Op::InsertElement,
    /// `shufflevector`
    shuffle_vector: Op::ShuffleVector,
    /// `call`
    call: Op::Call(_),
    /// `va_arg`
    va_arg: Op::VaArg,
    /// `landingpad`
    landing_pad: Op::LandingPad { .. },
    /// `catchpad`
    catch_pad: Op::CatchPad,
    /// `cleanuppad`
    cleanup_pad: Op::CleanupPad,
    /// `ret`
    ret: Op::Ret,
    /// An unconditional `br`.
    br: Op::Br,
    /// A conditional `br`.
    cond_br: Op::CondBr,
    /// `switch`
    switch: Op::Switch,
    /// `indirectbr`
    indirect_br: Op::IndirectBr,
    /// `invoke`
    invoke: Op::Invoke(_),
    /// `callbr`
    call_br: Op::CallBr(_),
    /// `resume`
    resume: Op::Resume,
    /// `catchswitch`
    catch_switch: Op::CatchSwitch { .. },
    /// `catchret`
    catch_ret: Op::CatchRet,
    /// `cleanupret`
    cleanup_ret: Op::CleanupRet,
    /// `unreachable`
    unreachable: Op::Unreachable,
}

/// Runs `transform` on a function, and says whether that changed it. On an error the function is as it was.
///
/// A block that is left empty is dropped. Phis follow the edges: an entry goes with its edge, and an edge out of a
/// block that a hook added takes the entry of the old block that it is part of. Any other new edge needs
/// [`Rebuilder::set_incoming`].
pub fn rebuild(function: &mut Editor<'_>, transform: &mut (impl Transform + ?Sized)) -> Result<bool, TransformError> {
    let old = function.view();
    if old.blocks().next().is_none() {
        return Ok(false);
    }
    let mut body = old.body().clone();
    let mut new = Rebuilder::new(old, &mut body);
    for block in old.blocks() {
        new.start_block(block);
        for inst in old.block_insts(block) {
            new.start_instruction(inst);
            let action = call_hook(transform, &mut new, inst);
            new.apply(action);
        }
    }
    let changed = new.finish()?;
    if changed {
        function.replace_body(body);
    }
    Ok(changed)
}
