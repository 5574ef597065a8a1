//! Lowers the coroutine intrinsics in functions that are not coroutines any more, and removes their declarations.
//!
//! LLVM's `coro-early` and `coro-split` leave such calls for a pass that moves frames to the stack. Keeps the CFG.

use llathe_ir::{Editor, Global, Inst, Module, Sort, Type, Value};

use super::frame::Part;
use super::intrinsics::{Coro, Intrinsics, constant_argument, is_presplit};
use super::{Result, refuse};
use crate::{Outcome, PassContext, PassResult};

pub(crate) fn run(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    Intrinsics::of(&module.cx).map_or(Ok(Outcome::Unchanged), |intrinsics| lower_all(module, context, intrinsics))
}

#[inline(never)]
fn lower_all(module: &mut Module, context: &mut PassContext<'_>, intrinsics: Intrinsics) -> PassResult {
    let mut lowered = 0;
    for mut ed in module.editors().filter(|ed| !is_presplit(ed.view())) {
        for (call, kind) in intrinsics.calls(ed.view()) {
            if let Some(value) = value_of(&mut ed, call, kind)? {
                ed.replace(call, value);
                lowered += 1;
            }
        }
    }
    context.count("lowered", lowered);
    let unused = unused_declarations(module, &intrinsics);
    unused.iter().for_each(|&id| module.remove_global(id));
    Ok((lowered + unused.len() > 0).into())
}

fn value_of(ed: &mut Editor<'_>, call: Inst, kind: Coro) -> Result<Option<Value>> {
    Ok(Some(match kind {
        Coro::Id => ed.cx.zero(Type::TOKEN),
        Coro::Alloc => Value::TRUE,
        // Only unreachable code can be its own operand.
        Coro::Begin | Coro::Free if ed.operand(call, 2) == call.into() => ed.cx.poison(Type::PTR),
        Coro::Begin | Coro::Free => ed.operand(call, 2),
        Coro::SubFnAddr => {
            let Some(part) = Part::ALL.get(constant_argument(ed.view(), call, 1)? as usize) else {
                return refuse(ed.view(), call, "a frame points to just two functions");
            };
            let handle = ed.operand(call, 1);
            part.load(&mut ed.before(call), handle)
        }
        _ => return Ok(None),
    }))
}

fn unused_declarations(module: &Module, intrinsics: &Intrinsics) -> Vec<Global> {
    let (cx, mut seen, mut used) = (&module.cx, Default::default(), Vec::new());
    let in_bodies = module.definitions().flat_map(|f| f.body().insts().flat_map(move |inst| f.body().operands(inst)));
    for value in in_bodies.copied().chain(cx.globals().flat_map(|(_, data)| data.operands())) {
        if value.is_const() {
            cx.globals_in(value, &mut seen, &mut used);
        }
    }
    let mut unused: Vec<Global> = intrinsics.declarations().filter(|id| !used.contains(id)).collect();
    unused.sort_values();
    unused
}
