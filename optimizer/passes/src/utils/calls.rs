//! Edits of what a call states beside its operands.

use llathe_ir::{AttrList, AttrSet, CallInfo, Context, Editor, Inst, Op};

/// The list with the attributes of one parameter replaced.
pub(crate) fn with_param_attrs(cx: &Context, list: AttrList, index: usize, set: AttrSet) -> AttrList {
    let len = cx.all_param_attrs(list).len().max(index + 1);
    let params = (0..len).map(|other| if other == index { set } else { cx.param_attrs(list, other) });
    cx.attr_list(cx.function_attrs(list), cx.result_attrs(list), params)
}

/// Changes what a call states beside its operands.
pub(crate) fn edit_call(ed: &mut Editor<'_>, inst: Inst, edit: impl FnOnce(&mut CallInfo)) {
    let op = ed.op(inst);
    let mut info = ed.cx.call_info(op.call_info().expect("it is a call")).clone();
    edit(&mut info);
    let info = ed.cx.intern_call_info(info);
    let op = match op {
        Op::Call(_) => Op::Call(info),
        Op::Invoke(_) => Op::Invoke(info),
        _ => Op::CallBr(info),
    };
    ed.set_op(inst, op);
}
