//! Frees the body of a function as soon as its only caller has absorbed it, so that the next copy finds that memory
//! mapped and in the cache. Along a chain of such functions, the bodies would otherwise add up to many times the last.

use llathe_ir::{Body, Editor, Function, Global, Module};

use super::FunctionState;
use crate::analysis::CallGraph;
use crate::analysis::references::References;

/// The functions that were left for `caller` to absorb, and that it no longer names.
pub(super) fn by(caller: Function<'_>, found: &References, graph: &CallGraph, states: &[FunctionState]) -> Vec<Global> {
    let was_left = |&id: &Global| {
        graph.level(id) < graph.level(caller.id)
            && states[id.as_u32() as usize].is_postponed
            // A comdat may keep it.
            && caller.cx.global(id).comdat.is_none()
    };
    let mut left: Vec<Global> = graph.callees(caller.id).iter().copied().filter(was_left).collect();
    if !left.is_empty() {
        let named: rustc_hash::FxHashSet<Global> = found.calls.iter().chain(&found.others).copied().collect();
        left.retain(|id| !named.contains(id));
    }
    left
}

/// Leaves only `unreachable` in a function.
pub(super) fn empty(module: &mut Module, id: Global) {
    let mut body = Box::new(Body::new(&module.cx.signature(module.cx.global(id).value_type).params));
    let mut ed = Editor::new(&module.cx, id, &mut *body);
    let entry = ed.add_block();
    ed.at_end(entry).unreachable();
    module.set_body(id, body);
}
