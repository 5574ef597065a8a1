//! The variables of the library.

use llathe_ir::link::c_name;
use llathe_ir::{
    Attr, AttrSet, Body, CastOp, Flags, FunctionInfo, Global, GlobalData, GlobalKind, Linkage, Module, Op, Type, fold,
};

use crate::files;

/// The function that a compiled module exports if it has the variable `errno`, and that gives its address.
pub const ERRNO_EXPORT: &str = "llathe.errno";

/// The value that a variable of the library starts with.
pub fn initial_value(name: &str) -> Option<u32> {
    match c_name(name) {
        "stdin" => Some(files::STANDARD_INPUT),
        "stdout" => Some(files::STANDARD_OUTPUT),
        "stderr" => Some(files::STANDARD_ERROR),
        "errno" | "__dso_handle" => Some(0),
        // WASI names a clock by a variable that holds its number.
        "_CLOCK_REALTIME" => Some(0),
        "_CLOCK_MONOTONIC" => Some(1),
        "_CLOCK_PROCESS_CPUTIME_ID" => Some(2),
        "_CLOCK_THREAD_CPUTIME_ID" => Some(3),
        _ => None,
    }
}

/// Defines the library's variables that a module only declares, such as `stdout` and `errno`.
pub fn define_variables(module: &mut Module) {
    let cx = &module.cx;
    let declared = cx.globals().filter(|(_, data)| data.is_declaration() && data.as_variable().is_some());
    let values = declared.filter_map(|(id, data)| {
        let ty = if data.value_type.is_int() { data.value_type } else { Type::I32 };
        let number = cx.int(ty, initial_value(&cx.global_name(id))?.into());
        let pointer = || fold::operation(cx, Op::Cast(CastOp::IntToPtr), Flags::empty(), Type::PTR, &[number]);
        Some((id, if data.value_type == Type::PTR { pointer()? } else { number }))
    });
    for (id, value) in values.collect::<Vec<_>>() {
        let ty = module.cx.const_type(value);
        let data = module.cx.global_mut(id);
        (data.linkage, data.value_type) = (Linkage::External, ty);
        if let GlobalKind::Variable(variable) = &mut data.kind {
            variable.initializer = Some(value);
        }
        if module.cx.global_name(id) == "errno" {
            export_address(module, id);
        }
    }
}

/// This also tells the optimizer that imports may change the variable.
fn export_address(module: &mut Module, variable: Global) -> Option<()> {
    let cx = &mut module.cx;
    let (name, mut info) = (cx.symbol(ERRNO_EXPORT), FunctionInfo::default());
    let export = cx.with_attr(AttrSet::EMPTY, Attr::String(cx.symbol("wasm-export-name"), name));
    info.attrs = cx.with_function_attrs(info.attrs, export);
    let ty = cx.function_type(Type::PTR, &[], false);
    let id = cx.add_global(GlobalData::new(name, ty, GlobalKind::Function(info))).ok()?;
    module.set_body(id, Box::new(Body::new(&[])));
    let mut ed = module.edit(id)?;
    let block = ed.add_block();
    ed.at_end(block).ret(Some(variable.into()));
    Some(())
}
