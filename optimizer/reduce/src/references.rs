//! Which globals name which others.

use llathe_ir::{Global, Module};
use rustc_hash::FxHashSet;

/// The globals that `id` names, in its body or outside it. They may repeat.
fn named_by(module: &Module, id: Global) -> Vec<Global> {
    let (mut seen, mut found) = Default::default();
    let body = module.function(id).map(|f| f.body());
    let in_body = body.into_iter().flat_map(|body| body.insts().flat_map(|inst| body.operands(inst)).copied());
    for value in in_body.chain(module.cx.global(id).operands()) {
        module.cx.globals_in(value, &mut seen, &mut found);
    }
    found
}

/// The roots, and all that they lead to.
pub(crate) fn reached_from(module: &Module, roots: Vec<Global>) -> FxHashSet<Global> {
    let (mut reached, mut work) = (FxHashSet::default(), roots);
    while let Some(id) = work.pop() {
        if reached.insert(id) {
            work.extend(named_by(module, id));
        }
    }
    reached
}

/// The globals that another one names.
pub(crate) fn used_by_others(module: &Module) -> FxHashSet<Global> {
    let others = |id| named_by(module, id).into_iter().filter(move |&other| other != id);
    module.cx.globals().flat_map(|(id, _)| others(id)).collect()
}

/// The functions that are called directly, and the globals that are named in any other way.
pub(crate) fn called_and_escaped(module: &Module) -> [FxHashSet<Global>; 2] {
    let (cx, mut called) = (&module.cx, FxHashSet::default());
    let (mut seen, mut escaped) = Default::default();
    for f in module.definitions() {
        for inst in f.insts() {
            let callee = f.call(inst).and_then(|call| call.function());
            called.extend(callee);
            let others = &f.operands(inst)[usize::from(callee.is_some())..];
            others.iter().for_each(|&value| cx.globals_in(value, &mut seen, &mut escaped));
        }
    }
    cx.globals().flat_map(|(_, data)| data.operands()).for_each(|value| cx.globals_in(value, &mut seen, &mut escaped));
    [called, escaped.into_iter().collect()]
}
