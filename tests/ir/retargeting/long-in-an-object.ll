; An object calls the functions on `long` by their wider names.
; RUN: llathe compile -O0 -c %s -o out.o
; RUN: cat out.o
; CHECK: {{\x05}}llabs
; COUNT-0: {{\x04}}labs

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"
declare i64 @labs(i64)

define i64 @f(i64 %x) {
  %r = call i64 @labs(i64 %x)
  ret i64 %r
}
