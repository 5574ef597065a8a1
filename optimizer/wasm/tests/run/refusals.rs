//! Input that cannot be compiled gets an error with its place.

use llathe_wasm::Options;

use crate::harness::{refusal, try_compile};

#[test]
fn an_unknown_intrinsic_is_placed() {
    let ir = "declare void @llvm.made.up()\ndefine void @f() {\n  call void @llvm.made.up()\n  ret void\n}";
    let error = try_compile(ir, &Options::default()).unwrap_err();
    assert!(error.message.contains("llvm.made.up"), "{error}");
    assert_eq!(error.function.as_deref(), Some("f"));
    assert_eq!(ir[..error.position.offset().unwrap()].matches('\n').count(), 2);
}

#[test]
fn more_exports_than_an_engine_loads() {
    let aliases: String = (0..100_000).map(|index| format!("@a{index} = alias void (), ptr @f\n")).collect();
    let message = refusal(&(aliases + "define void @f() { ret void }"));
    assert!(message.contains("100003 exports") && message.contains("--export"), "{message}");
}
