//! Lowers coroutines of the switched-resume ABI, which clang uses for C++20.
//!
//! A coroutine becomes three functions over one frame. The ramp keeps its name and runs up to the first suspension.
//! `.resume` and `.destroy` go on from the suspension whose index is in the frame. The frame starts with pointers to
//! those two and then has the promise, so a handle works in code from any compiler that has clang's ABI.
//!
//! `early` lowers what is done to a handle, `split` cuts the coroutines, and `cleanup` removes what is left. The
//! default pipelines run them before any pass that changes a body, so none of those has to know what a suspension is.

mod allocas;
pub(crate) mod cleanup;
mod debug_info;
pub(crate) mod early;
mod frame;
mod intrinsics;
mod parts;
mod shape;
mod spills;
pub(crate) mod split;

use llathe_ir::{Function, Inst, SourcePos};

/// Why a coroutine cannot be lowered. The fault is in the input.
#[derive(Debug, thiserror::Error)]
#[error("cannot lower the coroutine code in @{function}: {reason}")]
#[non_exhaustive]
pub struct CoroutineError {
    /// The name of the function.
    pub function: String,
    /// The instruction at fault.
    pub position: SourcePos,
    reason: String,
}

type Result<T = ()> = std::result::Result<T, CoroutineError>;

fn refuse<T>(f: Function<'_>, inst: Inst, reason: impl Into<String>) -> Result<T> {
    let function = f.cx.global_label(f.id).into_owned();
    Err(CoroutineError { function, position: f.pos(inst), reason: reason.into() })
}
