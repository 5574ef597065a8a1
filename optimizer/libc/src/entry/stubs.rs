//! Bodies that stand in for a function: each prints its arguments, and returns the next of the given results.

use llathe_ir::{Align, AttrSet, Body, Context, Flags, Global, Linkage, Module, Type, Value};

use super::arguments::variable;
use super::cursor::Read;
use super::layout::{Form, Layout};
use super::{description, report, routine};

/// The last result is repeated, and without any it returns zero.
pub(super) fn define(module: &mut Module, id: Global, name: &str, results: &[Value]) -> Read<()> {
    let cx = &mut module.cx;
    let signature = cx.signature(cx.global(id).value_type);
    let (result, params) = (signature.result, signature.params.to_vec());
    let is_shown = |ty: Type| cx.alloc_size(ty).is_some();
    let shown: Vec<(u32, Type)> = (0..).zip(params.iter().copied()).filter(|it| is_shown(it.1)).collect();
    let frame = cx.struct_type(&shown.iter().map(|it| it.1).collect::<Vec<_>>(), true);
    let mut layout = Layout::default();
    layout.fields(cx, frame, shown.iter().map(|it| parameter(cx, it.1)));
    let [text, len] = description(cx, name, &layout);
    let called = routine(cx, report::CALLED, Type::I32, &[Type::PTR, Type::I32, Type::PTR, Type::I32, Type::I32])?;
    let table = (!results.is_empty()).then(|| {
        let all = cx.aggregate(cx.array_type(result, results.len() as u64), results);
        variable(cx, all, true)
    });
    cx.map_function_attrs(id, |_, _| AttrSet::EMPTY);
    if !cx.global(id).linkage.is_local() {
        cx.global_mut(id).linkage = Linkage::External;
    }

    module.set_body(id, Box::new(Body::new(&params)));
    let mut ed = module.edit(id).expect("it has just been defined");
    let (cx, block) = (ed.cx, ed.add_block());
    let mut build = ed.at_end(block);
    let slot = build.alloca(frame, Align::ONE);
    for (&(param, _), field) in shown.iter().zip(0..) {
        let address = build.field_address(slot, cx.element_offset(frame, field).map_or(0, |it| it.1));
        build.store(Value::param(param), address, Align::ONE);
    }
    let [size, count] =
        [cx.alloc_size(frame).unwrap_or(0), results.len() as u64].map(|it| cx.int(Type::I32, it as i64));
    let index = build.call(called, Type::I32, &[slot, size, text, len, count]);
    let due = table.map(|table| {
        let address = build.gep(Flags::empty(), result, table, &[index]);
        build.load(result, address, Align::ONE)
    });
    build.ret(due.or_else(|| (result != Type::VOID).then(|| cx.zero(result))));
    Ok(())
}

fn parameter(cx: &Context, ty: Type) -> Layout {
    let mut layout = Layout::default();
    let is_unpacked = |lane: Type| cx.size_in_bits(lane) == cx.alloc_size(lane).map(|size| 8 * size);
    match cx.as_vector(ty).filter(|vector| is_unpacked(vector.element)) {
        Some(vector) => {
            layout.text("[");
            layout.values(cx, vector.element, vector.len.into());
            layout.text("]");
        }
        None if Form::of(ty).is_some() => layout.values(cx, ty, 1),
        None => layout.text("..."),
    }
    layout
}
