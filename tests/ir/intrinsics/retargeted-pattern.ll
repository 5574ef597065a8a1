; A pattern of pointers fills all eight bytes of each.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm e.upper(2n)
; OUT: 0
target datalayout = "e-m:o-i64:64-i128:128-n32:64-S128"
target triple = "arm64-apple-macosx"

@slots = global [2 x i64] [i64 -1, i64 -1]

define i32 @upper(i64 %count) {
  call void @llvm.experimental.memset.pattern.p0.p0.i64(ptr @slots, ptr @slots, i64 %count, i1 false)
  %upper = load i32, ptr getelementptr (i8, ptr @slots, i64 12)
  ret i32 %upper
}
