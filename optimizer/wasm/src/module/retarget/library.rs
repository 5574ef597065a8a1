//! Adapts calls of the C library, whose `size_t`, `long` and pointers have 32 bits.

use llathe_ir::{
    CallInfo, CastOp, Editor, Global, GlobalKind, Inst, IntPredicate, Intrinsic, Linkage, Module, Op, Type, Value,
};
use rustc_hash::FxHashMap;

use super::{add_function, forward, rename};
use crate::Output;

/// The functions whose only 64-bit integers are `size_t`.
const SIZED: &str = "\
    aligned_alloc bcmp bsearch calloc fread fwrite malloc memchr memcmp memcpy memmove memset posix_memalign qsort \
    realloc snprintf strcspn strlen strncasecmp strncat strncmp strncpy strndup strnlen strspn _Znam _Znwm _ZdaPvm _ZdlPvm";

// llathe's own library knows the source's `long` and pointers, so the rest is for other libraries only.

/// The functions that take a `size_t` and give an `ssize_t`.
const SIGNED: &str = "read write";
/// The functions on `long`, each with the one that does the same in 64 bits.
const WIDER: &str = "\
    atol:atoll fseek:fseeko ftell:ftello labs:llabs lrint:llrint lrintf:llrintf lround:llround lroundf:llroundf \
    strtol:strtoll strtoul:strtoull __isoc23_strtol:strtoll __isoc23_strtoll:strtoll __isoc23_strtoul:strtoull \
    __isoc23_strtoull:strtoull";
/// The functions that store a pointer through their second argument.
const ENDING: &str = "strtod strtof strtoll strtoull";

/// How the calls of one declared function change.
pub(super) struct Adapter {
    callee: Global,
    has_signed_result: bool,
    /// The argument through which the callee stores only the lower half of a pointer.
    half_written: Option<usize>,
}

/// Declares the functions as the library has them. Each old declaration becomes a function that calls the new one,
/// for those who hold its address.
pub(super) fn declare(module: &mut Module, output: Output) -> FxHashMap<Global, Adapter> {
    let is_foreign = output != Output::Module;
    let lists = [SIZED, SIGNED, ENDING, WIDER];
    let mut adapters = FxHashMap::default();
    for entry in lists[..if is_foreign { lists.len() } else { 1 }].iter().flat_map(|list| list.split_whitespace()) {
        let (name, real) = entry.split_once(':').unwrap_or((entry, entry));
        let is_in = |list: &str| list.split_whitespace().any(|listed| listed == real);
        let cx = &module.cx;
        let is_declared = |&id: &Global| cx.global(id).is_declaration() && cx.global(id).as_function().is_some();
        let Some(old) = cx.find_global(name).filter(is_declared) else { continue };
        let narrow = |ty: &Type| if *ty == Type::I64 && (is_in(SIZED) || is_in(SIGNED)) { Type::I32 } else { *ty };
        let stated = cx.signature(cx.global(old).value_type).clone();
        let params: Vec<Type> = stated.params.iter().map(narrow).collect();
        let ty = cx.function_type(narrow(&stated.result), &params, stated.variadic);

        rename(&mut module.cx, old, "adapted");
        let callee = module.cx.find_global(real).unwrap_or_else(|| add_function(&mut module.cx, real, ty));
        if stated.variadic {
            // Variadic arguments cannot be passed on.
            module.cx.global_mut(old).kind = GlobalKind::Alias(callee.into());
        } else {
            forward(module, old);
        }
        module.cx.global_mut(old).linkage = Linkage::Internal;
        let written = if real == "posix_memalign" { Some(0) } else { is_in(ENDING).then_some(1) };
        adapters.insert(
            old,
            Adapter { callee, has_signed_result: is_in(SIGNED), half_written: written.filter(|_| is_foreign) },
        );
    }
    adapters
}

pub(super) fn adapt(ed: &mut Editor<'_>, inst: Inst, adapters: &FxHashMap<Global, Adapter>) {
    let cx = ed.cx;
    let Some((call, id)) = ed.call(inst).and_then(|call| Some((call, call.callee.as_global()?))) else { return };
    let Some(adapter) = adapters.get(&id).filter(|_| cx.global(id).value_type == call.info.function_type) else {
        return;
    };
    let (info, mut args) = (CallInfo::new(cx.global(adapter.callee).value_type), call.args.to_vec());
    if matches!(ed.op(inst), Op::Invoke(_)) {
        ed.invoke_to_call(inst);
    }
    if let Some(&place) = adapter.half_written.and_then(|index| args.get(index)) {
        clear_upper_half(ed, inst, place);
    }
    let mut build = ed.before(inst);
    for (arg, &ty) in args.iter_mut().zip(&*cx.signature(info.function_type).params) {
        if (build.ed.type_of(*arg), ty) == (Type::I64, Type::I32) {
            // A size past 4 GiB has to fail, and not wrap to a small one.
            let most = build.call(Intrinsic::UMin, Type::I64, &[*arg, cx.int(Type::I64, u32::MAX.into())]);
            *arg = build.cast(CastOp::Trunc, most, ty);
        }
    }
    let (result, ty) = (build.call_with(info, adapter.callee.into(), &args).into(), build.ed.result_type(inst));
    let result = if ty == Type::I64 { build.resize(result, ty, adapter.has_signed_result) } else { result };
    if ty == Type::VOID { ed.erase(inst) } else { ed.replace(inst, result) }
}

/// Zeroes the upper half of the pointer at `place`, unless that is null.
fn clear_upper_half(ed: &mut Editor<'_>, next: Inst, place: Value) {
    let (cx, align) = (ed.cx, ed.cx.abi_align(Type::I32));
    if place != Value::NULL && ed.type_of(place) == Type::PTR {
        let spare = ed.before(ed.first_non_phi(ed.entry())).alloca(Type::I64, align);
        let mut build = ed.before(next);
        let is_null = build.icmp(IntPredicate::Eq, place, Value::NULL);
        let place = build.select(is_null, spare, place);
        let upper = build.field_address(place, 4);
        build.store(cx.zero(Type::I32), upper, align);
    }
}
