//! Atomics, assembly, the rarer intrinsics, and what is refused.

use super::SIMD;
use crate::harness::{check, refusal};

/// Checks that `body` leaves each result in `%r`, for `i32` arguments `%a` and `%b`. `%p` points to a word that holds `%a`.
#[track_caller]
fn check_body(declarations: &str, body: &str, cases: &[(i32, i32, i32)]) {
    for attributes in ["", SIMD, r#""target-features"="+atomics""#] {
        let ir = format!(
            "{declarations}
            define i32 @f(i32 %a, i32 %b) {attributes} {{
              %p = alloca [4 x i32]
              store i32 %a, ptr %p
              {body}
              ret i32 %r
            }}"
        );
        check(&ir, &cases.iter().map(|(a, b, result)| (format!("f({a}, {b})"), *result)).collect::<Vec<_>>());
    }
}

#[test]
fn atomic_operations_give_the_old_value() {
    let results = [
        ("xchg", 3),
        ("sub", 2),
        ("nand", -2),
        ("min", 3),
        ("umax", 5),
        ("uinc_wrap", 0),
        ("udec_wrap", 3),
        ("usub_cond", 2),
        ("usub_sat", 2),
    ];
    for (op, result) in results {
        let body = format!(
            "%old = atomicrmw {op} ptr %p, i32 %b seq_cst
            fence acquire
            %new = load atomic i32, ptr %p acquire, align 4
            %scaled = mul i32 %old, 100
            %r = add i32 %scaled, %new"
        );
        check_body("", &body, &[(5, 3, 500 + result)]);
    }
    let exchange = "%pair = cmpxchg ptr %p, i32 %b, i32 90 seq_cst seq_cst
        %ok = extractvalue {i32, i1} %pair, 1
        %flag = zext i1 %ok to i32
        %new = load i32, ptr %p
        %r = add i32 %new, %flag";
    check_body("", exchange, &[(5, 5, 91), (5, 6, 5)]);
    let release = "%is.zero = call i8 @llvm.x86.atomic.sub.cc.i32(ptr %p, i32 %b, i32 4)
        %flag = zext i8 %is.zero to i32
        %new = load i32, ptr %p
        %r = sub i32 %new, %flag";
    check_body("declare i8 @llvm.x86.atomic.sub.cc.i32(ptr, i32, i32)", release, &[(5, 5, -1), (5, 1, 4)]);
}

#[test]
fn empty_assembly_copies_tied_operands() {
    let body = r#"call void asm sideeffect "", "~{memory}"()
        %pair = call {i32, i32} asm "", "=r,=*m,=r,2,0"(ptr elementtype(i32) %p, i32 %a, i32 %b)
        %x = extractvalue {i32, i32} %pair, 0
        %y = extractvalue {i32, i32} %pair, 1
        %r = sub i32 %x, %y"#;
    check_body("", body, &[(1, 10, 9)]);
}

#[test]
fn hints_leave_their_values() {
    let body = "%x = call i32 @llvm.expect(i32 %a, i32 1)
        %known = call i1 @llvm.is.constant(i32 %a)
        call void @llvm.assume(i1 true) [\"align\"(ptr %p, i32 4)]
        %size = call i32 @llvm.objectsize(ptr %p, i1 false, i1 true, i1 false)
        %address = inttoptr i32 %b to ptr
        %masked = call ptr @llvm.ptrmask(ptr %address, i32 -16)
        %y = ptrtoint ptr %masked to i32
        %sum = add i32 %x, %y
        %total = add i32 %sum, %size
        %r = select i1 %known, i32 0, i32 %total";
    check_body("", body, &[(3, 47, 34)]);
}

#[test]
fn masked_accesses_leave_other_lanes_alone() {
    let body = "%bits = trunc i32 %b to i4
        %mask = bitcast i4 %bits to <4 x i1>
        call void @llvm.masked.store(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, ptr %p, <4 x i1> %mask)
        %v = call <4 x i8> @llvm.masked.load(ptr %p, <4 x i1> <i1 1, i1 1, i1 1, i1 0>, <4 x i8> splat (i8 7))
        %none = call <4 x i8> @llvm.masked.load(ptr inttoptr (i32 -8 to ptr), <4 x i1> zeroinitializer, <4 x i8> %v)
        %r = bitcast <4 x i8> %none to i32";
    check_body("", body, &[(0x5555_5555, 0b1101, 0x0703_5501)]);
    let gather = "%pointers = getelementptr i8, ptr %p, <4 x i64> <i64 3, i64 2, i64 1, i64 0>
        %v = call <4 x i8> @llvm.masked.gather.v4i8.v4p0(<4 x ptr> %pointers, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, <4 x i8> zeroinitializer)
        %r = bitcast <4 x i8> %v to i32";
    let declaration = "declare <4 x i8> @llvm.masked.gather.v4i8.v4p0(<4 x ptr>, <4 x i1>, <4 x i8>)";
    check_body(declaration, gather, &[(0x0102_0304, 0, 0x0403_0001)]);
}

#[test]
fn fixed_point_rounds_down_and_saturates() {
    let results = [
        ("smul.fix", -24, 40, -60),
        ("smul.fix.sat", i32::MIN, 32, i32::MIN),
        ("sdiv.fix", -16, 48, -6),
        ("udiv.fix.sat", -1, 1, -1),
    ];
    for (name, a, b, result) in results {
        let declaration = format!("declare i32 @llvm.{name}.i32(i32, i32, i32)");
        check_body(&declaration, &format!("%r = call i32 @llvm.{name}.i32(i32 %a, i32 %b, i32 4)"), &[(a, b, result)]);
    }
}

#[test]
fn floating_point_functions_without_a_library() {
    let ir = "declare {double, double} @llvm.modf.f64(double)
        define double @fraction(double %x) {
          %pair = call {double, double} @llvm.modf.f64(double %x)
          %r = extractvalue {double, double} %pair, 0
          ret double %r
        }
        define double @power(double %x, i32 %n) { %r = call double @llvm.powi(double %x, i32 %n)  ret double %r }
        define i64 @nearest(float %x) { %r = call i64 @llvm.llround(float %x)  ret i64 %r }";
    let cases = [
        ("fraction(-2.25)", "-0.25"),
        ("fraction(Infinity)", "0"),
        ("power(3, 5)", "243"),
        ("power(2, -3)", "0.125"),
        ("nearest(-2.5)", "-3"),
        ("calls", ""),
    ];
    check(ir, &cases);
}

#[test]
fn library_calls_have_the_usual_names() {
    let ir = "define void @f(float %x, ptr %p) {
          %sine = call float @llvm.sin(float %x)
          %quad = fpext float %sine to fp128
          %sum = fadd fp128 %quad, %quad
          %root = call fp128 @llvm.sqrt(fp128 %sum)
          %int = fptoui fp128 %root to i64
          store i64 %int, ptr %p
          ret void
        }";
    check(ir, &[("f(1, 0), calls.map(call => call.split('(')[0])", "sinf,__extendsftf2,__addtf3,sqrtl,__fixunstfdi")]);
}

#[test]
fn what_cannot_be_lowered_is_named() {
    let refused = [
        (r#"call void asm "pause", ""()"#, "`pause` in inline assembly"),
        ("%x = load <vscale x 4 x i32>, ptr %p", "scalable vector"),
        ("%x = load x86_fp80, ptr %p", "x86_fp80"),
        ("%x = load <100000 x i32>, ptr %p", "too large"),
        ("%x = load ptr addrspace(10), ptr %p", "memory cannot hold a reference"),
        ("call void @llvm.x86.sse2.pause()", "llvm.x86.sse2.pause"),
        ("%x = call i32 @llvm.wasm.bitmask(<4 x i32> zeroinitializer)", "+simd128"),
    ];
    for (body, reason) in refused {
        let message =
            refusal(&format!("declare void @llvm.x86.sse2.pause()\ndefine void @f(ptr %p) {{\n{body}\nret void\n}}"));
        assert!(message.contains("@f") && message.contains(reason), "{message}");
    }
}
