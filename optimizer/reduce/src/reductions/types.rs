//! Gets rid of struct types, named ones above all, where only their layout matters. A type that nothing uses is not
//! printed.

use llathe_ir::{Context, Editor, GlobalKind, Inst, Module, Op, Type, TypeKind, Value};

use crate::choice::Choice;

/// The type of a variable without contents, of a stack slot, or of an address computation, which becomes bytes.
pub(super) fn flatten(module: &mut Module, choice: &mut Choice<'_>) {
    for id in module.cx.globals().map(|entry| entry.0).collect::<Vec<_>>() {
        let cx = &module.cx;
        let old = cx.global(id);
        let Some(info) = old.as_variable().filter(|info| info.initializer.is_none_or(|it| cx.is_zero(it))) else {
            continue;
        };
        let Some(ty) = as_bytes(cx, old.value_type).filter(|_| choice.take()) else { continue };
        let align = old.align.or(cx.alloc_size(old.value_type).map(|_| cx.preferred_align(old.value_type)));
        let initializer = info.initializer.map(|_| cx.zero(ty));
        let data = module.cx.global_mut(id);
        if let GlobalKind::Variable(info) = &mut data.kind {
            (data.value_type, data.align, info.initializer) = (ty, align, initializer);
        }
    }
    for mut ed in module.editors() {
        for inst in ed.insts().collect::<Vec<_>>() {
            if let Some((op, operands)) = flattened(&ed, inst).filter(|_| choice.take()) {
                ed.rewrite(inst, op, &operands);
            }
        }
    }
}

/// An array of as many bytes as a type with a struct in it has.
fn as_bytes(cx: &Context, ty: Type) -> Option<Type> {
    let mut inner = ty;
    while let TypeKind::Array { element, .. } = cx.type_kind(inner) {
        inner = element;
    }
    inner.is_struct().then(|| cx.array_type(Type::I8, cx.alloc_size(ty).unwrap_or(0)))
}

fn flattened(ed: &Editor<'_>, inst: Inst) -> Option<(Op, Vec<Value>)> {
    let cx = ed.cx;
    match ed.op(inst) {
        Op::Alloca { allocated, align, in_alloca: false, swift_error: false } => {
            Some((Op::alloca(as_bytes(cx, allocated)?, align), ed.operands(inst).to_vec()))
        }
        Op::Gep(source) if as_bytes(cx, source).is_some() => {
            let (base, offset) = ed.match_gep(inst.into())?;
            let constant = cx.int(cx.index_type(ed.type_of(base)), offset.constant);
            Some(match offset.scaled[..] {
                [] => (Op::Gep(Type::I8), vec![base, constant]),
                [(index, scale)] => (Op::Gep(cx.array_type(Type::I8, scale)), vec![base, index, constant]),
                _ => return None,
            })
        }
        _ => None,
    }
}
