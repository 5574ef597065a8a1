; A retargeted object meets a library for wasm32, whose `stdout` has four bytes and whose errors have other numbers.
; RUN: llathe compile -c %s -o main.o
; RUN: llathe compile -c library.ll -o library.o
; RUN: wasm-ld --no-entry --export=stream main.o library.o -o out.wasm
; RUN: call out.wasm e.stream()
; OUT: 64
; RUN: llathe compile -c errno.ll -o out.o
; EXIT: 1
; CHECK: `__error` cannot be retargeted from arm64-apple-macosx, as a C library for wasm32 has other numbers for errors
; RUN: llathe compile -c argv.ll -o out.o
; EXIT: 1
; CHECK: `argv` of `main` cannot be retargeted
target datalayout = "e-m:o-i64:64-i128:128-n32:64-S128"
target triple = "arm64-apple-macosx"
@__stdoutp = external global ptr

define i64 @stream() {
  %out = load ptr, ptr @__stdoutp
  %number = ptrtoint ptr %out to i64
  ret i64 %number
}
; FILE: library.ll
@stdout = global [2 x i32] [i32 64, i32 -1], align 8
; FILE: errno.ll
target datalayout = "e-m:o-i64:64-i128:128-n32:64-S128"
target triple = "arm64-apple-macosx"
@function = global ptr @__error
declare ptr @__error()
; FILE: argv.ll
target datalayout = "e-m:o-i64:64-i128:128-n32:64-S128"
target triple = "arm64-apple-macosx"
define i32 @main(i32 %argc, ptr %argv) {
  %first = load i32, ptr %argv
  ret i32 %first
}
