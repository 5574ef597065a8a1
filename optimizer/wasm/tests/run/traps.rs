//! Cases that other back ends for WebAssembly have got wrong.

use crate::harness::{check, check_wasm, module, multivalue_module};

#[test]
fn overflow_is_found_at_odd_widths() {
    for width in [3, 17, 33, 63] {
        let (least, most, all) = (-1i128 << (width - 1), (1i128 << (width - 1)) - 1, (1i128 << width) - 1);
        let (mut ir, mut cases) = (String::new(), Vec::new());
        for name in ["sadd", "ssub", "smul", "uadd", "usub", "umul"] {
            ir += &format!(
                "define zeroext i1 @{name}(i64 %x, i64 %y) {{
                  %a = trunc i64 %x to i{width}
                  %b = trunc i64 %y to i{width}
                  %pair = call {{ i{width}, i1 }} @llvm.{name}.with.overflow(i{width} %a, i{width} %b)
                  %r = extractvalue {{ i{width}, i1 }} %pair, 1
                  ret i1 %r
                }}\n"
            );
            let is_signed = name.starts_with('s');
            for (x, y) in [least, -1, 0, 1, 2, most].iter().flat_map(|&x| [least, -1, 1, 2, most].map(|y| (x, y))) {
                let (a, b, range) = if is_signed { (x, y, least..=most) } else { (x & all, y & all, 0..=all) };
                let exact =
                    [("add", a + b), ("sub", a - b), ("mul", a * b)].into_iter().find(|it| name.ends_with(it.0));
                cases.push((format!("{name}({x}n, {y}n)"), u8::from(!range.contains(&exact.unwrap().1))));
            }
        }
        check(&ir, &cases);
    }
}

#[test]
fn a_true_bit_extends_to_all_ones() {
    let ir = "define signext i1 @returned(i32 %x) { %bit = trunc i32 %x to i1  ret i1 %bit }
        define i64 @widened(i32 %x) { %bit = trunc i32 %x to i1  %r = sext i1 %bit to i64  ret i64 %r }
        define float @converted(i32 %x) { %bit = trunc i32 %x to i1  %r = sitofp i1 %bit to float  ret float %r }
        define zeroext i1 @negative(i32 %x) { %bit = trunc i32 %x to i1  %r = icmp slt i1 %bit, false  ret i1 %r }";
    let all = |x| format!("[returned, widened, converted, negative].map((f) => f({x}))");
    check(ir, &[(all(3), "-1,-1,-1,1"), (all(2), "0,0,0,0")]);
}

#[test]
fn wide_division_agrees_with_its_helper_however_results_are_returned() {
    let ir = r#"define i64 @f(i64 %high, i64 %divisor) "target-features"="+multivalue" {
          %wide = sext i64 %high to i128
          %a = shl i128 %wide, 64
          %b = sext i64 %divisor to i128
          %quotient = sdiv i128 %a, %b
          %rest = urem i128 %a, %b
          %upper = ashr i128 %quotient, 40
          %sum = add i128 %upper, %rest
          %r = trunc i128 %sum to i64
          ret i64 %r
        }"#;
    let dividend = -12345i128 << 64;
    let expected = (((dividend / 1001) >> 40) + (dividend as u128 % 1001) as i128) as i64;
    for wasm in [module(ir), multivalue_module(ir)] {
        check_wasm(&wasm, &[("f(-12345n, 1001n)", expected), ("calls.length", 0)]);
    }
}

#[test]
fn a_conversion_whose_result_is_not_chosen_does_not_trap() {
    let ir = r#"define i32 @f(double %x) "target-cpu"="mvp" {
          %whole = fptoui double %x to i32
          %size = call double @llvm.fabs(double %x)
          %fits = fcmp olt double %size, 100.0
          %r = select i1 %fits, i32 %whole, i32 -7
          ret i32 %r
        }"#;
    check(ir, &[("[3.9, NaN, 1e30, -1e30, Infinity].map(f)", "3,-7,-7,-7,-7")]);
}

#[test]
fn a_variadic_struct_is_a_pointer_to_a_copy() {
    let ir = "define internal i32 @take(i32 %count, ...) {
          %list = alloca ptr
          call void @llvm.va_start(ptr %list)
          %first = va_arg ptr %list, ptr
          %between = va_arg ptr %list, i32
          %second = va_arg ptr %list, ptr
          %at = getelementptr i8, ptr %second, i32 8
          store i32 0, ptr %first
          %a = load i32, ptr %second
          %b = load i32, ptr %at
          %sum = add i32 %a, %b
          %r = add i32 %sum, %between
          ret i32 %r
        }
        define i32 @f() {
          %own = alloca [3 x i32]
          store [3 x i32] [i32 1, i32 20, i32 300], ptr %own
          %taken = call i32 (i32, ...) @take(i32 2, ptr byval([3 x i32]) %own, i32 4000, ptr byval([3 x i32]) %own)
          %kept = load i32, ptr %own
          %r = add i32 %taken, %kept
          ret i32 %r
        }";
    check(ir, &[("f()", 4302)]);
}

#[test]
fn a_tail_call_may_exchange_what_it_was_passed_by_value() {
    // The third argument lies in the frame that the call gives up, which the callee then writes over.
    let ir = r#"define internal i32 @step(ptr byval(i32) %a, ptr byval(i32) %b, ptr byval(i32) %n) "target-features"="+tail-call" {
          %less = alloca i32
          call void @llvm.memset(ptr %less, i8 0, i32 4, i1 true)
          %left = load i32, ptr %n
          %is.zero = icmp eq i32 %left, 0
          br i1 %is.zero, label %done, label %more
        done:
          %x = load i32, ptr %a
          %y = load i32, ptr %b
          %difference = sub i32 %x, %y
          ret i32 %difference
        more:
          %fewer = sub i32 %left, 1
          store i32 %fewer, ptr %less
          %r = musttail call i32 @step(ptr byval(i32) %b, ptr byval(i32) %a, ptr byval(i32) %less)
          ret i32 %r
        }
        @ten = constant i32 10
        @three = constant i32 3
        define i32 @f(i32 %count) {
          %n = alloca i32
          store i32 %count, ptr %n
          %r = call i32 @step(ptr byval(i32) @ten, ptr byval(i32) @three, ptr byval(i32) %n)
          ret i32 %r
        }"#;
    check(ir, &[("f(1_000_000)", 7), ("f(1_000_001)", -7)]);
}

#[test]
fn a_dense_switch_on_i64_looks_at_the_high_bits() {
    let cases: String = (0..6).map(|case| format!("i64 {case}, label %case{case}\n")).collect();
    let blocks: String = (0..6).map(|case| format!("case{case}: ret i32 {}\n", 10 + case)).collect();
    let ir = format!("define i32 @f(i64 %x) {{ switch i64 %x, label %other [{cases}]\n{blocks} other: ret i32 -1 }}");
    check(&ir, &[("[2n, 5n, 2n ** 32n + 2n, 2n - 2n ** 32n, -(2n ** 63n)].map(f)", "12,15,-1,-1,-1")]);
}

#[test]
fn a_direct_call_through_another_signature_validates_as_a_tail_call_too() {
    let ir = r#"define internal float @other(i32 %bits, i64 %unused) { %r = bitcast i32 %bits to float  ret float %r }
        define internal { i32, i32 } @pair() { ret { i32, i32 } { i32 1, i32 2 } }
        define i32 @f(i32 %x) "target-features"="+tail-call" { %r = musttail call i32 @other(i32 %x)  ret i32 %r }
        define void @g() { call void @pair()  call { i64, i64 } @other()  ret void }"#;
    for wasm in [module(ir), multivalue_module(ir)] {
        check_wasm(&wasm, &[("f(12345)", "12345"), ("g()", "undefined")]);
    }
}
