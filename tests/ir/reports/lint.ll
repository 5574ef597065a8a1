; `lint` reports what is certain to be undefined.
; RUN: llathe opt -passes=lint %s
; CHECK: outside its object
; CHECK: division by zero
; CHECK: through null
; CHECK: address of an alloca
; RUN: llathe opt -passes=lint<abort-on-error> %s
; EXIT: 1

define ptr @f(i32 %x) {
  %slot = alloca i16
  store i32 0, ptr %slot
  %a = sdiv i32 %x, 0
  %b = load i8, ptr null
  ret ptr %slot
}
