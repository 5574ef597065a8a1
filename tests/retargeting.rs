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

#[test]
fn a_number_that_travels_as_a_pointer_keeps_all_its_bits() {
    let source = r#"
        @format = constant [20 x i8] c"%ld %ld %ld %d %ld\0A\00"
        @marks = global [2 x ptr] [ptr @format, ptr inttoptr (i64 -2 to ptr)]
        declare i32 @printf(ptr, ...)
        define { i64, ptr } @wrap(ptr %p, i1 %c) noinline {
          %next = getelementptr i8, ptr %p, i64 1
          %chosen = select i1 %c, ptr %next, ptr null
          %pair = insertvalue { i64, ptr } { i64 1, ptr poison }, ptr %chosen, 1
          ret { i64, ptr } %pair
        }
        define i32 @main() {
          %from = alloca i64
          %to = alloca i64
          store volatile i64 -4294967296, ptr %from
          %copy = load volatile ptr, ptr %from
          store volatile ptr %copy, ptr %to
          %copied = load volatile i64, ptr %to
          %pair = call { i64, ptr } @wrap(ptr inttoptr (i64 5000000000 to ptr), i1 true)
          %field = extractvalue { i64, ptr } %pair, 1
          %passed = ptrtoint ptr %field to i64
          %mark = load volatile ptr, ptr getelementptr (i8, ptr @marks, i64 8)
          %number = ptrtoint ptr %mark to i64
          %is_null = icmp eq ptr %copy, null
          %flag = zext i1 %is_null to i32
          %old = atomicrmw xchg ptr %to, ptr %mark seq_cst
          %swapped = load volatile i64, ptr %to
          call i32 (ptr, ...) @printf(ptr @format, i64 %copied, i64 %passed, i64 %number, i32 %flag, i64 %swapped)
          ret i32 0
        }"#;
    for level in ["-O0", "-O2"] {
        let ended = Folder::with(&[("in.ll", &format!("{X86}{source}"))]).llathe(&format!("run {level} in.ll"));
        assert_eq!(ended.out, "-4294967296 5000000001 -2 0 -2\n", "{}", ended.errors);
    }
}

#[test]
fn a_pointer_to_the_library_and_a_relative_table_work() {
    let source = r#"
        @word = constant [6 x i8] c"seven\00"
        @measure = global ptr @strlen
        @table = constant [2 x i32]
          [i32 0, i32 trunc (i64 sub (i64 ptrtoint (ptr @word to i64), i64 ptrtoint (ptr @table to i64)) to i32)]
        declare i64 @strlen(ptr)
        declare ptr @llvm.load.relative.i64(ptr, i64)
        define i32 @main() {
          %text = call ptr @llvm.load.relative.i64(ptr @table, i64 4)
          %function = load ptr, ptr @measure
          %length = call i64 %function(ptr %text)
          %code = trunc i64 %length to i32
          ret i32 %code
        }"#;
    let ended = Folder::with(&[("in.ll", &format!("{X86}{source}"))]).llathe("run -O0 in.ll");
    assert_eq!(ended.code, Some(5), "{}", ended.errors);
}

#[test]
fn an_object_calls_the_functions_on_long_by_their_wider_names() {
    let source = "
        declare i64 @labs(i64)
        define i64 @f(i64 %x) {
          %r = call i64 @labs(i64 %x)
          ret i64 %r
        }";
    let folder = Folder::with(&[("in.ll", &format!("{X86}{source}"))]);
    assert_eq!(folder.llathe("compile -O0 -c in.ll -o out.o").code, Some(0));
    let object = String::from_utf8_lossy(&folder.read("out.o")).into_owned();
    assert!(object.contains("\x05llabs") && !object.contains("\x04labs"));
}
