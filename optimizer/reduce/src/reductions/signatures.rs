//! Changes what functions take and return.

use llathe_ir::{AttrList, AttrSet, Context, Function, Global, GlobalKind, Inst, Module, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::edit::{Changes, Edit, one_if};
use super::instructions::map_call_info;
use super::operands::zero;
use crate::choice::Choice;
use crate::references::called_and_escaped;

/// An instruction, whose value becomes a new parameter.
pub(super) const TO_PARAMETER: Edit = Edit {
    changes: Changes::Signature,
    places: |f, inst| {
        let op = f.op(inst);
        one_if(!op.is_terminator() && !op.is_pad() && !f.is_unused(inst) && zero(f.cx, f.result_type(inst)).is_some())
    },
    apply: |ed, inst, _| {
        let param = ed.add_param(ed.result_type(inst));
        ed.inherit_name(param, inst);
        ed.replace(inst, param);
    },
};

/// The result of a function with one `ret`, which becomes nothing, or else an operand of the instruction that made it.
pub(super) const RESULT: Edit = Edit {
    changes: Changes::Signature,
    places: |f, inst| match f.op(inst) {
        Op::Ret => one_if(!f.operands(inst).is_empty() && is_only_return(f, inst)),
        op if op != Op::Phi && f.has_one_use(inst) && f.users(inst).all(|user| is_only_return(f, user)) => {
            (0..f.operands(inst).len()).filter(|&index| f.operand(inst, index).as_inst().is_some()).collect()
        }
        _ => Vec::new(),
    },
    apply: |ed, inst, index| match ed.op(inst) {
        Op::Ret => ed.truncate_operands(inst, 0),
        _ => ed.replace_uses_where(inst.into(), ed.operand(inst, index), |_, _| true),
    },
};

fn is_only_return(f: Function<'_>, inst: Inst) -> bool {
    let mut returns = f.blocks().map(|block| f.terminator(block)).filter(|&last| f.op(last) == Op::Ret);
    f.op(inst) == Op::Ret && returns.all(|last| last == inst)
}

/// Gives a function the type that its edited body has.
pub(super) fn follow_body(module: &mut Module, id: Global) {
    let f = module.function(id).expect("it has been edited");
    let (cx, old) = (f.cx, f.cx.signature(f.global().value_type));
    let ret = f.insts().find(|&inst| f.op(inst) == Op::Ret);
    let result = ret.map_or(old.result, |ret| f.operands(ret).first().map_or(Type::VOID, |&value| f.type_of(value)));
    let params: Vec<Type> = f.params().map(|param| f.type_of(param)).collect();
    let mut attrs = cx.global_attrs(id);
    if result != old.result {
        attrs = cx.attr_list(cx.function_attrs(attrs), AttrSet::EMPTY, cx.all_param_attrs(attrs).iter().copied());
    }
    let ty = cx.function_type(result, &params, old.variadic);
    set_signature(&mut module.cx, id, ty, attrs);
}

pub(super) fn set_signature(cx: &mut Context, id: Global, ty: Type, attrs: AttrList) {
    let data = cx.global_mut(id);
    data.value_type = ty;
    if let GlobalKind::Function(info) = &mut data.kind {
        info.attrs = attrs;
    }
}

/// A parameter that no body uses, with its argument in each call.
pub(super) fn parameters(module: &mut Module, choice: &mut Choice<'_>) {
    let [_, escaped] = called_and_escaped(module);
    let mut dropped = FxHashMap::<Global, Vec<usize>>::default();
    for group in choice.groups(module) {
        let cx = &module.cx;
        let ty = cx.global(group[0]).value_type;
        let may_change = |&id: &Global| {
            let data = cx.global(id);
            let is_ours = !escaped.contains(&id) && !cx.bytes(data.name()).starts_with(b"llvm.");
            data.as_function().is_some() && data.value_type == ty && is_ours
        };
        let count = if group.iter().all(may_change) { cx.signature(ty).params.len() } else { 0 };
        let bodies = || group.iter().filter_map(|&id| module.function(id));
        let is_unused = |index: usize| bodies().all(|f| f.is_unused(Value::param(index as u32)));
        let chosen: Vec<usize> = (0..count).filter(|&index| is_unused(index) && choice.take()).collect();
        dropped.extend(group.iter().filter(|_| !chosen.is_empty()).map(|&id| (id, chosen.clone())));
    }
    if dropped.is_empty() {
        return;
    }
    for mut ed in module.editors() {
        for inst in ed.insts().collect::<Vec<_>>() {
            let Some(gone) = ed.call(inst).and_then(|call| dropped.get(&call.function()?)) else { continue };
            let op = map_call_info(ed.view(), ed.op(inst), |info| {
                (info.function_type, info.attrs) = narrowed(ed.cx, info.function_type, info.attrs, gone);
            });
            let operands = [&ed.operands(inst)[..1], &without(&ed.operands(inst)[1..], gone)].concat();
            ed.rewrite(inst, op, &operands);
        }
        if let Some(gone) = dropped.get(&ed.id) {
            ed.select_params(&without(&ed.params().collect::<Vec<_>>(), gone));
        }
    }
    for (id, gone) in dropped {
        let (ty, attrs) = narrowed(&module.cx, module.cx.global(id).value_type, module.cx.global_attrs(id), &gone);
        set_signature(&mut module.cx, id, ty, attrs);
    }
}

fn narrowed(cx: &Context, ty: Type, attrs: AttrList, gone: &[usize]) -> (Type, AttrList) {
    let old = cx.signature(ty);
    let attrs =
        cx.attr_list(cx.function_attrs(attrs), cx.result_attrs(attrs), without(cx.all_param_attrs(attrs), gone));
    (cx.function_type(old.result, &without(&old.params, gone), old.variadic), attrs)
}

/// The items but for those at some positions, which are in order.
fn without<T: Copy>(items: &[T], gone: &[usize]) -> Vec<T> {
    items.iter().enumerate().filter(|(index, _)| gone.binary_search(index).is_err()).map(|entry| *entry.1).collect()
}
