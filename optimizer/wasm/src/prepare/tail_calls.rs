//! Marks the calls in tail position `musttail`, which selection turns into `return_call`.

use llathe_ir::{
    AttrKind, AttrSet, Block, CallingConvention, Editor, Function, Inst, Intrinsic, Module, Op, TailKind, Type, Value,
};

use crate::legalize::calls_function;

/// Whether the module has a call that must take no stack.
pub(crate) fn guarantees_tail_calls(module: &Module) -> bool {
    let guarantees = |info: &llathe_ir::CallInfo| {
        info.tail == Some(TailKind::MustTail)
            || matches!(info.convention, CallingConvention::TAIL | CallingConvention::GHC)
    };
    let has_one = |f: Function<'_>| f.insts().any(|inst| f.call(inst).is_some_and(|call| guarantees(call.info)));
    module.cx.call_infos().any(guarantees) && module.definitions().any(has_one)
}

pub(crate) fn mark_tail_calls(ed: &mut Editor<'_>) {
    let (cx, attrs) = (ed.cx, ed.cx.function_attrs(ed.cx.global_attrs(ed.id)));
    let is_disabled = cx.string_attr(attrs, cx.symbol("disable-tail-calls")).is_some_and(|it| cx.bytes(it) == b"true");
    let returns_twice = |inst| ed.call(inst).is_some_and(|call| call.has_attr(AttrKind::ReturnsTwice));
    if is_disabled || ed.insts().any(returns_twice) {
        return;
    }
    let has_frame = ed
        .insts()
        .any(|inst| matches!(ed.op(inst), Op::Alloca { .. }) || ed.intrinsic(inst) == Some(Intrinsic::FrameAddress));
    let ends = ed.blocks().filter(|&block| ed.op(ed.terminator(block)) == Op::Ret);
    let mut work: Vec<Block> = ends.collect();
    while let Some(block) = work.pop() {
        let ret = ed.terminator(block);
        let result = ed.operands(ret).first().copied();
        match last_effect(ed.view(), ret) {
            Some(call) if is_eligible(ed.view(), call, result, has_frame) => {
                let mut info = ed.call(call).expect("it is a call").info.clone();
                info.tail = Some(TailKind::MustTail);
                ed.set_op(call, Op::Call(cx.intern_call_info(info)));
            }
            Some(_) => {}
            None => work.extend(return_in_predecessors(ed, block, result, has_frame)),
        }
    }
}

/// The last instruction before `end` that is neither a phi nor a marker.
fn last_effect(f: Function<'_>, end: Inst) -> Option<Inst> {
    let mut before = std::iter::successors(f.prev_inst(end), |&inst| f.prev_inst(inst));
    before.find(|&inst| f.op(inst) != Op::Phi && !f.intrinsic(inst).is_some_and(Intrinsic::is_marker))
}

/// Lets the blocks that jump to a bare return of `result` return themselves, if that may put a call in tail position.
fn return_in_predecessors(ed: &mut Editor<'_>, block: Block, result: Option<Value>, has_frame: bool) -> Vec<Block> {
    let phi = result.and_then(Value::as_inst).filter(|&it| ed.op(it) == Op::Phi && ed.block_of(it) == block);
    let edges: Vec<(Option<Value>, Block)> = match phi {
        Some(phi) => ed.incoming(phi).map(|(value, source)| (Some(value), source)).collect(),
        None => ed.predecessors(block).map(|source| (result, source)).collect(),
    };
    let mut changed = Vec::new();
    for (value, source) in edges {
        let jump = ed.terminator(source);
        let may_gain = last_effect(ed.view(), jump).is_none_or(|call| is_eligible(ed.view(), call, value, has_frame));
        if ed.op(jump) == Op::Br && may_gain {
            ed.rewrite(jump, Op::Ret, value.as_slice());
            changed.push(source);
        }
    }
    ed.retain_incoming(block, |ed, source| ed.op(ed.terminator(source)) != Op::Ret);
    if ed.predecessors(block).next().is_none() && !changed.is_empty() && !ed.is_address_taken(block) {
        ed.delete_blocks(&[block]);
    }
    changed
}

/// Whether `inst` is a call that can stand for a return of `result` that follows it.
fn is_eligible(f: Function<'_>, inst: Inst, result: Option<Value>, has_frame: bool) -> bool {
    let cx = f.cx;
    let Some(call) = f.call(inst).filter(|_| matches!(f.op(inst), Op::Call(_))) else { return false };
    let leaves_frame_alone = call.info.tail.map_or(!has_frame, |kind| kind != TailKind::NoTail)
        // These arguments are copied into the caller's frame.
        && !cx.signature(call.info.function_type).variadic
        && (0..call.args.len()).all(|index| call.by_value(index).is_none());
    let own: AttrSet = cx.result_attrs(cx.global_attrs(f.id));
    let extends_alike = [AttrKind::SignExt, AttrKind::ZeroExt]
        .iter()
        .all(|&kind| !cx.has_attr(own, kind) || call.result_has_attr(kind));
    let gives_result = result.map_or(f.result_type(inst) == Type::VOID, |result| result == inst.into());
    calls_function(cx, &call) && leaves_frame_alone && extends_alike && gives_result
}
