//! Edits of globals, signatures and calls that several module passes share.

use cranelift_entity::EntitySet;
use llathe_ir::{
    AttrKind, AttrList, AttrSet, AttrValue, Context, Editor, FunctionInfo, Global, GlobalData, GlobalKind, Inst,
    MemoryEffects, MemoryLocation, Module, Type, Value, fold,
};

pub(super) use crate::utils::calls::{edit_call, with_param_attrs};

pub(crate) fn function_mut(cx: &mut Context, id: Global) -> &mut FunctionInfo {
    match &mut cx.global_mut(id).kind {
        GlobalKind::Function(info) => info,
        _ => panic!("{id} is not a function"),
    }
}

/// The list for a function that now reaches as `to` memory what it reached as `from` memory.
pub(super) fn widen_memory(cx: &Context, list: AttrList, from: MemoryLocation, to: MemoryLocation) -> AttrList {
    let set = cx.function_attrs(list);
    let stated = cx.memory_attr(set);
    match stated | MemoryEffects::only(to, stated.at(from)) {
        wider if wider == stated => list,
        wider => cx.with_function_attrs(list, with_memory(cx, set, wider)),
    }
}

pub(super) fn with_memory(cx: &Context, set: AttrSet, memory: MemoryEffects) -> AttrSet {
    match memory {
        MemoryEffects::ANY => cx.without_attrs(set, &[AttrKind::Memory]),
        _ => cx.with_attr(set, llathe_ir::Attr::Keyword(AttrKind::Memory, AttrValue::Memory(memory))),
    }
}

/// Gives a call other arguments, for a callee whose type is now `function_type`.
pub(super) fn set_arguments(ed: &mut Editor<'_>, inst: Inst, function_type: Type, attrs: AttrList, args: &[Value]) {
    let (old, count) = (ed.operands(inst), ed.call(inst).expect("it is a call").args.len());
    let operands = [&old[..1], args, &old[1 + count..]].concat();
    edit_call(ed, inst, |info| (info.function_type, info.attrs) = (function_type, attrs));
    ed.rewrite(inst, ed.op(inst), &operands);
}

/// The globals that `llvm.used` and `llvm.compiler.used` keep as they are.
pub(super) fn pinned_globals(cx: &Context) -> EntitySet<Global> {
    let mut found = Vec::new();
    for list in ["llvm.used", "llvm.compiler.used"].into_iter().filter_map(|name| cx.find_global(name)) {
        cx.global(list).operands().for_each(|value| cx.globals_in(value, &mut Default::default(), &mut found));
    }
    let mut pinned = EntitySet::new();
    pinned.extend(found);
    pinned
}

/// Adds a global that is named `stem`, with a number after it if that is taken.
pub(crate) fn add_global(cx: &mut Context, stem: &[u8], value_type: Type, kind: GlobalKind) -> Global {
    let numbered = (cx.global_id_bound()..).map(|number| [stem, format!(".{number}").as_bytes()].concat());
    let name = [stem.to_vec()].into_iter().chain(numbered).find(|name| cx.find_global(name).is_none());
    let data = GlobalData::new(cx.symbol(name.expect("some number is free")), value_type, kind);
    cx.add_global(data).expect("the name is free")
}

/// The ids of the functions that have a body.
pub(super) fn definitions(module: &Module) -> Vec<Global> {
    module.definitions().map(|f| f.id).collect()
}

/// Whether an object file can hold `value`: a number, or an address that is the same in every thread.
pub(super) fn is_static(cx: &Context, value: Value) -> bool {
    let is_fixed = |id| cx.global(id).thread_local.is_none() && cx.global(id).dll_storage.is_none();
    value.is_const()
        && (cx.is_zero(value)
            || cx.as_int(value).is_some()
            || cx.as_float(value).is_some()
            || cx.const_type(value).is_ptr() && fold::split_address(cx, value).0.as_global().is_some_and(is_fixed))
}

/// Whether a constant names a local global of a comdat. The linker may drop that, so a new global must not.
pub(super) fn names_comdat_local(cx: &Context, constant: Value) -> bool {
    let mut named = Vec::new();
    cx.globals_in(constant, &mut Default::default(), &mut named);
    named.into_iter().map(|id| cx.global(id)).any(|data| data.linkage.is_local() && data.comdat.is_some())
}
