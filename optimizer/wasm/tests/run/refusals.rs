//! Input that cannot be compiled gets an error with its place.

use llathe_wasm::Options;

use crate::harness::{refusal, try_compile};

#[test]
fn another_target_is_named() {
    let message = refusal("target triple = \"riscv64-pc-linux-gnu\"\ndefine void @f() { ret void }");
    assert!(message.contains("riscv64-pc-linux-gnu") && message.contains("@f"), "{message}");
}

#[test]
fn an_unknown_intrinsic_is_placed() {
    let ir = "declare void @llvm.made.up()\ndefine void @f() {\n  call void @llvm.made.up()\n  ret void\n}";
    let error = try_compile(ir, &Options::default()).unwrap_err();
    assert!(error.message.contains("llvm.made.up"), "{error}");
    assert_eq!(error.function.as_deref(), Some("f"));
    assert_eq!(ir[..error.position.offset().unwrap()].matches('\n').count(), 2);
}

#[test]
fn what_a_finished_module_lacks_is_named() {
    let message = refusal("@elsewhere = external global i32\ndefine ptr @f() { ret ptr @elsewhere }");
    assert!(message.contains("@elsewhere"), "{message}");
    let mut options = Options::default();
    options.exports.push("absent".into());
    assert!(try_compile("", &options).unwrap_err().message.contains("absent"));
}

#[test]
fn what_does_not_fit_in_memory_is_refused() {
    assert!(refusal("@huge = global [5000000000 x i8] zeroinitializer").contains("@huge"));
    let two = "@a = global [3000000000 x i8] zeroinitializer\n@b = global ptr @a\n@c = global [3000000000 x i8] zeroinitializer
        define ptr @f() { store ptr @c, ptr @b  ret ptr null }";
    assert!(refusal(two).contains("4 GiB"));
    assert!(refusal("define ptr @f() { %p = alloca [3000000000 x i8]  ret ptr %p }").contains("frame"));
}

#[test]
fn more_exports_than_an_engine_loads() {
    let aliases: String = (0..100_000).map(|index| format!("@a{index} = alias void (), ptr @f\n")).collect();
    let message = refusal(&(aliases + "define void @f() { ret void }"));
    assert!(message.contains("100003 exports") && message.contains("--export"), "{message}");
}
