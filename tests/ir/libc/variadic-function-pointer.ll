; Retargeted code may call `snprintf` through a pointer, with its own `size_t`.
; RUN: llathe run %s
; OUT: -7
; RUN: llathe run --interpret %s
; OUT: -7
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"
@format = constant [4 x i8] c"%ld\00"
@function = global ptr @snprintf

define i32 @main() {
  %text = alloca [8 x i8]
  %function = load volatile ptr, ptr @function
  call i32 (ptr, i64, ptr, ...) %function(ptr %text, i64 3, ptr @format, i64 -78)
  call i32 @puts(ptr %text)
  ret i32 0
}

declare i32 @snprintf(ptr, i64, ptr, ...)
declare i32 @puts(ptr)
