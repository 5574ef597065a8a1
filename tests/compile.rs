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
