//! Which globals each global refers to. Globals have no use lists, so module passes build this index.

use llathe_ir::{Const, Context, Executor, Function, Global, Intrinsic, Module, Type, Value};
use rustc_hash::FxHashSet;

/// What one global's body, initializer and other operands name.
#[derive(Default)]
pub(crate) struct References {
    /// The function of each direct call, once for each call.
    pub calls: Vec<Global>,
    /// Every other mention of a global. Metadata does not count.
    pub others: Vec<Global>,
    /// The intrinsics that are called, each with its function type.
    pub intrinsics: Vec<(Intrinsic, Type)>,
}

/// The references of every global, indexed by id.
pub(crate) fn of_module(module: &Module, executor: &dyn Executor) -> Vec<References> {
    let cx = &module.cx;
    let mut all: Vec<References> = std::iter::repeat_with(References::default).take(cx.global_id_bound()).collect();
    let functions: Vec<_> = module.definitions().collect();
    for (f, references) in functions.iter().zip(executor.map(&functions, |&f| of_body(f))) {
        all[f.id.as_u32() as usize] = references;
    }
    for (id, data) in cx.globals() {
        let mut seen = FxHashSet::default();
        data.operands().for_each(|value| globals_in(cx, value, &mut seen, &mut all[id.as_u32() as usize].others));
    }
    all
}

fn of_body(f: Function<'_>) -> References {
    let mut found = References::default();
    let mut seen = FxHashSet::default();
    let mut intrinsics = FxHashSet::default();
    for inst in f.insts() {
        let mut operands = f.operands(inst);
        if let Some(call) = f.call(inst) {
            if let Some(callee) = call.function() {
                found.calls.push(callee);
                operands = &operands[1..];
            }
            let intrinsic = call.intrinsic().map(|intrinsic| (intrinsic, call.info.function_type));
            found.intrinsics.extend(intrinsic.filter(|&key| intrinsics.insert(key)));
        }
        for &value in operands.iter().filter(|value| value.is_const()) {
            globals_in(f.cx, value, &mut seen, &mut found.others);
        }
    }
    found
}

/// Adds the globals inside a constant to `found`, skipping the compound constants in `seen`.
#[inline]
pub(crate) fn globals_in(cx: &Context, constant: Value, seen: &mut FxHashSet<Value>, found: &mut Vec<Global>) {
    found.extend(cx.named_global(constant));
    if cx.const_operands(constant).is_empty() {
        return;
    }
    let mut work = vec![constant];
    while let Some(compound) = work.pop() {
        if !seen.insert(compound) || matches!(cx.constant(compound), Some(Const::Metadata(_))) {
            continue;
        }
        for &part in cx.const_operands(compound) {
            found.extend(cx.named_global(part));
            work.extend(Some(part).filter(|&part| !cx.const_operands(part).is_empty()));
        }
    }
}
