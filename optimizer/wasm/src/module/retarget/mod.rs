//! Makes IR for a 64-bit little-endian target fit wasm32.
//!
//! The front end has put sizes and offsets into the code, so memory keeps its layout. A pointer becomes 32 bits that
//! are aligned to 64, which takes the same room. Where all 64 matter, `wide` carries them in an integer.

mod imports;
mod library;
mod side_channel;
mod signatures;
mod wide;

use llathe_ir::{
    Body, CallInfo, Context, DataLayout, Function, FunctionInfo, Global, GlobalData, GlobalKind, Inst, Intrinsic,
    Module, Op, Type, Value,
};
use rustc_hash::FxHashMap;

use crate::{Error, Features, Output, prepare};
use signatures::Uses;
use wide::{Twins, WideTypes};

/// Whether [`compile`](crate::compile) retargets the module, which is for x86-64 or AArch64.
pub fn is_retargeted(module: &Module) -> bool {
    let (cx, layout) = (&module.cx, module.cx.data_layout());
    let is_known = matches!(cx.triple.split('-').next(), Some("x86_64" | "aarch64" | "arm64"));
    is_known && layout.pointer_bits(0) == 64 && !layout.big_endian
}

/// The custom section of a finished module that holds the triple of its source, if the C types there are not WASI's.
pub const SOURCE_TARGET_SECTION: &str = "llathe.source-target";

pub(super) fn source_target(module: &Module, output: Output) -> Option<(String, Vec<u8>)> {
    let differs = is_retargeted(module) || module.cx.triple.contains("emscripten");
    (differs && output == Output::Module).then(|| (SOURCE_TARGET_SECTION.into(), module.cx.triple.as_bytes().into()))
}

pub(super) fn run(module: &mut Module, output: Output, features: Features) -> Result<(), Error> {
    if output != Output::Module {
        imports::adapt(module)?;
    }
    for f in module.definitions() {
        if let Some((inst, why)) = f.insts().find_map(|inst| Some((inst, obstacle(f, inst, output)?))) {
            let message = format!("{why}, so it cannot be retargeted from {} to wasm32", f.cx.triple);
            return Err(Error::new(message).at(f.pos(inst)).in_function(f.cx.global_name(f.id)));
        }
    }
    if features.contains(Features::TAIL_CALL) {
        // Before conversions come between a call and its return.
        module.editors().for_each(|mut ed| prepare::mark_tail_calls(&mut ed));
    }
    let (uses, types) = (Uses::of(module), &mut WideTypes::default());
    let mut widened = signatures::widen(module, &uses, types);
    side_channel::run(module, output, &uses, &widened, types);
    let adapters = library::declare(module, output);
    let mut passed: FxHashMap<_, _> = widened.values_mut().map(|it| (it.id, std::mem::take(&mut it.twins))).collect();
    for mut ed in module.editors() {
        for inst in ed.insts().collect::<Vec<_>>() {
            library::adapt(&mut ed, inst, &adapters);
        }
        let params = passed.remove(&ed.id);
        Twins::new(types, params).run(&mut ed, &widened);
    }
    for id in module.cx.globals().map(|entry| entry.0).collect::<Vec<_>>() {
        let cx = &mut module.cx;
        if let Some(old) = cx.global(id).as_variable().and_then(|info| info.initializer) {
            let new = wide::initializer(cx, old);
            cx.global_mut(id).value_type = cx.const_type(new);
            if let GlobalKind::Variable(info) = &mut cx.global_mut(id).kind {
                info.initializer = Some(new);
            }
        } else if (widened.contains_key(&id) || adapters.contains_key(&id)) && uses.is_only_called(cx, id) {
            module.remove_global(id);
        }
    }
    let cx = &mut module.cx;
    let is_x86 = cx.triple.starts_with("x86_64");
    let usual = if is_x86 { "e-i64:64-i128:128-f80:128-S128" } else { "e-i64:64-i128:128-S128" };
    let layout = format!("{}-p:32:64", cx.data_layout().text().filter(|text| !text.is_empty()).unwrap_or(usual));
    cx.set_data_layout(DataLayout::parse(&layout).map_err(|error| Error::new(error.to_string()))?);
    cx.triple = "wasm32-unknown-unknown".into();
    Ok(())
}

fn obstacle(f: Function<'_>, inst: Inst, output: Output) -> Option<&'static str> {
    let has_pointer_lanes = |ty: Type| ty.is_vector() && f.cx.scalar_type(ty).is_ptr();
    let is_imported = |id| f.cx.global(id).is_declaration();
    match (f.op(inst), f.call(inst)) {
        (Op::VaArg, _) => Some("it uses its target's own `va_list`"),
        (Op::Alloca { allocated: ty, .. } | Op::Gep(ty), _) if has_pointer_lanes(ty) => {
            Some("it lays out vectors of pointers")
        }
        (_, Some(call)) if matches!(call.intrinsic(), Some(Intrinsic::VaStart | Intrinsic::VaCopy)) => {
            Some("it uses its target's own `va_list`")
        }
        // Only llathe's own C library knows that `long` and pointers have eight bytes here.
        (_, Some(call))
            if output != Output::Module
                && f.cx.signature(call.info.function_type).variadic
                && call.function().is_none_or(is_imported) =>
        {
            Some("it passes variadic arguments to another object, whose `long` is narrower")
        }
        _ => None,
    }
}

/// The first of `name`, `name.1` and so on that no global has.
fn free_name(cx: &Context, name: &str) -> llathe_ir::Symbol {
    let names = std::iter::once(name.to_owned()).chain((1..).map(|number| format!("{name}.{number}")));
    cx.symbol(names.into_iter().find(|name| cx.find_global(name).is_none()).expect("there are enough numbers"))
}

fn rename(cx: &mut Context, id: Global, suffix: &str) {
    let name = free_name(cx, &format!("{}.{suffix}", cx.global_name(id)));
    cx.rename_global(id, name).expect("the name is free");
}

fn add_function(cx: &mut Context, name: &str, ty: Type) -> Global {
    let data = GlobalData::new(free_name(cx, name), ty, GlobalKind::Function(FunctionInfo::default()));
    cx.add_global(data).expect("the name is free")
}

/// Gives a function a body that only calls the function itself. That call is then redirected like any other.
fn forward(module: &mut Module, id: Global) {
    let ty = module.cx.global(id).value_type;
    let signature = module.cx.signature(ty).clone();
    module.set_body(id, Box::new(Body::new(&signature.params)));
    let mut ed = module.edit(id).expect("it has a body");
    let (block, args): (_, Vec<Value>) = (ed.add_block(), ed.params().collect());
    let mut build = ed.at_end(block);
    let result = build.call_with(CallInfo::new(ty), id.into(), &args);
    build.ret((signature.result != Type::VOID).then_some(result.into()));
}
