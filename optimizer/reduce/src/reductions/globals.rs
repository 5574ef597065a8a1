//! Removes globals, their bodies and their initializers.

use llathe_ir::link::replace_globals;
use llathe_ir::{
    Attachments, Body, Const, Context, Editor, FunctionInfo, Global, GlobalKind, Linkage, Module, Op, Type, TypeKind,
    Value, VariableInfo,
};
use rustc_hash::FxHashSet;

use super::operands::zero;
use crate::choice::Choice;
use crate::references::{reached_from, used_by_others};

/// A body, which leaves a declaration.
pub(super) fn bodies(module: &mut Module, choice: &mut Choice<'_>) {
    declare_some(module, choice, |kind| matches!(kind, GlobalKind::Function(_)));
}

/// An initializer, or what an alias or ifunc stands for. That leaves a declaration too.
pub(super) fn initializers(module: &mut Module, choice: &mut Choice<'_>) {
    declare_some(module, choice, |kind| !matches!(kind, GlobalKind::Function(_)));
}

fn declare_some(module: &mut Module, choice: &mut Choice<'_>, is_meant: fn(&GlobalKind) -> bool) {
    for id in choice.singles(module) {
        let data = module.cx.global(id);
        if is_meant(&data.kind) && !data.is_declaration() && data.linkage != Linkage::Appending && choice.take() {
            declare(module, id);
        }
    }
    // An alias of a declaration is not valid.
    loop {
        let cx = &module.cx;
        let dangles = |id: &Global| match cx.global(*id).kind {
            GlobalKind::Alias(target) | GlobalKind::IFunc(target) => {
                let mut found = Vec::new();
                cx.globals_in(target, &mut FxHashSet::default(), &mut found);
                found.iter().any(|&base| cx.global(base).is_declaration())
            }
            _ => false,
        };
        let dangling: Vec<Global> = cx.globals().map(|entry| entry.0).filter(dangles).collect();
        if dangling.is_empty() {
            return;
        }
        dangling.into_iter().for_each(|id| declare(module, id));
    }
}

fn declare(module: &mut Module, id: Global) {
    module.take_body(id);
    let data = module.cx.global_mut(id);
    let (mut function, mut variable) = (FunctionInfo::default(), VariableInfo::default());
    match &data.kind {
        GlobalKind::Function(old) => (function.convention, function.attrs) = (old.convention, old.attrs),
        GlobalKind::Variable(old) => variable.is_constant = old.is_constant,
        GlobalKind::Alias(_) | GlobalKind::IFunc(_) => {}
    }
    data.kind =
        if data.value_type.is_function() { GlobalKind::Function(function) } else { GlobalKind::Variable(variable) };
    (data.linkage, data.comdat, data.attachments) = (Linkage::External, None, Attachments::NONE);
}

/// An alias, whose uses name its target instead.
pub(super) fn aliases(module: &mut Module, choice: &mut Choice<'_>) {
    let cx = &module.cx;
    let target = |id| if let GlobalKind::Alias(target) = cx.global(id).kind { Some(target) } else { None };
    let direct = |(id, _)| Some((id, target(id)?.as_global().filter(|&base| target(base).is_none())?));
    let pairs: Vec<_> = cx.globals().filter_map(direct).filter(|_| choice.take()).collect();
    replace_globals(module, &pairs);
    pairs.into_iter().for_each(|(alias, _)| module.remove_global(alias));
}

/// A global that no other names.
pub(super) fn unused(module: &mut Module, choice: &mut Choice<'_>) {
    choose_unused(module, choice).into_iter().for_each(|id| module.remove_global(id));
}

/// The same, with all that only it leads to. That is the quick way for a test that needs a whole program.
pub(super) fn unused_trees(module: &mut Module, choice: &mut Choice<'_>) {
    let below = reached_from(module, choose_unused(module, choice));
    let others = module.cx.globals().map(|entry| entry.0).filter(|id| !below.contains(id));
    let needed = reached_from(module, others.chain(choice.twins().into_iter().flat_map(|it| it.functions)).collect());
    below.difference(&needed).for_each(|&id| module.remove_global(id));
}

fn choose_unused(module: &Module, choice: &mut Choice<'_>) -> Vec<Global> {
    let used = used_by_others(module);
    choice.singles(module).into_iter().filter(|id| !used.contains(id) && choice.take()).collect()
}

/// A body, which leaves one that only returns. Unlike a declaration, that still links.
pub(super) fn stubs(module: &mut Module, choice: &mut Choice<'_>) {
    for id in choice.singles(module) {
        let Some(f) = module.function(id).filter(|f| f.inst_count() > 1 && choice.take()) else { continue };
        let signature = f.cx.signature(f.global().value_type);
        let mut body = Box::new(Body::new(&signature.params));
        let mut ed = Editor::new(f.cx, id, &mut *body);
        let (entry, ret) = (ed.add_block(), ed.create(Op::Ret, Type::VOID, zero(f.cx, signature.result).as_slice()));
        ed.append(entry, ret);
        module.set_body(id, body);
    }
}

/// An element of an initializer, which becomes zero. One of a list such as `llvm.used` is left out.
pub(super) fn elements(module: &mut Module, choice: &mut Choice<'_>) {
    for id in choice.singles(module) {
        let cx = &module.cx;
        let data = cx.global(id);
        let Some(old) = data.as_variable().and_then(|info| info.initializer) else { continue };
        let new = match (data.linkage, cx.type_kind(data.value_type), cx.constant(old)) {
            (Linkage::Appending, TypeKind::Array { element, .. }, Some(Const::Aggregate(all))) => {
                let kept: Vec<Value> = all.iter().copied().filter(|_| !choice.take()).collect();
                cx.aggregate(cx.array_type(element, kept.len() as u64), &kept)
            }
            _ => zero_some(cx, old, choice),
        };
        let ty = cx.const_type(new);
        let data = module.cx.global_mut(id);
        if let GlobalKind::Variable(info) = &mut data.kind {
            (info.initializer, data.value_type) = (Some(new), ty);
        }
    }
}

/// The reader's limit on nesting bounds the depth.
fn zero_some(cx: &Context, constant: Value, choice: &mut Choice<'_>) -> Value {
    let ty = cx.const_type(constant);
    match cx.constant(constant) {
        Some(Const::Aggregate(parts)) => {
            cx.aggregate(ty, &parts.iter().map(|&part| zero_some(cx, part, choice)).collect::<Vec<_>>())
        }
        _ => zero(cx, ty).filter(|&zero| zero != constant && choice.take()).unwrap_or(constant),
    }
}
