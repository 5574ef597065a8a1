//! Runs at compile time the constructors that only store constants to variables.

use llathe_ir::{Context, Function, Global, GlobalKind, Module, Op, Sort, Value, fold};

use crate::PassContext;
use crate::module::edits::is_static;
use crate::module::sections::lists_constructors;

/// An aggregate with more elements than this is not rebuilt, nor is a longer constructor run.
const MAX_ELEMENTS: u64 = 1024;
const MAX_STORES: usize = 1024;

/// Drops constructors from the front of `llvm.global_ctors`, in the order in which they would run.
pub(super) fn evaluate(module: &mut Module, context: &mut PassContext<'_>) -> bool {
    let cx = &module.cx;
    let Some(list) = cx.find_global("llvm.global_ctors") else { return false };
    let (ty, Some(all)) = (cx.global(list).value_type, cx.global(list).as_variable().and_then(|it| it.initializer))
    else {
        return false;
    };
    let entries = (0..cx.element_count(ty).unwrap_or(0)).map(|index| cx.element(all, index));
    let (Some(entries), Some(entry_type)) = (entries.collect::<Option<Vec<Value>>>(), cx.element_type(ty, 0)) else {
        return false;
    };
    // A constructor that a section lists may run first, and must find the variables as they were.
    if cx.globals().any(|(_, data)| lists_constructors(cx, data)) {
        return false;
    }
    let mut order: Vec<usize> = (0..entries.len()).collect();
    order.sort_on(|&index| cx.element(entries[index], 0).and_then(|priority| cx.as_u64(priority)));
    let mut is_done = vec![false; entries.len()];
    for index in order {
        let cx = &module.cx;
        // One that belongs to a comdat runs only if the linker keeps that.
        let is_certain = cx.element(entries[index], 2).is_none_or(|key| key == Value::NULL);
        let function = cx.element(entries[index], 1).and_then(|it| module.function(it.as_global()?));
        let Some(values) = function.filter(|f| is_certain && f.global().is_exact()).and_then(run) else {
            break;
        };
        values.into_iter().for_each(|(id, value)| set_initializer(&mut module.cx, id, value));
        is_done[index] = true;
    }
    let left: Vec<Value> = entries.iter().zip(is_done).filter(|entry| !entry.1).map(|entry| *entry.0).collect();
    if left.len() == entries.len() {
        return false;
    }
    context.count("constructors", entries.len() - left.len());
    let cx = &mut module.cx;
    let ty = cx.array_type(entry_type, left.len() as u64);
    cx.global_mut(list).value_type = ty;
    set_initializer(cx, list, cx.aggregate(ty, &left));
    true
}

fn set_initializer(cx: &mut Context, id: Global, value: Value) {
    if let GlobalKind::Variable(info) = &mut cx.global_mut(id).kind {
        info.initializer = Some(value);
    }
}

/// The new value of each variable that a constructor writes, the latest last.
fn run(f: Function<'_>) -> Option<Vec<(Global, Value)>> {
    let mut written: Vec<(Global, Value)> = Vec::new();
    for inst in f.block_insts(f.entry()).take(MAX_STORES) {
        match (f.op(inst), f.operands(inst)) {
            (Op::Ret, _) => return Some(written),
            (Op::Store(access), &[value, pointer])
                if access.is_plain() && pointer.is_const() && is_static(f.cx, value) =>
            {
                let (base, offset) = fold::split_address(f.cx, pointer);
                let id = base.as_global()?;
                let data = f.cx.global(id);
                let is_own = data.is_exact() && data.thread_local.is_none() && !data.as_variable()?.is_constant;
                // A WebAssembly global cannot start as an address or a reference.
                let mut spaces = [data.address_space].into_iter().chain(data.value_type.address_space());
                let is_memory = spaces.all(|space| !f.cx.data_layout().is_non_integral(space));
                let first = data.definitive_initializer().filter(|_| is_own && is_memory)?;
                let old = written.iter().rfind(|entry| entry.0 == id).map_or(first, |entry| entry.1);
                written.push((id, with_element(f.cx, old, offset.try_into().ok()?, value)?));
            }
            _ => return None,
        }
    }
    None
}

/// `whole` with `value` in place of the element of the same type at `offset`.
fn with_element(cx: &Context, mut whole: Value, mut offset: u64, value: Value) -> Option<Value> {
    let mut path = Vec::new();
    while offset != 0 || cx.const_type(whole) != cx.const_type(value) {
        let ty = Some(cx.const_type(whole)).filter(|ty| ty.is_aggregate())?;
        let len = cx.element_count(ty).filter(|&len| len <= MAX_ELEMENTS)?;
        let (index, start) = (0..len).rev().find_map(|index| {
            cx.element_offset(ty, index).map(|element| (index, element.1)).filter(|element| element.1 <= offset)
        })?;
        let elements: Vec<Value> = (0..len).map(|index| cx.element(whole, index)).collect::<Option<_>>()?;
        (whole, offset) = (elements[index as usize], offset - start);
        path.push((ty, elements, index as usize));
    }
    Some(path.into_iter().rev().fold(value, |inner, (ty, mut elements, index)| {
        elements[index] = inner;
        cx.aggregate(ty, &elements)
    }))
}
