//! Finished modules and objects, run in Node.

use crate::support::{Folder, TWICE};

#[test]
fn the_examples_run_at_every_level() {
    let folder = Folder::with_examples(&["primes.ll", "hello.ll", "puts.ll", "wide.ll"]);
    let rest = 9_000_000_000_000_000_000u128 * 8_000_000_000_000_000_000 % 1_000_000_007;
    for level in ["-O0", "-O1", "-O2", "-O3", "-Os", "-Oz"] {
        folder.llathe(&format!("compile {level} -verify-each primes.ll hello.ll puts.ll wide.ll -o all.wasm")).quiet();
        assert_eq!(folder.call("all.wasm count_primes 10000"), "1229", "{level}");
        assert_eq!(folder.call("all.wasm main"), "Hello, WebAssembly!", "{level}");
        let arguments = "9000000000000000000n 8000000000000000000n 1000000007n";
        assert_eq!(folder.call(&format!("all.wasm multiply_modulo {arguments}")), rest.to_string(), "{level}");
    }
}

#[test]
fn only_what_is_exported_or_used_stays() {
    let source = "
        declare i32 @from_host()
        define i32 @asks() { %x = call i32 @from_host()  ret i32 %x }
        define weak i32 @fallback() { ret i32 7 }
        define linkonce_odr i32 @inline() { ret i32 8 }
        define internal i32 @private() { ret i32 9 }
        @count = global i32 0";
    let folder = Folder::with(&[("in.ll", source)]);
    folder.llathe("compile in.ll -o all.wasm").quiet();
    assert_eq!(folder.list("exports", "all.wasm"), "__heap_base asks fallback memory");
    assert_eq!(folder.list("imports", "all.wasm"), "from_host");

    folder.llathe("compile in.ll --export inline --export count -o some.wasm").quiet();
    assert_eq!(folder.list("exports", "some.wasm"), "__heap_base count inline memory");
    assert_eq!(folder.list("imports", "some.wasm"), "");
    assert_eq!(folder.call("some.wasm inline"), "8");
}

#[test]
fn a_library_function_that_only_generated_code_calls_is_kept() {
    let source = "
        define double @sin(double %x) { ret double 42.0 }
        define double @f(double %x) { %y = call double @llvm.sin.f64(double %x)  ret double %y }";
    let folder = Folder::with(&[("in.ll", source)]);
    folder.llathe("compile in.ll --export f -o out.wasm").quiet();
    assert_eq!(folder.call("out.wasm f 1"), "42");
}

#[test]
fn the_stack_has_the_size_that_is_asked_for() {
    let source = "define i32 @top() { %slot = alloca i8  %address = ptrtoint ptr %slot to i32  ret i32 %address }";
    let folder = Folder::with(&[("in.ll", source)]);
    for (option, size) in [("", 1 << 20), ("--stack-size 64K", 1 << 16), ("--stack-size=4000000", 4_000_000)] {
        folder.llathe(&format!("compile in.ll {option} -o out.wasm")).quiet();
        let address: u32 = folder.call("out.wasm top").parse().unwrap();
        assert!((size - 16..size).contains(&address), "{option}: {address}");
    }
}

#[test]
fn objects_link_with_wasm_ld() {
    let folder = Folder::with_examples(&["hello.ll", "puts.ll", "primes.ll"]);
    for name in ["hello", "puts", "primes"] {
        folder.llathe(&format!("compile -c {name}.ll -o {name}.o")).quiet();
    }
    folder.wasm_ld(
        "hello.o puts.o primes.o --no-entry --import-undefined --export=main --export=count_primes -o out.wasm",
    );
    assert_eq!(folder.call("out.wasm main"), "Hello, WebAssembly!");
    assert_eq!(folder.call("out.wasm count_primes 100"), "25");
}

/// Many functions that call each other, each with constants and types that no other has.
fn many_functions() -> String {
    let function = |n: u64| {
        let (callee, big) = (n / 2, 1_000_000_007 * n);
        let call = if n == 0 { "@twice".to_owned() } else { format!("@f{callee}") };
        format!(
            "define i32 @f{n}(i32 %x) {{
               %slot = alloca {{ i64, [{n} x i8] }}
               store i64 {big}, ptr %slot
               %wide = load i64, ptr %slot
               %low = trunc i64 %wide to i32
               %inner = call i32 {call}(i32 %x)
               %result = xor i32 %inner, %low
               ret i32 %result
             }}\n"
        )
    };
    (0..2000).map(function).collect()
}

#[test]
fn the_bytes_do_not_depend_on_the_number_of_threads() {
    let folder = Folder::with(&[("many.ll", &(many_functions() + TWICE))]);
    for command in ["opt -O2", "compile -c", "compile"] {
        let [one, two, many] = [1, 2, 7].map(|threads| {
            folder.llathe(&format!("{command} --threads {threads} many.ll -o out")).quiet();
            folder.read("out")
        });
        assert!(one == two && one == many, "{command}");
    }
    let callers = std::iter::successors(Some(1999u64), |&n| (n > 0).then_some(n / 2));
    assert_eq!(folder.call("out f1999 21"), callers.fold(42, |x, n| x ^ (1_000_000_007 * n) as i32).to_string());
}
