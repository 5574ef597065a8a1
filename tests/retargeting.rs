//! IR for 64-bit targets, and target features.

use crate::support::{Folder, TWICE, program};

const X86: &str =
    "target datalayout = \"e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128\"\ntarget triple = \"x86_64-pc-linux-gnu\"\n";

#[test]
fn memory_keeps_the_layout_of_the_source() {
    let source = r#"
        @format = constant [16 x i8] c"%d %ld %s %d %d\00"
        @table = global { i8, ptr, i32 } { i8 1, ptr getelementptr (i8, ptr @format, i64 13), i32 77 }
        declare i32 @printf(ptr, ...)
        declare ptr @malloc(i64)
        declare i64 @strlen(ptr)
        define i32 @main() {
          %block = call ptr @malloc(i64 24)
          call void @llvm.memset(ptr %block, i8 -1, i64 24, i1 false)
          store ptr null, ptr %block
          %pair = getelementptr i8, ptr %block, i64 8
          store { i32, ptr } zeroinitializer, ptr %pair
          %last = getelementptr ptr, ptr %block, i64 2
          %first = load i64, ptr %block
          %second = load i64, ptr %last
          %length = call i64 @strlen(ptr @format)
          %zeros = or i64 %first, %second
          %long = sub i64 %zeros, %length
          %text = load ptr, ptr getelementptr (i8, ptr @table, i64 8)
          %number = load i32, ptr getelementptr (i8, ptr @table, i64 16)
          %huge = call ptr @malloc(i64 4294967297)
          %failed = icmp eq ptr %huge, null
          %flag = zext i1 %failed to i32
          call i32 (ptr, ...) @printf(ptr @format, i32 5, i64 %long, ptr %text, i32 %number, i32 %flag)
          ret i32 0
        }"#;
    let ended = Folder::with(&[("in.ll", &format!("{X86}{source}"))]).llathe("run -O0 in.ll");
    assert_eq!(ended.out, "5 -15 %d 77 1", "{}", ended.errors);
    assert_eq!(ended.errors, "note: the module was retargeted from x86_64-pc-linux-gnu to wasm32\n");
}

#[test]
fn what_cannot_carry_over_names_its_function() {
    for (body, said) in [
        ("%list = alloca [24 x i8]\ncall void @llvm.va_start(ptr %list)", "va_list"),
        ("%x = load volatile x86_fp80, ptr %p", "x86_fp80"),
        ("call void asm sideeffect \"pause\", \"\"()", "assembly"),
        ("call void @llvm.x86.sse2.pause()", "llvm.x86.sse2.pause"),
    ] {
        let source =
            format!("{X86}declare void @llvm.x86.sse2.pause()\ndefine void @odd(ptr %p, ...) {{\n{body}\nret void\n}}");
        Folder::with(&[("in.ll", &source)]).llathe("compile -O0 in.ll -o out.wasm").fails(1, &["odd", "in.ll:", said]);
    }
}

#[test]
fn mattr_switches_features() {
    let folder = Folder::with(&[("in.ll", TWICE)]);
    let declares = |option: &str, feature: &str| {
        folder.llathe(&format!("compile in.ll -o out.wasm {option}")).quiet();
        String::from_utf8_lossy(&folder.read("out.wasm")).contains(feature)
    };
    assert!(!declares("", "simd128") && declares("", "sign-ext") && declares("", "processed-by"));
    assert!(declares("-mattr=+simd128", "simd128") && !declares("-mattr=+simd128,-sign-ext", "sign-ext"));
    folder.llathe("compile in.ll -o out.wasm -mattr=+sse2").fails(2, &["sse2", "simd128"]);
}

#[test]
fn what_numba_made_gives_what_numba_got() {
    for name in ["numba_dot.ll", "numba_stencil.ll", "numba_entropy.ll", "../../web/playground/examples/sieve.ll"] {
        let source = program(name);
        let expected = source.lines().find_map(|line| line.strip_prefix("; Numba's result: ")).unwrap();
        for level in ["-O0", "-O2"] {
            let ended = Folder::with(&[("in.ll", &source)]).llathe(&format!("run {level} in.ll"));
            assert_eq!((ended.code, &*ended.out), (Some(0), expected), "{name} {level}: {}", ended.errors);
            assert!(ended.errors.contains("retargeted from x86_64"), "{}", ended.errors);
        }
    }
}
