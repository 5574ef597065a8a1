//! Lowers C++ exceptions and `setjmp` to plain control flow around calls that catch ([`Builtin::Try`]).
//!
//! Each such call gets a `try` of its own, and its handlers are ordinary blocks. So nothing has to nest, and the later
//! stages treat the edge to a handler as any other.

mod funclets;
mod jumps;
mod repair;
mod tables;

use llathe_ir::{Block, Context, Editor, Function, Global, Inst, Intrinsic, Module, Op, Type, Value};

pub(crate) use jumps::find_setjmps;

use crate::builtin::Builtin;
use crate::code::Catch;
use crate::{Error, Features};

/// Adds the globals that the bodies will need.
pub(crate) fn prepare(module: &mut Module) -> Result<(), Error> {
    jumps::define_longjmps(module);
    let ids: Vec<Global> = module.definitions().filter(|&f| has_personality(f)).map(|f| f.id).collect();
    ids.into_iter().try_for_each(|id| tables::add(module, id))
}

/// Afterwards only those `invoke`s are left that unwind to a `landingpad`, which catches nothing here.
pub(crate) fn lower(ed: &mut Editor<'_>, setjmps: &[Global], features: Features) -> Result<(), Error> {
    let setjmps = jumps::calls_of(ed, setjmps);
    if has_personality(ed.view()) {
        funclets::lower(ed, features.contains(Features::EXNREF))?;
    }
    jumps::lower(ed, &setjmps);
    Ok(())
}

fn has_personality(f: Function<'_>) -> bool {
    f.global().as_function().is_some_and(|info| info.personality.is_some())
}

/// Whether `inst` calls the declared intrinsic `name`, with or without suffixes.
fn calls_intrinsic(f: Function<'_>, inst: Inst, name: &str) -> bool {
    let callee = f.call(inst).and_then(|call| call.callee.as_global());
    callee.is_some_and(|id| crate::legalize::is_named(&f.cx.global_name(id), name))
}

fn word(cx: &Context, number: u32) -> Value {
    cx.int(Type::I32, number.into())
}

/// Ends `block`, which holds a call, with a `try` that has no handlers yet.
fn add_try(ed: &mut Editor<'_>, block: Block, normal: Block) {
    let marker = Builtin::Try.value(ed.cx);
    ed.at_end(block).switch(marker, normal, []);
}

fn add_handler(ed: &mut Editor<'_>, block: Block, catch: Catch, handler: Block) {
    ed.push_operands(ed.terminator(block), &[word(ed.cx, catch.number()), handler.into()]);
}

/// Where the call in `block` returns to, if the block ends with a `try`.
fn after_try(f: Function<'_>, block: Block) -> Option<Block> {
    let end = f.terminator(block);
    let is_try = f.op(end) == Op::Switch && Builtin::of(f.cx, f.operand(end, 0)) == Some(Builtin::Try);
    is_try.then(|| f.block_operand(end, 1))
}

/// Frames that are unwound do not put the stack pointer back, so a handler needs it as it was at `next`.
fn save_stack(ed: &mut Editor<'_>, next: Inst) -> Value {
    ed.before(next).call(Intrinsic::StackSave, Type::PTR, &[])
}
