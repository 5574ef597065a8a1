//! Makes IR for a 64-bit little-endian target fit wasm32.
//!
//! The front end has put sizes and offsets into the code, so memory keeps its layout. A pointer becomes 32 bits that
//! are aligned to 64, which takes the same room, and is stored with a zero upper half.

use llathe_ir::{
    Access, CallInfo, CastOp, Context, DataLayout, Editor, Function, Global, Inst, Intrinsic, Module, Op, Type, Value,
};
use rustc_hash::FxHashMap;

use crate::{Error, Output};

/// The C library's functions whose only 64-bit integers are `size_t`.
const SIZED: &str = "\
    aligned_alloc bcmp bsearch calloc fread fwrite malloc memchr memcmp memcpy memmove memset posix_memalign qsort \
    realloc snprintf strcspn strlen strncasecmp strncat strncmp strncpy strndup strnlen strspn _Znam _Znwm _ZdaPvm _ZdlPvm";

/// The most members of one stored aggregate that are looked at.
const MAX_MEMBERS: usize = 1 << 15;

/// Whether [`compile`](crate::compile) retargets the module, which is for x86-64 or AArch64.
pub fn is_retargeted(module: &Module) -> bool {
    let (cx, layout) = (&module.cx, module.cx.data_layout());
    let is_known = matches!(cx.triple.split('-').next(), Some("x86_64" | "aarch64" | "arm64"));
    is_known && layout.pointer_bits(0) == 64 && !layout.big_endian
}

pub(super) fn run(module: &mut Module, output: Output) -> Result<(), Error> {
    for f in module.definitions() {
        if let Some((inst, why)) = f.insts().find_map(|inst| Some((inst, obstacle(f, inst, output)?))) {
            let message = format!("{why}, so it cannot be retargeted from {} to wasm32", f.cx.triple);
            return Err(Error::new(message).at(f.pos(inst)).in_function(f.cx.global_name(f.id)));
        }
    }
    let narrowed = narrow_declarations(&mut module.cx);
    for mut ed in module.editors() {
        for inst in ed.insts().collect::<Vec<_>>() {
            match ed.op(inst) {
                Op::Store(access) => widen_store(&mut ed, inst, access),
                Op::Load(_) => widen_load(&mut ed, inst),
                _ => narrow_call(&mut ed, inst, &narrowed),
            }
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

/// Gives the library's functions a 32-bit `size_t`, and returns the types that they had.
fn narrow_declarations(cx: &mut Context) -> FxHashMap<Global, Type> {
    let declared = SIZED.split_whitespace().filter_map(|name| cx.find_global(name));
    let declared: Vec<Global> =
        declared.filter(|&id| cx.global(id).is_declaration() && cx.global(id).as_function().is_some()).collect();
    let narrow = |ty: &Type| if *ty == Type::I64 { Type::I32 } else { *ty };
    let retype = |id| {
        let old = cx.signature(cx.global(id).value_type);
        let new =
            cx.function_type(narrow(&old.result), &old.params.iter().map(narrow).collect::<Vec<_>>(), old.variadic);
        (id, std::mem::replace(&mut cx.global_mut(id).value_type, new))
    };
    declared.into_iter().map(retype).collect()
}

fn narrow_call(ed: &mut Editor<'_>, inst: Inst, narrowed: &FxHashMap<Global, Type>) {
    let cx = ed.cx;
    let Some((call, id)) = ed.call(inst).and_then(|call| Some((call, call.callee.as_global()?))) else { return };
    if narrowed.get(&id) != Some(&call.info.function_type) {
        return;
    }
    let (info, mut args) = (CallInfo::new(cx.global(id).value_type), call.args.to_vec());
    if matches!(ed.op(inst), Op::Invoke(_)) {
        ed.invoke_to_call(inst);
    }
    let mut build = ed.before(inst);
    for (arg, &ty) in args.iter_mut().zip(&*cx.signature(info.function_type).params) {
        if build.ed.type_of(*arg) != ty {
            // A size past 4 GiB has to fail, and not wrap to a small one.
            let most = build.call(Intrinsic::UMin, Type::I64, &[*arg, cx.int(Type::I64, u32::MAX.into())]);
            *arg = build.cast(CastOp::Trunc, most, ty);
        }
    }
    let (result, ty) = (build.call_with(info, id.into(), &args).into(), build.ed.result_type(inst));
    let result = if ty == Type::I64 { build.cast(CastOp::ZExt, result, ty) } else { result };
    if ty == Type::VOID { ed.erase(inst) } else { ed.replace(inst, result) }
}

fn widen_load(ed: &mut Editor<'_>, load: Inst) {
    let (cx, ty) = (ed.cx, ed.result_type(load));
    if ty.is_vector() && cx.scalar_type(ty).is_ptr() {
        let (op, pointer) = (ed.op(load), ed.operand(load, 0));
        let mut build = ed.before(load);
        let addresses = build.emit(op, cx.with_scalar_type(ty, Type::I64), Default::default(), &[pointer]);
        let pointers = build.cast(CastOp::IntToPtr, addresses.into(), ty);
        ed.replace(load, pointers);
    }
}

fn widen_store(ed: &mut Editor<'_>, store: Inst, access: Access) {
    let (cx, value, pointer) = (ed.cx, ed.operand(store, 0), ed.operand(store, 1));
    let ty = ed.type_of(value);
    if cx.scalar_type(ty) == Type::PTR {
        let address = ed.before(store).cast(CastOp::PtrToInt, value, cx.with_scalar_type(ty, Type::I64));
        return ed.set_operand(store, 0, address);
    }
    let (mut members, mut budget) = (vec![(ty, 0)], MAX_MEMBERS);
    let next = ed.next_inst(store).expect("a store is no terminator");
    while let Some((ty, offset)) = members.pop() {
        if ty == Type::PTR {
            let upper: Value = ed.before(next).field_address(pointer, offset + 4);
            ed.before(next).store(cx.zero(Type::I32), upper, access.align.at_offset(offset + 4));
        } else if ty.is_aggregate() {
            let count = cx.element_count(ty).unwrap_or(0).min(budget as u64);
            members
                .extend((0..count).filter_map(|index| cx.element_offset(ty, index)).map(|(ty, at)| (ty, offset + at)));
            budget -= count as usize;
        }
    }
}
