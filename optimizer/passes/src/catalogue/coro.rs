//! The passes that lower coroutines. No code generator takes one as it is, so none of them is optional.

use llathe_ir::Module;

use super::{Builtin, module};
use crate::coro::{cleanup, early, split};
use crate::{Parameters, Pass, PassContext, PipelineError};

pub(super) const PASSES: &[Builtin] = &[
    (
        module("coro-early", "Lowers what is done with a coroutine's handle, such as resuming it")
            .keeps_cfg()
            .mandatory(),
        |_| Ok(Pass::module(early::run)),
    ),
    (
        module("coro-split", "Cuts each coroutine into three functions over a frame; with `promote`, after `sroa`")
            .mandatory(),
        make_split,
    ),
    (module("coro-cleanup", "Lowers the coroutine intrinsics that splitting has left").keeps_cfg().mandatory(), |_| {
        Ok(Pass::module(cleanup::run))
    }),
];

fn make_split(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    parameters.lacks(&["reuse-storage"])?;
    let promotes = parameters.flag("promote").unwrap_or(false);
    Ok(Pass::bottom_up(move |module: &mut Module, context: &mut PassContext<'_>| split::run(module, context, promotes)))
}
