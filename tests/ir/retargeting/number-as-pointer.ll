; A number that travels as a pointer keeps all its bits.
; RUN: llathe run -O0 %s
; OUT: -4294967296 5000000001 -2 0 -2
; RUN: llathe run -O2 %s
; OUT: -4294967296 5000000001 -2 0 -2

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"
@format = constant [20 x i8] c"%ld %ld %ld %d %ld\0A\00"
@marks = global [2 x ptr] [ptr @format, ptr inttoptr (i64 -2 to ptr)]
declare i32 @printf(ptr, ...)

define { i64, ptr } @wrap(ptr %p, i1 %c) noinline {
  %next = getelementptr i8, ptr %p, i64 1
  %chosen = select i1 %c, ptr %next, ptr null
  %pair = insertvalue { i64, ptr } { i64 1, ptr poison }, ptr %chosen, 1
  ret { i64, ptr } %pair
}

define i32 @main() {
  %from = alloca i64
  %to = alloca i64
  store volatile i64 -4294967296, ptr %from
  %copy = load volatile ptr, ptr %from
  store volatile ptr %copy, ptr %to
  %copied = load volatile i64, ptr %to
  %pair = call { i64, ptr } @wrap(ptr inttoptr (i64 5000000000 to ptr), i1 true)
  %field = extractvalue { i64, ptr } %pair, 1
  %passed = ptrtoint ptr %field to i64
  %mark = load volatile ptr, ptr getelementptr (i8, ptr @marks, i64 8)
  %number = ptrtoint ptr %mark to i64
  %is_null = icmp eq ptr %copy, null
  %flag = zext i1 %is_null to i32
  %old = atomicrmw xchg ptr %to, ptr %mark seq_cst
  %swapped = load volatile i64, ptr %to
  call i32 (ptr, ...) @printf(ptr @format, i64 %copied, i64 %passed, i64 %number, i32 %flag, i64 %swapped)
  ret i32 0
}
