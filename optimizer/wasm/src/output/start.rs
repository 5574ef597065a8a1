//! Decides when the constructors of a finished module run.
//!
//! In the start section an import cannot reach the memory yet, as the host has no instance. So that is used only if
//! the module has no better place.

use std::ops::Range;

use walrus::{ExportItem, FunctionBuilder, FunctionId, Module, ValType};

use super::finished::{constant, only_memory};

/// The exports that a WASI host calls before any other.
const ENTRIES: [&str; 2] = ["_start", "_initialize"];

/// Arranges for a call of `constructors`, and of `destructors` at the end of a command. Either is left out if the
/// module sees to it.
pub(super) fn arrange(module: &mut Module, constructors: Option<FunctionId>, destructors: Option<FunctionId>) {
    if !module.exports.iter().any(|export| ENTRIES.contains(&&*export.name)) {
        module.start = constructors;
        return;
    }
    let once = constructors.map(|constructors| run_once(module, constructors));
    for id in module.exports.iter().map(walrus::Export::id).collect::<Vec<_>>() {
        let export = module.exports.get(id);
        let after = destructors.filter(|_| export.name == ENTRIES[0]);
        if let (ExportItem::Function(function), Some(_)) = (export.item, once.or(after)) {
            let name = format!("{}.export", export.name);
            module.exports.get_mut(id).item = ExportItem::Function(wrap(module, name, [once, Some(function), after]));
        }
    }
}

/// Has these stretches of memory set to zero before anything else runs.
pub(super) fn clear_first(module: &mut Module, gaps: &[Range<u32>]) {
    if gaps.is_empty() {
        return;
    }
    let (memory, mut builder) = (only_memory(module), FunctionBuilder::new(&mut module.types, &[], &[]));
    let mut body = builder.name("__wasm_init_memory".into()).func_body();
    for gap in gaps {
        body.i32_const(gap.start as i32).i32_const(0).i32_const((gap.end - gap.start) as i32).memory_fill(memory);
    }
    module.start.inspect(|&function| _ = body.call(function));
    module.start = Some(builder.finish(Vec::new(), &mut module.funcs));
}

fn run_once(module: &mut Module, function: FunctionId) -> FunctionId {
    let is_due = module.globals.add_local(ValType::I32, true, false, constant(1));
    let mut builder = FunctionBuilder::new(&mut module.types, &[], &[]);
    let run = |then: &mut walrus::InstrSeqBuilder<'_>| _ = then.i32_const(0).global_set(is_due).call(function);
    builder.name("__wasm_call_ctors.once".into()).func_body().global_get(is_due).if_else(None, run, |_| {});
    builder.finish(Vec::new(), &mut module.funcs)
}

/// A function that makes these calls, and has the type of the middle one.
fn wrap(module: &mut Module, name: String, [before, inner, after]: [Option<FunctionId>; 3]) -> FunctionId {
    let ty = module.types.get(module.funcs.get(inner.expect("there is a function to wrap")).ty()).clone();
    let params: Vec<_> = ty.params().iter().map(|&ty| module.locals.add(ty)).collect();
    let mut builder = FunctionBuilder::new(&mut module.types, ty.params(), ty.results());
    let mut body = builder.name(name).func_body();
    before.inspect(|&function| _ = body.call(function));
    params.iter().for_each(|&param| _ = body.local_get(param));
    inner.into_iter().chain(after).for_each(|function| _ = body.call(function));
    builder.finish(params, &mut module.funcs)
}
