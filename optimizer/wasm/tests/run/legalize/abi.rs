//! How values cross calls, and the aggregates and control flow that carry them.

use super::SIMD;
use crate::harness::{check, instructions, module};

#[test]
fn wide_values_go_as_words_and_come_back_through_a_pointer() {
    let ir = r#"declare i65 @wide(i65, half, {i8, double})
        define i128 @next(i128 %x) { %r = add i128 %x, 1  ret i128 %r }
        define {i16} @single({i16} %x) { ret {i16} %x }
        define half @twice(half %x) { %r = fadd half %x, %x  ret half %r }
        define void @caller() { call i65 @wide(i65 -2, half 1.0, {i8, double} {i8 3, double 0.5})  ret void }"#;
    check(
        ir,
        &[
            ("next(64, -1n, 4n), new BigInt64Array(memory.buffer, 64, 2)", "0,5"),
            ("single(7)", "7"),
            ("twice(0x3c00) & 0xffff", "16384"),
            ("caller(), calls[0].replace(/\\(\\d+/, '(result')", "wide(result,-2,1,15360,3,0.5)"),
        ],
    );
}

#[test]
fn extension_attributes_follow_their_parameters() {
    let ir = "declare void @take(i128, i8 signext, i8 zeroext)
        define void @give(i32 %x) {
          %byte = trunc i32 %x to i8
          call void @take(i128 1, i8 %byte, i8 %byte)
          ret void
        }
        define i32 @get(i128 %skipped, i8 %plain, i8 zeroext %extended) {
          %r = zext i8 %plain to i32
          ret i32 %r
        }";
    check(ir, &[("give(0x1ff), calls", "take(1,0,-1,255)"), ("get(0n, 0n, 0x1ff, 1)", "255")]);
}

#[test]
fn variadic_arguments_lie_in_aligned_slots() {
    let ir = "define internal void @copy(ptr %to, ...) {
          %list = alloca ptr
          call void @llvm.va_start(ptr %list)
          %from = load ptr, ptr %list
          call void @llvm.memcpy(ptr %to, ptr %from, i32 52, i1 false)
          ret void
        }
        define void @f(ptr %to) {
          call void (ptr, ...) @copy(ptr %to, i8 signext -1, i64 2, i32 3, i128 4, i32 5)
          ret void
        }";
    check(ir, &[("f(64), [0, 2, 4, 8, 12].map(at => new Int32Array(memory.buffer, 64)[at])", "-1,2,3,4,5")]);
}

#[test]
fn va_arg_reads_what_a_call_wrote() {
    for attributes in ["", SIMD] {
        let ir = format!(
            "define internal double @sum(i32 %first, ...) {attributes} {{
              %list = alloca ptr
              %copy = alloca ptr
              call void @llvm.va_start(ptr %list)
              %a = va_arg ptr %list, i8
              call void @llvm.va_copy(ptr %copy, ptr %list)
              %b = va_arg ptr %copy, i128
              %c = va_arg ptr %copy, <2 x i16>
              %d = va_arg ptr %copy, {{float, double}}
              call void @llvm.va_end(ptr %list)
              %high = lshr i128 %b, 64
              %lane = extractelement <2 x i16> %c, i32 1
              %x = uitofp i8 %a to double
              %y = uitofp i128 %high to double
              %z = uitofp i16 %lane to double
              %w = extractvalue {{float, double}} %d, 1
              %xy = fadd double %x, %y
              %zw = fadd double %z, %w
              %r = fadd double %xy, %zw
              ret double %r
            }}
            define double @f() {{
              %r = call double (i32, ...) @sum(i32 0, i8 1, i128 368934881474191032320, <2 x i16> <i16 9, i16 300>,
                {{float, double}} {{float 9.0, double 0.5}})
              ret double %r
            }}"
        );
        check(&ir, &[("f()", "321.5")]);
    }
}

#[test]
fn byval_arguments_are_copies() {
    let ir = "define internal {i32, i32} @spoil(ptr byval([2 x i32]) %p, ptr byval([2 x i32]) %q) {
          store i32 0, ptr %p
          %x = load {i32, i32}, ptr %q
          ret {i32, i32} %x
        }
        define i32 @f() {
          %own = alloca [2 x i32]
          store [2 x i32] [i32 7, i32 30], ptr %own
          %pair = call {i32, i32} @spoil(ptr byval([2 x i32]) %own, ptr byval([2 x i32]) %own)
          %first = extractvalue {i32, i32} %pair, 0
          %kept = load i32, ptr %own
          %r = mul i32 %first, %kept
          ret i32 %r
        }";
    check(ir, &[("f()", "49")]);
}

#[test]
fn phis_carry_nested_values_whatever_the_order_of_blocks() {
    for attributes in ["", SIMD] {
        let ir = "define i32 @f(i32 %n) ATTRIBUTES {
            entry:
              br label %loop
            done:
              %wide = extractvalue STATE %next, 0
              %high = lshr i128 %wide, 64
              %count = trunc i128 %high to i32
              %bits = bitcast <4 x i1> %flipped to i4
              %flags = zext i4 %bits to i32
              %scaled = mul i32 %count, 100
              %r = add i32 %scaled, %flags
              ret i32 %r
            loop:
              %state = phi STATE [{i128 -1, [1 x <4 x i1>] [<4 x i1> <i1 1, i1 0, i1 0, i1 0>]}, %entry], [%next, %loop]
              %i = phi i32 [1, %entry], [%j, %loop]
              %old = extractvalue STATE %state, 0
              %new = add i128 %old, 18446744073709551616
              %mask = extractvalue STATE %state, 1, 0
              %flipped = xor <4 x i1> %mask, splat (i1 true)
              %half = insertvalue STATE %state, i128 %new, 0
              %next = insertvalue STATE %half, <4 x i1> %flipped, 1, 0
              %j = add i32 %i, 1
              %more = icmp ult i32 %i, %n
              br i1 %more, label %loop, label %done
            never:
              %cycle = add i128 %cycle, 1
              br label %never
            }";
        let ir = ir.replace("ATTRIBUTES", attributes).replace("STATE", "{i128, [1 x <4 x i1>]}");
        check(&ir, &[("f(1)", "14"), ("f(4)", "301")]);
    }
}

#[test]
fn a_switch_compares_all_of_a_wide_value() {
    let ir = "define i32 @f(i128 %x) {
          switch i128 %x, label %other [i128 1, label %low  i128 18446744073709551617, label %high]
        low:
          ret i32 1
        high:
          ret i32 2
        other:
          ret i32 3
        }";
    check(ir, &[("f(1n, 0n)", 1), ("f(1n, 1n)", 2), ("f(1n, 2n)", 3)]);
}

#[test]
fn large_aggregates_are_copied_as_memory() {
    let wasm = module(
        "define void @f(ptr %to, ptr %from) {
          %all = load [100000 x i32], ptr %from
          store [100000 x i32] %all, ptr %to
          store [100000 x i32] zeroinitializer, ptr %from
          ret void
        }",
    );
    let names = instructions(&wasm);
    assert_eq!(
        names.iter().filter(|name| name.starts_with("Memory")).collect::<Vec<_>>(),
        ["MemoryCopy", "MemoryFill"]
    );
}

#[test]
fn an_invoke_that_cannot_throw_is_a_call_and_its_handlers_go() {
    let ir = "declare i32 @callee(i32) nounwind
        declare i32 @personality(...)
        declare void @llvm.wasm.rethrow()
        define i32 @f(i32 %x) personality ptr @personality {
        entry:
          %y = invoke i32 @callee(i32 %x) to label %join unwind label %pad
        pad:
          %caught = landingpad {ptr, i32} cleanup
          call void @llvm.wasm.rethrow()
          br label %join
        join:
          %r = phi i32 [%y, %entry], [-1, %pad]
          ret i32 %r
        }";
    check(ir, &[("f(5)", "5"), ("calls", "callee(5)")]);
}
