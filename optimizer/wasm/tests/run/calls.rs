//! Direct, indirect and imported calls.

use crate::harness::{check, check_wasm, instructions, module};

#[test]
fn calls_keep_their_order_whatever_uses_their_results() {
    let ir = "declare i32 @note(i32)
        define i32 @f() {
          %a = call i32 @note(i32 1)
          %b = call i32 @note(i32 2)
          %c = call i32 @note(i32 3)
          %d = sub i32 %c, %b
          %e = call i32 @note(i32 4)
          %r = sub i32 %a, %d
          ret i32 %r
        }";
    check(ir, &[("f()", "0"), ("calls", "note(1),note(2),note(3),note(4)")]);
}

#[test]
fn function_pointers_are_called_and_compared() {
    let ir = "@table = constant [3 x ptr] [ptr @twice, ptr @negate, ptr null]
        define internal i32 @twice(i32 %x) { %r = add i32 %x, %x  ret i32 %r }
        define internal i32 @negate(i32 %x) { %r = sub i32 0, %x  ret i32 %r }
        define i32 @f(i32 %which) {
          %slot = getelementptr inbounds ptr, ptr @table, i32 %which
          %callee = load ptr, ptr %slot
          %r = call i32 %callee(i32 21)
          %same = icmp eq ptr %callee, @negate
          %bonus = select i1 %same, i32 100, i32 0
          %sum = add i32 %r, %bonus
          ret i32 %sum
        }";
    check(ir, &[("f(0)", "42"), ("f(1)", "79"), ("f(2)", "trap")]);
}

#[test]
fn narrow_arguments_and_results_are_extended_as_declared() {
    let ir = "declare void @take(i8 signext, i8 zeroext, i1 zeroext)
        define signext i16 @f(i32 %x) {
          %byte = trunc i32 %x to i8
          %bit = trunc i32 %x to i1
          call void @take(i8 %byte, i8 %byte, i1 %bit)
          %r = trunc i32 %x to i16
          ret i16 %r
        }";
    check(ir, &[("f(0x1ff81)", "-127"), ("calls", "take(-127,129,1)")]);
}

#[test]
fn an_extended_parameter_is_not_extended_again() {
    let wasm = module("define i32 @f(i8 zeroext %x) { %r = zext i8 %x to i32  ret i32 %r }");
    assert_eq!(instructions(&wasm), ["LocalGet", "End"]);
}

#[test]
fn a_call_through_the_wrong_type_passes_what_it_can() {
    let ir = "define internal i32 @add(i32 %a, i32 %b) { %r = add i32 %a, %b  ret i32 %r }
        define i32 @fewer() { %r = call i32 @add(i32 5)  ret i32 %r }
        define i32 @more() { %r = call i32 @add(i32 5, i32 6, double 1.0)  ret i32 %r }
        define void @ignored() { call void @add(i64 1, float 2.0)  ret void }
        define i32 @invented() { %r = call i32 @ignored()  ret i32 %r }";
    check(ir, &[("fewer()", "5"), ("more()", "11"), ("ignored()", "undefined"), ("invented()", "0")]);
}

#[test]
fn a_function_without_a_prototype_takes_the_type_of_its_call() {
    let ir = r#"declare i32 @old(...) "no-prototype"
        define i32 @f() { %r = call i32 @old(i32 7, double 0.5)  ret i32 %r }"#;
    check(ir, &[("f()", "7"), ("calls", "old(7,0.5)")]);
}

#[test]
fn attributes_name_imports_and_exports() {
    let ir = r#"declare void @log(i32) "wasm-import-module"="host" "wasm-import-name"="print"
        declare void @unused()
        define internal void @inner() "wasm-export-name"="outer" { call void @log(i32 3)  ret void }"#;
    check(ir, &[("(outer(), calls)", "host.print(3)"), ("Object.keys(imports)", "host")]);
}

#[test]
fn only_what_the_chosen_exports_reach_is_kept() {
    let ir = "@counter = global i32 41
        declare void @missing()
        define void @unwanted() { call void @missing()  ret void }
        define i32 @wanted() { ret i32 1 }";
    let mut options = llathe_wasm::Options::default();
    options.exports = vec!["wanted".into(), "counter".into()];
    options.stack_size = 4096;
    let wasm = crate::harness::try_compile(ir, &options).unwrap();
    let cases = [
        ("Object.keys(exports).sort()", "__heap_base,counter,memory,wanted"),
        ("Object.keys(imports).length", "0"),
        ("[counter.value, __heap_base.value]", "4096,4112"),
        ("new Int32Array(memory.buffer)[counter.value / 4]", "41"),
    ];
    check_wasm(&wasm, &cases);
    let (names, _) = crate::harness::custom_section(&wasm, "name").unwrap();
    assert!(String::from_utf8_lossy(names).contains("wanted"));
}
