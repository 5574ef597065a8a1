//! Lowers what any function may do with a handle: `coro.resume`, `destroy`, `done`, `promise` and `noop`.
//!
//! All of it follows from the start of the frame, which is the same for every coroutine. Keeps the CFG.

use llathe_ir::{
    Align, AttrKind, AttrSet, Body, Editor, Flags, FunctionInfo, GlobalKind, Inst, IntPredicate, Linkage, Module, Type,
    Value, VariableInfo,
};

use super::frame::{Part, promise_offset};
use super::intrinsics::{Coro, Intrinsics, constant_argument, part_call};
use super::{Result, refuse};
use crate::module::edits::add_global;
use crate::utils::calls::edit_call;
use crate::{Outcome, PassContext, PassResult};

pub(crate) fn run(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    Intrinsics::of(&module.cx).map_or(Ok(Outcome::Unchanged), |intrinsics| lower_all(module, context, intrinsics))
}

#[inline(never)]
fn lower_all(module: &mut Module, context: &mut PassContext<'_>, intrinsics: Intrinsics) -> PassResult {
    let (mut noop, mut lowered) = (None, 0);
    for id in intrinsics.callers(module) {
        for (call, kind) in intrinsics.calls(module.function(id).expect("it has a body")) {
            let noop = (kind == Coro::Noop).then(|| *noop.get_or_insert_with(|| add_noop_frame(module)));
            let ed = &mut module.edit(id).expect("it has a body");
            match (kind, noop) {
                (Coro::Resume, _) => call_part(ed, call, Part::Resume),
                (Coro::Destroy, _) => call_part(ed, call, Part::Destroy),
                (Coro::Done, _) => lower_done(ed, call),
                (Coro::Promise, _) => lower_promise(ed, call)?,
                (_, Some(frame)) => ed.replace(call, frame),
                _ => continue,
            }
            lowered += 1;
        }
    }
    context.count("lowered", lowered);
    Ok((lowered > 0).into())
}

fn call_part(ed: &mut Editor<'_>, call: Inst, part: Part) {
    let handle = ed.operand(call, 1);
    let function = part.load(&mut ed.before(call), handle);
    let convention = part_call(ed.cx).convention;
    ed.set_operand(call, 0, function);
    edit_call(ed, call, |info| info.convention = convention);
}

/// A coroutine that is done has no function to resume it with.
fn lower_done(ed: &mut Editor<'_>, call: Inst) {
    let (handle, null) = (ed.operand(call, 1), ed.cx.zero(Type::PTR));
    let b = &mut ed.before(call);
    let resume = Part::Resume.load(b, handle);
    let is_done = b.icmp(IntPredicate::Eq, resume, null);
    ed.replace(call, is_done);
}

fn lower_promise(ed: &mut Editor<'_>, call: Inst) -> Result {
    let (f, cx, pointer) = (ed.view(), ed.cx, ed.operand(call, 1));
    let Some(align) = Align::new(constant_argument(f, call, 1)?) else {
        return refuse(f, call, "the alignment of a promise has to be a power of two");
    };
    let (offset, is_from_promise) = (promise_offset(cx, align) as i64, constant_argument(f, call, 2)? != 0);
    let offset = cx.int(cx.index_type(Type::PTR), if is_from_promise { -offset } else { offset });
    // It is not `inbounds`, as the frame of `coro.noop` has no promise.
    let address = ed.before(call).gep(Flags::empty(), Type::I8, pointer, &[offset]);
    ed.replace(call, address);
    Ok(())
}

/// The frame of a coroutine that does nothing when it is resumed or destroyed.
fn add_noop_frame(module: &mut Module) -> Value {
    let cx = &mut module.cx;
    let (call, mut info) = (part_call(cx), FunctionInfo::default());
    info.convention = call.convention;
    info.attrs = cx.with_function_attrs(info.attrs, cx.with_attr(AttrSet::EMPTY, AttrKind::NoUnwind));
    let function = add_global(cx, b"coro.noop.resume", call.function_type, GlobalKind::Function(info));
    let (ty, mut info) = (cx.array_type(Type::PTR, 2), VariableInfo::default());
    (info.initializer, info.is_constant) = (Some(cx.aggregate(ty, &[function.into(); 2])), true);
    let frame = add_global(cx, b"coro.noop.frame", ty, GlobalKind::Variable(info));
    [function, frame].into_iter().for_each(|id| cx.global_mut(id).linkage = Linkage::Private);
    module.set_body(function, Box::new(Body::new(&[Type::PTR])));
    let mut ed = module.edit(function).expect("it has just been defined");
    let block = ed.add_block();
    ed.at_end(block).ret(None);
    frame.into()
}
