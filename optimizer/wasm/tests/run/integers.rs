//! The upper bits of narrow integers, and conversions with and without the extensions that help.

use crate::harness::{check, instructions, module};

#[test]
fn a_frozen_poison_value_still_fits_its_width() {
    let ir = "define i32 @f(i8 zeroext %x) {
          %sum = add nuw i8 %x, 100
          %frozen = freeze i8 %sum
          %r = zext i8 %frozen to i32
          ret i32 %r
        }
        define i32 @either(i1 zeroext %a, i8 zeroext %x) {
          %b = trunc nuw i8 %x to i1
          %any = select i1 %a, i1 true, i1 %b
          %r = zext i1 %any to i32
          ret i32 %r
        }";
    check(ir, &[("f(200) < 256", "true"), ("either(1, 6)", "1")]);
}

#[test]
fn narrow_phis_keep_their_values() {
    let ir = "define i32 @f(i32 %n) {
        entry:
          br label %loop
        loop:
          %s = phi i8 [-100, %entry], [%s2, %loop]
          %u = phi i8 [-100, %entry], [%u2, %loop]
          %i = phi i32 [0, %entry], [%next, %loop]
          %s2 = add i8 %s, 77
          %u2 = mul i8 %u, 3
          %next = add i32 %i, 1
          %more = icmp ult i32 %i, %n
          br i1 %more, label %loop, label %done
        done:
          %a = sext i8 %s to i32
          %b = zext i8 %u to i32
          %scaled = mul i32 %a, 1000
          %r = add i32 %scaled, %b
          ret i32 %r
        }";
    check(ir, &[("f(0)", -100_000 + 156), ("f(3)", -125_000 + 116)]);
}

#[test]
fn loads_extend_and_stores_truncate_by_themselves() {
    let wasm = module(
        "define void @f(ptr %p) {
          %byte = load i8, ptr %p
          %wide = sext i8 %byte to i64
          %square = mul i64 %wide, %wide
          %half = trunc i64 %square to i16
          %field = getelementptr inbounds i8, ptr %p, i32 8
          store i16 %half, ptr %field
          ret void
        }",
    );
    assert_eq!(instructions(&wasm).join(" "), "LocalGet LocalGet I64Load8S LocalTee LocalGet I64Mul I64Store16 End");
}

#[test]
fn conversions_never_trap_with_or_without_extensions() {
    for cpu in ["generic", "mvp"] {
        let ir = format!(
            r#"define i32 @signed(double %x) #0 {{ %r = call i32 @llvm.fptosi.sat.i32.f64(double %x)  ret i32 %r }}
            define i64 @unsigned(float %x) #0 {{ %r = call i64 @llvm.fptoui.sat.i64.f32(float %x)  ret i64 %r }}
            define i32 @guarded(double %x) #0 {{
              %int = fptoui double %x to i8
              %fits = fcmp olt double %x, 256.0
              %byte = select i1 %fits, i8 %int, i8 -1
              %r = sext i8 %byte to i32
              ret i32 %r
            }}
            attributes #0 = {{ "target-cpu"="{cpu}" }}"#
        );
        let cases = [
            ("[-2.9, NaN, 1e30, -1e30, -(2 ** 31)].map(signed)", "-2,0,2147483647,-2147483648,-2147483648"),
            ("[-0.5, -7, NaN, 2 ** 63, 1e30].map(unsigned)", "0,0,0,-9223372036854775808,-1"),
            ("[200.5, 1e30, NaN].map(guarded)", "-56,-1,-1"),
        ];
        check(&ir, &cases);
    }
}

#[test]
fn every_float_comparison_treats_nan_as_its_name_says() {
    let names = "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true".split(' ');
    let (mut ir, mut cases) = (String::new(), Vec::new());
    for (outcomes, name) in names.enumerate() {
        ir += &format!(
            "define i32 @is_{name}(double %a, double %b) {{
              %c = fcmp {name} double %a, %b
              br i1 %c, label %yes, label %no
            yes:
              ret i32 1
            no:
              ret i32 0
            }}\n"
        );
        for (bit, arguments) in [(0, "1, 1"), (1, "2, 1"), (2, "1, 2"), (3, "NaN, 1"), (3, "1, NaN")] {
            cases.push((format!("is_{name}({arguments})"), outcomes >> bit & 1));
        }
    }
    check(&ir, &cases);
}

#[test]
fn adding_a_negated_product_subtracts() {
    let wasm = module(
        "define double @f(double %a, double %b, double %c) {
          %minus = fneg double %b
          %product = fmul double %a, %minus
          %r = fadd double %product, %c
          ret double %r
        }",
    );
    assert!(!instructions(&wasm).contains(&"F64Neg".to_owned()));
    crate::harness::check_wasm(&wasm, &[("f(2, 3, 10)", "4"), ("1 / f(0, 1, -0)", "-Infinity")]);
}
