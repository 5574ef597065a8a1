//! Copies a function by inlining it into a new one, which keeps its scopes and debug information valid.

use llathe_ir::{AttrKind, Body, CallInfo, Editor, Global, GlobalKind, Module, Type, Value};

use super::{cost, legality, splice};
use crate::module::edits::{add_global, function_mut, names_comdat_local};
use crate::module::outline::attributes::{inherit, no_line};

/// Adds a local function that does what `id` does when these parameters have these values, if it can be copied.
pub(crate) fn copy_with(module: &mut Module, id: Global, binding: &[(u32, Value)]) -> Option<Global> {
    let f = module.function(id).expect("it has a body");
    let (ty, info) = (f.global().value_type, f.global().as_function().expect("it is a function").clone());
    let signature = f.cx.signature(ty).clone();
    let is_tied = |&value: &Value| value.is_const() && names_comdat_local(f.cx, value);
    if signature.variadic || f.global().is_interposable() || f.insts().flat_map(|inst| f.operands(inst)).any(is_tied) {
        return None;
    }
    let name = [f.cx.bytes(f.global().name()), b".specialized"].concat();
    let copy = add_global(&mut module.cx, &name, ty, GlobalKind::Function(Default::default()));
    let subprogram = inherit(&mut module.cx, id, copy);
    let cx = &module.cx;
    // What is said of the original's parameters and result holds for the copy.
    let stays = |kind: &AttrKind| cx.has_attr(cx.function_attrs(info.attrs), *kind);
    let kept = [AttrKind::NoInline, AttrKind::Convergent].into_iter().filter(stays);
    let own = kept.fold(cx.function_attrs(cx.global_attrs(copy)), |set, kind| cx.with_attr(set, kind));
    let (attrs, passing) = (cx.with_function_attrs(info.attrs, own), cx.attr_set([AttrKind::AlwaysInline.into()]));
    let passing = cx.with_function_attrs(info.attrs, passing);
    let made = function_mut(&mut module.cx, copy);
    (made.attrs, made.convention) = (attrs, info.convention);

    let (f, mut body) = (module.function(id).expect("it has a body"), Box::new(Body::new(&signature.params)));
    let mut ed = Editor::new(f.cx, copy, &mut *body);
    let (entry, mut args) = (ed.add_block(), ed.params().collect::<Vec<_>>());
    binding.iter().for_each(|&(index, value)| args[index as usize] = value);
    let mut call = CallInfo::new(ty);
    (call.convention, call.attrs) = (info.convention, passing);
    let call = ed.at_end(entry).call_with(call, id.into(), &args);
    ed.set_loc(call, subprogram.map(|scope| no_line(f.cx, scope)));
    ed.at_end(entry).like(call).ret((signature.result != Type::VOID).then_some(call.into()));
    let plan = legality::check_call(ed.view(), call, f).and_then(|()| cost::plan_copy(ed.view(), call, f));
    let Ok(plan) = plan else {
        module.remove_global(copy);
        return None;
    };
    splice::inline(&mut ed, call, f, plan, true);
    module.set_body(copy, body);
    Some(copy)
}
