//! The routines that a module carries, so that it needs no C library.
//!
//! The helpers are a module of their own, in IR text, with the names and signatures of their namesakes in compiler-rt and
//! libm. No helper calls anything, so each can be taken alone. Those that differ only in a type or a sign share a
//! template, in which `$1`, `$2` and so on stand for the differences.

mod math;

use std::sync::LazyLock;

pub(crate) use math::math_library;

/// What starts the name of a helper that no other module sees.
pub(crate) const PRIVATE: &str = ".L";

/// Which modules get a helper.
#[derive(Clone, Copy)]
pub(crate) enum Scope {
    /// All, for code that must call no library.
    Private,
    /// Finished and side modules.
    Linked,
    /// The same, if they have exceptions.
    Jumps,
    /// Finished modules from rustc.
    Rust,
}

const MULTIPLY: &str = include_str!("multiply.ll");
const DIVIDE: &str = include_str!("divide.ll");
const CONVERT: &str = include_str!("convert.ll");
const FROM_HALF: &str = include_str!("from_half.ll");
const TO_HALF: &str = include_str!("to_half.ll");
const REMAINDER: &str = include_str!("remainder.ll");
const POWER: &str = include_str!("power.ll");
const COPY: &str = include_str!("copy.ll");
const FILL: &str = include_str!("fill.ll");
const COMPARE: &str = include_str!("compare.ll");

/// Each helper's name, which is `$0`, with its template and the other arguments to that.
const HELPERS: &[(&str, &str, &[&str])] = &[
    ("__multi3", MULTIPLY, &[]),
    ("__udivti3", DIVIDE, &["zext", "quotient"]),
    ("__umodti3", DIVIDE, &["zext", "remainder"]),
    ("__divti3", DIVIDE, &["sext", "quotient"]),
    ("__modti3", DIVIDE, &["sext", "remainder"]),
    ("__fixsfti", CONVERT, &["float", "fptosi", "trunc", "i128"]),
    ("__fixdfti", CONVERT, &["double", "fptosi", "trunc", "i128"]),
    ("__fixunssfti", CONVERT, &["float", "fptoui", "trunc", "i128"]),
    ("__fixunsdfti", CONVERT, &["double", "fptoui", "trunc", "i128"]),
    ("__floattisf", CONVERT, &["i128", "sext", "sitofp", "float"]),
    ("__floattidf", CONVERT, &["i128", "sext", "sitofp", "double"]),
    ("__floatuntisf", CONVERT, &["i128", "zext", "uitofp", "float"]),
    ("__floatuntidf", CONVERT, &["i128", "zext", "uitofp", "double"]),
    ("__extendhfsf2", FROM_HALF, &[]),
    ("__truncsfhf2", TO_HALF, &["float", "fpext"]),
    ("__truncdfhf2", TO_HALF, &["double", "bitcast"]),
    ("fmodf", REMAINDER, &["float", "fpext", "fptrunc"]),
    ("fmod", REMAINDER, &["double", "bitcast", "bitcast"]),
    ("__powisf2", POWER, &["float"]),
    ("__powidf2", POWER, &["double"]),
    ("__wasm_setjmp", include_str!("setjmp.ll"), &[]),
    ("__wasm_setjmp_test", include_str!("setjmp_test.ll"), &[]),
    ("__wasm_longjmp", include_str!("longjmp.ll"), &[]),
    (".Lmemcpy", COPY, &[]),
    (".Lmemmove", COPY, &[]),
    (".Lmemset", FILL, &[]),
    ("memcpy", COPY, &[]),
    ("memmove", COPY, &[]),
    ("memset", FILL, &[]),
    ("memcmp", COMPARE, &[]),
    ("bcmp", COMPARE, &[]),
    ("strlen", include_str!("length.ll"), &[]),
];

/// The helpers, as IR text.
pub(crate) static SOURCE: LazyLock<String> = LazyLock::new(|| {
    let instantiate = |&(name, template, args): &(&str, &str, &[&str])| {
        let args = [name].into_iter().chain(args.iter().copied()).enumerate();
        args.fold(template.to_owned(), |text, (index, arg)| text.replace(&format!("${index}"), arg))
    };
    HELPERS.iter().map(instantiate).collect()
});

/// The scope of a function that [`SOURCE`] defines.
pub(crate) fn scope(name: &str) -> Option<Scope> {
    HELPERS.iter().any(|helper| helper.0 == name).then(|| match name {
        _ if name.starts_with(PRIVATE) => Scope::Private,
        _ if name.starts_with("__wasm_") => Scope::Jumps,
        "memcpy" | "memmove" | "memset" | "memcmp" | "bcmp" | "strlen" => Scope::Rust,
        _ => Scope::Linked,
    })
}
