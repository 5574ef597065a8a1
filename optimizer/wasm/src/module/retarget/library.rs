//! Adapts calls of the C library, whose `size_t`, `long` and pointers have 32 bits.

use llathe_ir::link::Platform;
use llathe_ir::{CallInfo, CastOp, Editor, Global, Inst, IntPredicate, Intrinsic, Linkage, Module, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::{add_function, forward, rename};
use crate::Output;

/// The functions whose only 64-bit integers are `size_t`.
const SIZED: &str = "\
    aligned_alloc bcmp bsearch bzero calloc fread fwrite getcwd malloc mblen mbrlen mbrtowc mbstowcs mbtowc memccpy \
    memchr memcmp memcpy memmem memmove mempcpy memrchr memset posix_memalign qsort realloc reallocarray setvbuf \
    stpncpy strcspn strlcat strlcpy strlen strncasecmp strncat strncmp strncpy strndup strnlen strspn strxfrm \
    wcrtomb wcslen wcsncmp wcsncpy wcstombs wmemchr wmemcmp wmemcpy wmemmove wmemset _Znam _Znwm _ZdaPvm _ZdlPvm";

// llathe's own library knows the source's `long` and pointers, so the rest is for other libraries only.

/// The functions whose result is an `ssize_t`, or a `size_t` that is negative after a failure.
const SIGNED: &str = "getdelim getline mbrlen mbrtowc mbstowcs read readlink wcrtomb wcstombs write";
/// The functions on `long`, each with the one that does the same in 64 bits. Windows needs none.
const WIDER: &str = "\
    atol:atoll ffsl:ffsll fseek:fseeko ftell:ftello labs:llabs lrint:llrint lrintf:llrintf lrintl:llrintl \
    lround:llround lroundf:llroundf lroundl:llroundl strtol:strtoll strtoul:strtoull wcstol:wcstoll wcstoul:wcstoull";
/// The arguments through which functions store a pointer or a `size_t`.
const STORING: [(usize, &str); 3] = [
    (0, "getdelim getline posix_memalign strsep"),
    (
        1,
        "getdelim getline strtod strtof strtoimax strtol strtold strtoll strtoul strtoull strtoumax wcstod wcstof \
         wcstoll wcstoull",
    ),
    (2, "strtok_r wcstok"),
];

/// How the calls of one declared function change.
pub(super) struct Adapter {
    callee: Global,
    has_signed_result: bool,
    /// The arguments through which the callee stores only the lower half of a word.
    half_written: Vec<usize>,
}

/// Declares the functions as the library has them. Each old declaration becomes a function that calls the new one,
/// for those who hold its address.
pub(super) fn declare(module: &mut Module, output: Output) -> FxHashMap<Global, Adapter> {
    let is_foreign = output != Output::Module;
    let wider = if Platform::of(&module.cx.triple) == Platform::Windows { "" } else { WIDER };
    let others = [wider, SIGNED].into_iter().chain(STORING.map(|entry| entry.1)).filter(|_| is_foreign);
    // All old names are given up first, as one function may lead to another's.
    let mut found = Vec::new();
    for entry in others.chain([SIZED]).flat_map(str::split_whitespace) {
        let ((name, real), cx) = (entry.split_once(':').unwrap_or((entry, entry)), &mut module.cx);
        let is_declared = |&id: &Global| cx.global(id).is_declaration() && cx.global(id).as_function().is_some();
        // Variadic arguments cannot be passed on. They only reach llathe's own library, which takes either width.
        let is_fixed = |&id: &Global| !cx.signature(cx.global(id).value_type).variadic;
        if let Some(old) = cx.find_global(name).filter(is_declared).filter(is_fixed) {
            rename(cx, old, "adapted");
            found.push((old, real));
        }
    }
    let mut adapters = FxHashMap::default();
    for (old, real) in found {
        let (is_in, cx) = (|list: &str| list.split_whitespace().any(|listed| listed == real), &module.cx);
        let narrow = |ty: &Type| if *ty == Type::I64 && (is_in(SIZED) || is_in(SIGNED)) { Type::I32 } else { *ty };
        let stated = cx.signature(cx.global(old).value_type).clone();
        let params: Vec<Type> = stated.params.iter().map(narrow).collect();
        let ty = cx.function_type(narrow(&stated.result), &params, false);
        let callee = module.cx.find_global(real).unwrap_or_else(|| add_function(&mut module.cx, real, ty));
        forward(module, old);
        let data = module.cx.global_mut(old);
        (data.linkage, data.dll_storage) = (Linkage::Internal, None);
        let half_written = STORING.iter().filter(|entry| is_foreign && is_in(entry.1)).map(|entry| entry.0).collect();
        adapters.insert(old, Adapter { callee, has_signed_result: is_in(SIGNED), half_written });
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
    for &address in adapter.half_written.iter().filter_map(|&index| args.get(index)) {
        clear_upper_half(ed, inst, address);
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

/// Zeroes the upper half of the word at `address`, unless that is null.
fn clear_upper_half(ed: &mut Editor<'_>, next: Inst, address: Value) {
    let (cx, align) = (ed.cx, ed.cx.abi_align(Type::I32));
    if address != Value::NULL && ed.type_of(address) == Type::PTR {
        let spare = ed.before(ed.first_non_phi(ed.entry())).alloca(Type::I64, align);
        let mut build = ed.before(next);
        let is_null = build.icmp(IntPredicate::Eq, address, Value::NULL);
        let address = build.select(is_null, spare, address);
        let upper = build.field_address(address, 4);
        build.store(cx.zero(Type::I32), upper, align);
    }
}
