//! Bad input: exit code 1, the place with its line, and no output.

use crate::support::{Folder, TWICE};

const BAD_SYNTAX: &str = "define void @f() {\n  frobnicate i32 1\n}\n";
const BAD_ORDER: &str = "define i32 @f() {\n  %a = add i32 %b, 1\n  %b = add i32 1, 1\n  ret i32 %a\n}\n";
const ASSEMBLY: &str = "define void @stop() {\n  call void asm sideeffect \"hlt\", \"\"()\n  ret void\n}\n";

#[test]
fn each_stage_names_the_place_and_shows_the_line() {
    let folder = Folder::with(&[("syntax.ll", BAD_SYNTAX), ("order.ll", BAD_ORDER), ("asm.ll", ASSEMBLY)]);
    folder.llathe("opt syntax.ll").fails(1, &["syntax.ll:2:3", "frobnicate i32 1"]);
    folder.llathe("opt order.ll").fails(1, &["order.ll:2:3", "@f", "`%b` does not dominate", "%a = add i32 %b, 1"]);
    folder.llathe("compile asm.ll -o out.wasm").fails(1, &["asm.ll:2:3", "@stop", "asm sideeffect"]);
    folder.llathe_reading("compile - -o out.wasm", ASSEMBLY).fails(1, &["<stdin>:2:3", "asm sideeffect"]);
}

#[test]
fn compile_names_values_although_it_reads_without_their_names() {
    let folder = Folder::with(&[("order.ll", BAD_ORDER)]);
    folder.llathe("compile order.ll -o out.wasm").fails(1, &["order.ll:2:3", "`%b` does not dominate"]);
}

#[test]
fn an_error_in_a_later_input_names_that_input() {
    let folder = Folder::with(&[("good.ll", TWICE), ("asm.ll", ASSEMBLY), ("syntax.ll", BAD_SYNTAX)]);
    folder.llathe("compile good.ll asm.ll -o out.wasm").fails(1, &["asm.ll:2:3"]);
    folder.llathe("compile good.ll syntax.ll -o out.wasm").fails(1, &["syntax.ll:2:3"]);
}

#[test]
fn a_failure_neither_makes_nor_changes_the_output() {
    let folder =
        Folder::with(&[("syntax.ll", BAD_SYNTAX), ("order.ll", BAD_ORDER), ("asm.ll", ASSEMBLY), ("old", "precious")]);
    for command in ["opt syntax.ll", "opt order.ll", "opt absent.ll", "compile asm.ll", "compile -c asm.ll"] {
        folder.llathe(&format!("{command} -o old")).fails(1, &[".ll"]);
        folder.llathe(&format!("{command} -o new")).fails(1, &[".ll"]);
    }
    assert_eq!(folder.read("old"), b"precious");
    assert_eq!(folder.names(), ["asm.ll", "old", "order.ll", "syntax.ll"]);
}

#[test]
fn another_target_is_optimized_but_not_compiled() {
    let folder = Folder::with(&[("other.ll", &format!("\ntarget triple = \"riscv64-unknown-linux-gnu\"\n{TWICE}"))]);
    assert!(!folder.llathe("opt -O2 other.ll").quiet().contains("mul"));
    folder.llathe("compile other.ll -o out.wasm").fails(1, &["other.ll:", "riscv64"]);
}

#[test]
fn binary_inputs_are_recognized() {
    let folder = Folder::with(&[("in.o", "\0asm\x01\0\0\0")]);
    folder.write("in.bc", b"BC\xc0\xde\x35\x14");
    folder.llathe("opt in.bc").fails(1, &["in.bc", "bitcode", "cut short"]);
    folder.llathe("compile in.o -o out.wasm").fails(1, &["in.o", "wasm-ld"]);
}

#[test]
fn a_very_long_line_that_is_not_utf8_is_shown_in_part() {
    let folder = Folder::with(&[]);
    folder.write("long.ll", [&b"@s = constant [300000 x i8] c\""[..], &[0xff; 300_000], b"\", align oops\n"].concat());
    let ended = folder.llathe("opt long.ll");
    ended.fails(1, &["long.ll:1:300040", "align oops"]);
    assert!(ended.errors.len() < 1000, "{}", ended.errors);
}

#[test]
fn files_that_cannot_be_used_are_named() {
    let folder = Folder::with(&[("in.ll", TWICE)]);
    folder.llathe("opt absent.ll").fails(1, &["cannot read `absent.ll`"]);
    folder.llathe("opt in.ll -o nowhere/out.ll").fails(1, &["cannot write `nowhere/out.ll`"]);
    folder.llathe("compile in.ll --export absent -o out.wasm").fails(1, &["`absent`"]);
}
