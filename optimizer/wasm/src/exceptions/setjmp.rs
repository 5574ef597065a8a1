//! `setjmp` and `longjmp`, as "C setjmp/longjmp in WebAssembly" in the tool conventions lays them out.
//!
//! `setjmp` notes in the buffer a label and an address in its frame. `longjmp` throws. Every call that can follow a
//! `setjmp` catches that, and goes on at the label if the address is that of its own frame.

use llathe_ir::graph::Cfg;
use llathe_ir::{
    Align, Block, Body, Context, Editor, Function, Global, Inst, Intrinsic, Linkage, Module, Op, Type, Value,
};

use super::{add_handler, add_try, after_try, repair, save_stack, word};
use crate::code::{Catch, Tag};
use crate::legalize::{calls_function, delete_unreachable};
use crate::runtime::Libcall;
use crate::target_op::TargetOp;

/// There are no signals, so the variants that would save their mask are the same.
const SETJMPS: [&str; 4] = ["setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp"];
const LONGJMPS: [&str; 4] = ["longjmp", "_longjmp", "siglongjmp", "__longjmp_chk"];

fn declared(cx: &Context, names: [&str; 4]) -> Vec<Global> {
    let is_declared = |&id: &Global| cx.global(id).as_function().is_some() && cx.global(id).is_declaration();
    names.into_iter().filter_map(|name| cx.find_global(name)).filter(is_declared).collect()
}

pub(crate) fn find_setjmps(cx: &Context) -> Vec<Global> {
    declared(cx, SETJMPS)
}

pub(crate) fn uses_jumps(cx: &Context) -> bool {
    SETJMPS.iter().chain(&LONGJMPS).chain(&[Libcall::Longjmp.name()]).any(|name| cx.find_global(name).is_some())
}

/// A body serves those who take the address of `longjmp` as well as those who call it.
pub(crate) fn define_longjmps(module: &mut Module) {
    let params = [Type::PTR, Type::I32];
    for id in declared(&module.cx, LONGJMPS) {
        if module.cx.global(id).value_type == module.cx.function_type(Type::VOID, &params, false) {
            let mut body = Box::new(Body::new(&params));
            let mut ed = Editor::new(&module.cx, id, &mut body);
            let block = ed.add_block();
            throw(&mut ed, block, [Value::param(0), Value::param(1)]);
            module.set_body(id, body);
            module.cx.global_mut(id).linkage = Linkage::Internal;
        }
    }
}

fn throw(ed: &mut Editor<'_>, block: Block, buffer_and_value: [Value; 2]) {
    let callee = ed.cx.external(Libcall::Longjmp.name());
    ed.at_end(block).call(callee, Type::VOID, &buffer_and_value);
    ed.at_end(block).unreachable();
}

/// Finds the calls of `setjmp`, none of which is an `invoke` afterwards.
pub(super) fn calls_of(ed: &mut Editor<'_>, setjmps: &[Global]) -> Vec<Inst> {
    if setjmps.is_empty() {
        return Vec::new();
    }
    let is_setjmp = |&inst: &Inst| {
        ed.call(inst).is_some_and(|call| {
            call.callee.as_global().is_some_and(|id| setjmps.contains(&id))
                && call.args.first().is_some_and(|&buffer| ed.type_of(buffer) == Type::PTR)
                && ed.result_type(inst) == Type::I32
                && !matches!(ed.op(inst), Op::CallBr(_))
        })
    };
    let calls: Vec<Inst> = ed.insts().filter(is_setjmp).collect();
    invokes_to_calls(ed, &calls);
    calls
}

fn invokes_to_calls(ed: &mut Editor<'_>, insts: &[Inst]) {
    for &inst in insts {
        if let Op::Invoke(_) = ed.op(inst) {
            ed.invoke_to_call(inst);
        }
    }
}

pub(super) fn lower(ed: &mut Editor<'_>, setjmps: &[Inst]) {
    if setjmps.is_empty() {
        return;
    }
    let (cx, align) = (ed.cx, Align::covering(4));
    let insts: Vec<Inst> = ed.insts().collect();
    invokes_to_calls(ed, &insts);
    // The entry block may be split, and an alloca that left it would leave the fixed frame.
    let frame = ed.before(insts[0]).alloca(Type::I32, align);
    for &inst in &insts {
        if ed.is_static_alloca(inst) {
            ed.detach(inst);
            ed.prepend(ed.entry(), inst);
        }
    }

    let (dispatch, elsewhere) = (ed.add_block(), ed.add_block());
    let mut build = ed.at_end(dispatch);
    let payload = TargetOp::Payload.emit(&mut build, Type::PTR, &[]);
    let (at_value, buffer) = (build.field_address(payload, 4), build.load(Type::PTR, payload, align));
    let value = build.load(Type::I32, at_value, align);
    let label = build.call(cx.external(Libcall::SetjmpTest.name()), Type::I32, &[buffer, frame]);
    let switch = build.switch(label, elsewhere, []);
    throw(ed, elsewhere, [buffer, value]);
    // From the last to the first, each split moves only what lies before the previous one.
    for (label, &call) in (1..).zip(setjmps.iter().rev()) {
        if ed.is_placed(call) {
            let again = mark(ed, call, word(cx, label), frame, value);
            ed.push_operands(switch, &[word(cx, label), again.into()]);
        }
    }
    let after_setjmp = Cfg::from_successors(dispatch, ed.block_id_bound(), |block| ed.successors(block));
    for &block in after_setjmp.reverse_postorder() {
        catch_jumps(ed, block, dispatch);
    }
    delete_unreachable(ed);
    repair::demote_undominated(ed);
}

/// Replaces a call of `setjmp`, and gives the block that makes it return again with `value`.
fn mark(ed: &mut Editor<'_>, call: Inst, label: Value, frame: Value, value: Value) -> Block {
    let (cx, first, buffer) = (ed.cx, ed.block_of(call), ed.operand(call, 1));
    let stack = save_stack(ed, call);
    ed.before(call).call(cx.external(Libcall::Setjmp.name()), Type::VOID, &[buffer, label, frame]);
    let (rest, again) = (ed.split_block(call), ed.add_block());
    ed.at_end(again).call(Intrinsic::StackRestore, Type::VOID, &[stack]);
    ed.at_end(again).br(rest);
    let result = ed.add_phi(rest, Type::I32);
    ed.add_incoming(result, word(cx, 0), first);
    ed.add_incoming(result, value, again);
    ed.replace(call, result);
    again
}

fn catch_jumps(ed: &mut Editor<'_>, block: Block, dispatch: Block) {
    let catch = Catch::Tag(Tag::Longjmp);
    if after_try(ed.view(), block).is_some() {
        return add_handler(ed, block, catch, dispatch);
    }
    let calls: Vec<Inst> = ed.block_insts_reversed(block).filter(|&inst| may_jump(ed.view(), inst)).collect();
    for call in calls {
        let normal = ed.split_block(ed.next_inst(call).expect("a call is no terminator"));
        let own = ed.split_block(call);
        ed.erase(ed.terminator(own));
        add_try(ed, own, normal);
        add_handler(ed, own, catch, dispatch);
    }
}

/// `nounwind` says nothing of this: all of C has it.
fn may_jump(f: Function<'_>, inst: Inst) -> bool {
    let Some(call) = f.call(inst).filter(|_| matches!(f.op(inst), Op::Call(_))) else { return false };
    calls_function(f.cx, &call) && !call.is_must_tail()
}
