//! Several inputs in one `compile`.

use crate::support::{Folder, TWICE};

/// What `@main` returns when the two modules are linked.
#[track_caller]
fn main_of(first: &str, second: &str) -> String {
    let folder = Folder::with(&[("a.ll", first), ("b.ll", second)]);
    folder.llathe("compile -verify-each a.ll b.ll --export main -o out.wasm").quiet();
    folder.call("out.wasm main")
}

#[test]
fn each_module_keeps_its_own_private_names() {
    let first = "
        @n = internal global i32 100
        declare i32 @other()
        define internal i32 @get() { %n = load i32, ptr @n  ret i32 %n }
        define i32 @main() { %a = call i32 @get()  %b = call i32 @other()  %sum = add i32 %a, %b  ret i32 %sum }";
    let second = "
        @n = global i32 23
        define internal i32 @get() { %n = load i32, ptr @n  ret i32 %n }
        define i32 @other() { %n = call i32 @get()  ret i32 %n }";
    assert_eq!([main_of(first, second), main_of(second, first)], ["123", "123"]);
}

#[test]
fn a_strong_definition_replaces_a_weak_one() {
    let weak = "define weak i32 @pick() { ret i32 1 }  define i32 @main() { %x = call i32 @pick()  ret i32 %x }";
    let strong = "define i32 @pick() { ret i32 2 }";
    assert_eq!([main_of(weak, strong), main_of(strong, weak)], ["2", "2"]);
}

#[test]
fn the_constructors_of_all_modules_run_by_priority() {
    let module = |priority, digit, rest| {
        format!(
            "@llvm.global_ctors = appending global [1 x {{ i32, ptr, ptr }}]
               [{{ i32, ptr, ptr }} {{ i32 {priority}, ptr @init, ptr null }}]
             define internal void @init() {{
               %old = load i32, ptr @digits
               %shifted = mul i32 %old, 10
               %new = add i32 %shifted, {digit}
               store i32 %new, ptr @digits
               ret void
             }}
             {rest}"
        )
    };
    let first = module(200, 1, "@digits = global i32 0  define i32 @main() { %x = load i32, ptr @digits  ret i32 %x }");
    assert_eq!(main_of(&first, &module(100, 2, "@digits = external global i32")), "21");
}

#[test]
fn two_definitions_are_an_error_that_shows_both() {
    let folder = Folder::with(&[("a.ll", TWICE), ("b.ll", &format!("\n\n{TWICE}"))]);
    folder.llathe("compile a.ll b.ll -o out.wasm").fails(1, &["`@twice` is defined twice", "b.ll:3:", "a.ll:1:"]);
}

#[test]
fn different_targets_are_an_error_at_the_triple() {
    let folder =
        Folder::with(&[("a.ll", "target triple = \"wasm32-wasip1\""), ("b.ll", "\ntarget triple = \"aarch64-linux\"")]);
    folder.llathe("compile a.ll b.ll -o out.wasm").fails(1, &["b.ll:2:1", "aarch64", "wasm32"]);
}
