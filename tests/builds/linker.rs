//! The link resolves symbols across bitcode, objects and archives as `wasm-ld` does, and optimizes the whole program.

use super::{succeed, wat};
use crate::support::Folder;

/// Compiles each source to `NAME.o`: as bitcode if its name starts with `ir`.
fn objects(sources: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(sources);
    for is_ir in [true, false] {
        let names: Vec<_> = sources.iter().map(|it| it.0).filter(|name| name.starts_with("ir") == is_ir).collect();
        if !names.is_empty() {
            folder.llathe(&format!("cc -O2 -c {} {}", if is_ir { "-flto" } else { "" }, names.join(" "))).quiet();
        }
    }
    folder
}

/// What `f` gives when these are linked.
#[track_caller]
fn result(folder: &Folder, inputs: &str) -> String {
    folder.llathe(&format!("ld --no-entry --export=f {inputs} -o out.wasm")).quiet();
    folder.call("out.wasm f")
}

#[test]
fn calls_are_inlined_across_files_and_what_is_unused_goes() {
    let folder = objects(&[
        ("ir1.c", "int square(int); static const int base = 6; int f(void) { return square(base) + base; }"),
        (
            "ir2.c",
            "static const int base = 1; int square(int x) { return x * x * base; } int absent(void); int g(void) { return absent(); }",
        ),
    ]);
    assert!(folder.read("ir1.o").starts_with(b"BC"));
    assert_eq!(result(&folder, "ir1.o ir2.o"), "42");
    let module = wat(&folder, "out.wasm");
    assert!(module.contains("i32.const 42") && !module.contains("square"), "{module}");
    folder.llathe("ld --no-entry --export-all ir1.o ir2.o -o out.wasm").fails(1, &["undefined symbol: absent"]);
}

#[test]
fn what_only_assembly_names_stays() {
    let reader = r#"
        __asm__(".hidden described");
        int near = 40;
        #define LOAD(name) ({ int *p; __asm__("i32.const " #name "\nlocal.set %0" : "=r"(p)); *p; })
        int f(void) { return LOAD(near) + LOAD(far); }
        int __attribute__((address_space(1))) described;"#;
    let folder = objects(&[("ir1.c", reader), ("ir2.c", "int far = 2, unused = 3;")]);
    assert_eq!(result(&folder, "ir1.o ir2.o"), "42");
}

#[test]
fn bitcode_and_objects_call_each_other_through_archives() {
    let folder = objects(&[
        ("ir1.c", "int a(void); int f(void) { return a(); } int c(void) { return 100; }"),
        ("a.c", "int b(void), c(void); int a(void) { return b() + c(); }"),
        ("ir2.c", "extern int d; int b(void) { return d + 20; }"),
        ("d.c", "int d = 3;"),
        ("ir3.c", "int absent(void); __attribute__((export_name(\"g\"))) int g(void) { return absent(); }"),
    ]);
    succeed(&folder, "llvm-ar rc libmixed.a ir3.o d.o ir2.o a.o");
    succeed(&folder, "llvm-ar rcT libthin.a ir3.o d.o ir2.o a.o");
    for inputs in [
        "ir1.o -L. -lmixed",
        "--as-needed --no-undefined --start-group libthin.a --end-group ir1.o",
        "--start-lib ir3.o d.o ir2.o a.o ir1.o --end-lib",
    ] {
        assert_eq!(result(&folder, inputs), "123", "{inputs}");
    }
    folder.llathe("ld --no-entry ir1.o --whole-archive libmixed.a -o out.wasm").fails(1, &["undefined symbol: absent"]);
    folder.write("cut.a", &folder.read("libmixed.a")[..1000]);
    folder.llathe("ld ir1.o cut.a").fails(1, &["cut.a"]);
}

#[test]
fn a_strong_definition_wins_and_then_the_first_weak_one() {
    let weak = |value| format!("__attribute__((weak)) int w(void) {{ return {value}; }}");
    let alias = "__attribute__((weak)) int w(void) { return 4; } int own(void) __attribute__((alias(\"w\")));";
    let folder = objects(&[
        (
            "ir0.c",
            "int w(void); __attribute__((weak)) int own(void); int f(void) { return w() + (own ? own() * 10 : 0); }",
        ),
        ("ir1.c", &weak(1)),
        ("weak.c", &weak(2)),
        ("strong.c", "int w(void) { return 3; }"),
        ("ir4.c", alias),
        ("ir5.c", "int w(void) { return 5; }"),
    ]);
    let cases = [
        ("ir1.o weak.o", "1"),
        ("weak.o ir1.o", "2"),
        ("ir1.o strong.o", "3"),
        ("weak.o ir5.o", "5"),
        ("ir1.o ir4.o", "41"),
    ];
    for (inputs, value) in cases {
        assert_eq!(result(&folder, &format!("{inputs} ir0.o")), value, "{inputs}");
    }
    folder.llathe("ld ir5.o strong.o").fails(1, &["duplicate symbol `w`", "ir5.o", "strong.o"]);
    assert_eq!(result(&folder, "--allow-multiple-definition ir0.o strong.o ir5.o"), "3");
}

#[test]
fn an_inline_variable_of_both_kinds_of_object_is_one_and_is_made_once() {
    let shared = "extern int made; inline int id = ++made; inline int &count() { static int n; return n; }";
    let [ours, theirs] = [
        "int made; int g(); extern \"C\" int f() { count() += id; return g() * 10 + made; }",
        "int g() { return count() + id; }",
    ]
    .map(|rest| format!("{shared} {rest}"));
    let folder = objects(&[("ir.cpp", &ours), ("other.cpp", &theirs)]);
    assert_eq!(["ir.o other.o", "other.o ir.o"].map(|inputs| result(&folder, inputs)), ["21", "21"]);
}

#[test]
fn what_generated_code_calls_is_kept_and_wrapped_names_are_not_inlined() {
    let folder = objects(&[
        ("ir1.c", "volatile __int128 x = 3; int g(void) { return 1; } int f(void) { return x / x + g(); }"),
        ("ir2.c", "__int128 __divti3(__int128 a, __int128 b) { return 70; }"),
        ("ir3.c", "int __real_g(void); int __wrap_g(void) { return __real_g() + 4; }"),
    ]);
    succeed(&folder, "llvm-ar rc libruntime.a ir2.o ir3.o");
    assert_eq!(result(&folder, "ir1.o libruntime.a"), "71");
    assert_eq!(result(&folder, "ir1.o libruntime.a --wrap=g"), "75");
}

#[test]
fn damaged_bitcode_is_named_and_the_old_output_stays() {
    let folder = objects(&[("ir.c", "int f(void) { return 1; }")]);
    assert_eq!(result(&folder, "ir.o"), "1");
    folder.write("cut.o", &folder.read("ir.o")[..200]);
    folder.llathe("ld --no-entry --export=f cut.o -o out.wasm").fails(1, &["cut.o"]);
    assert_eq!(folder.call("out.wasm f"), "1");
}

#[test]
fn a_function_that_another_crate_inlines_still_uses_its_own_data() {
    let lender = "static const char *const text = \"abc\"; static int calls;
        const char *start(void) { calls++; return text; }
        __attribute__((noinline)) const char *end(void) { return text + 3 + calls * 10; }";
    let borrower =
        "const char *start(void), *end(void); int f(void) { const char *from = start(); return end() - from; }";
    let folder = objects(&[("ir1.c", lender), ("ir2.c", borrower)]);
    succeed(&folder, "llvm-ar rc liblender.rlib ir1.o");
    assert_eq!(result(&folder, "ir2.o liblender.rlib"), "13");
    assert!(!wat(&folder, "out.wasm").contains("$start"));
}

#[test]
fn members_are_taken_in_the_order_of_their_archives_and_only_if_needed() {
    let unneeded = "extern int ran; __attribute__((constructor)) void run(void) { ran = 100; } double fmod(double a, double b) { return a; }";
    let folder = objects(&[
        ("ir1.c", "int ran, first(void), second(void); int f(void) { return first() + second() + ran; }"),
        ("ir2.c", "int second(void) { return 1; }"),
        ("ir3.c", "int first(void) { return 10; } __attribute__((weak)) int second(void) { return 2; }"),
        ("unneeded.c", unneeded),
    ]);
    succeed(&folder, "llvm-ar rc libown.a ir2.o unneeded.o");
    succeed(&folder, "llvm-ar rc libdefaults.a ir3.o");
    assert_eq!(result(&folder, "ir1.o libown.a libdefaults.a"), "11");
    assert_eq!(result(&folder, "ir1.o libdefaults.a libown.a"), "12");
}

#[test]
fn a_function_that_an_object_has_too_is_described_once() {
    let shared = "__attribute__((noinline)) inline int shared(int x) { return x * x; }";
    let (ours, theirs) = ("int g(); extern \"C\" int f() { return shared(g()); }", "int g() { return shared(2); }");
    let folder = Folder::with(&[("ir.cpp", &format!("{shared} {ours}")), ("other.cpp", &format!("{shared} {theirs}"))]);
    folder.llathe("c++ -g -flto -c ir.cpp").quiet();
    folder.llathe("c++ -g -c other.cpp").quiet();
    assert_eq!(result(&folder, "ir.o other.o"), "16");
    succeed(&folder, "llvm-dwarfdump --verify out.wasm");
}
