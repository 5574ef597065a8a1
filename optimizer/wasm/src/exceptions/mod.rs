//! Lowers C++ exceptions and `setjmp` to plain control flow around calls that catch ([`TargetOp::Try`]).
//!
//! Each such call gets a `try` of its own, and its handlers are ordinary blocks. So nothing has to nest, and the later
//! stages treat the edge to a handler as any other.

mod funclets;
mod landing_pads;
mod phi_inputs;
mod repair;
mod setjmp;
mod tables;

use llathe_ir::{
    AttrKind, Block, Context, DeclaredIntrinsic, Editor, Function, Global, Inst, Intrinsic, Module, Op, Type, Value,
};

pub(crate) use setjmp::{define_longjmps, find_setjmps, uses_jumps};

use crate::code::Catch;
use crate::target_op::TargetOp;
use crate::{Error, Features, Output};

/// Whether a call that may throw has a handler.
pub(crate) fn has_handlers(module: &Module) -> bool {
    let may_unwind = |f: Function<'_>, inst| {
        matches!(f.op(inst), Op::Invoke(_)) && f.call(inst).is_some_and(|call| !call.has_attr(AttrKind::NoUnwind))
    };
    module.definitions().any(|f| has_personality(f) && f.blocks().any(|block| may_unwind(f, f.terminator(block))))
}

/// Does what needs new globals. IR that is about to be retargeted loses all its pads here, as that step knows none.
pub(crate) fn prepare(module: &mut Module, output: Output, features: Features, is_foreign: bool) -> Result<(), Error> {
    let ids: Vec<Global> = module.definitions().filter(|&f| has_personality(f)).map(|f| f.id).collect();
    let (setjmps, mut has_landing_pads) = (find_setjmps(&module.cx), false);
    for id in ids {
        let Some(mut ed) = module.edit(id) else { continue };
        setjmp::calls_of(&mut ed, &setjmps);
        let pads = landing_pads::find(ed.view());
        if !pads.is_empty() {
            has_landing_pads = true;
            tables::lower_landing_pads(module, id, &pads, output, is_foreign)?;
            continue;
        }
        tables::add_for_funclets(module, id, is_foreign)?;
        if let Some(mut ed) = module.edit(id).filter(|_| is_foreign) {
            let lowered = funclets::lower(&mut ed, features.contains(Features::EXNREF));
            lowered.map_err(|error| error.in_function(ed.cx.global_name(id)))?;
        }
    }
    match (has_landing_pads, output) {
        (false, _) => {}
        (true, Output::Module) if landing_pads::may_throw(&module.cx) => {}
        (true, Output::Module) => landing_pads::supply_runtime(module),
        (true, _) => landing_pads::weaken_runtime(&mut module.cx),
    }
    Ok(())
}

/// Afterwards no `invoke` is left.
pub(crate) fn lower(ed: &mut Editor<'_>, setjmps: &[Global], features: Features) -> Result<(), Error> {
    let setjmps = setjmp::calls_of(ed, setjmps);
    if has_personality(ed.view()) {
        funclets::lower(ed, features.contains(Features::EXNREF))?;
    }
    setjmp::lower(ed, &setjmps);
    Ok(())
}

fn has_personality(f: Function<'_>) -> bool {
    f.global().as_function().is_some_and(|info| info.personality.is_some())
}

fn calls_intrinsic(f: Function<'_>, inst: Inst, id: DeclaredIntrinsic) -> bool {
    f.call(inst).is_some_and(|call| call.declared_intrinsic() == Some(id))
}

fn word(cx: &Context, number: u32) -> Value {
    cx.int(Type::I32, number.into())
}

/// Ends `block`, which holds a call, with a `try` that has no handlers yet.
fn add_try(ed: &mut Editor<'_>, block: Block, normal: Block) {
    let marker = TargetOp::Try.emit(&mut ed.at_end(block), Type::I32, &[]);
    ed.at_end(block).switch(marker, normal, []);
}

fn add_handler(ed: &mut Editor<'_>, block: Block, catch: Catch, handler: Block) {
    ed.push_operands(ed.terminator(block), &[word(ed.cx, catch.number()), handler.into()]);
}

/// Where the call in `block` returns to, if the block ends with a `try`.
fn after_try(f: Function<'_>, block: Block) -> Option<Block> {
    let end = f.terminator(block);
    TargetOp::is_try(f, end).then(|| f.block_operand(end, 1))
}

/// Frames that are unwound do not put the stack pointer back, so a handler needs it as it was at `next`.
fn save_stack(ed: &mut Editor<'_>, next: Inst) -> Value {
    ed.before(next).call(Intrinsic::StackSave, Type::PTR, &[])
}

/// Saves the stack pointer once, on entry, if none of the function's `insts` moves it.
fn save_fixed_stack(ed: &mut Editor<'_>, insts: &[Inst]) -> Option<Value> {
    let moves_stack = |&inst: &Inst| matches!(ed.op(inst), Op::Alloca { .. }) && !ed.is_static_alloca(inst);
    (!insts.iter().any(moves_stack)).then(|| save_stack(ed, insts[0]))
}
