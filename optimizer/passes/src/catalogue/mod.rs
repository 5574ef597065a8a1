//! The built-in passes. Each is one row in the table of its group: what it declares, and how it is made.
//!
//! A debug build fails a pass that breaks its declaration, and `tests` finds one that declares too little.

mod analyses;
mod coro;
mod loops;
mod module;
mod report;
mod scalar;
#[cfg(test)]
mod tests;

use llathe_ir::Editor;
use llathe_ir::graph::{DomTree, PostDomTree};

use crate::analysis::LoopForest;
use crate::{Parameters, Pass, PassContext, PassInfo, PassKind, PipelineError, Registry};

/// The two arguments of [`Registry::register`].
type Builtin = (PassInfo, fn(&mut Parameters<'_>) -> Result<Pass, PipelineError>);

fn builtins() -> impl Iterator<Item = &'static Builtin> {
    [scalar::PASSES, loops::PASSES, module::PASSES, coro::PASSES, analyses::PASSES, report::PASSES]
        .into_iter()
        .flatten()
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), PipelineError> {
    for (info, make) in builtins() {
        registry.register(info.clone(), *make)?;
    }
    registry.register_analysis::<DomTree>("domtree", "Finds the blocks that lie on every path to each block")?;
    registry
        .register_analysis::<PostDomTree>("postdomtree", "Finds the blocks that lie on every path from each block")?;
    registry.register_analysis::<LoopForest>("loops", "Finds the natural loops and how they nest")?;
    Ok(())
}

const fn module(name: &'static str, description: &'static str) -> PassInfo {
    PassInfo::builtin(name, PassKind::Module, description)
}

const fn cgscc(name: &'static str, description: &'static str) -> PassInfo {
    PassInfo::builtin(name, PassKind::CallGraph, description)
}

const fn function(name: &'static str, description: &'static str) -> PassInfo {
    PassInfo::builtin(name, PassKind::Function, description)
}

const fn analysis(name: &'static str, description: &'static str) -> PassInfo {
    PassInfo::builtin(name, PassKind::Analysis, description)
}

/// A function pass that cannot fail.
fn function_pass(run: impl Fn(&mut Editor<'_>, &mut PassContext<'_>) + Sync + 'static) -> Pass {
    Pass::function(move |ed: &mut Editor<'_>, context: &mut PassContext<'_>| {
        let before = ed.edit_count();
        run(ed, context);
        Ok((ed.edit_count() != before).into())
    })
}

/// The same, without parameters. Taking a pointer lets all such passes share one wrapper.
fn plain(run: fn(&mut Editor<'_>, &mut PassContext<'_>)) -> Pass {
    function_pass(run)
}
