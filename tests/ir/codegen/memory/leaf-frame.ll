; A function that calls none leaves the stack pointer alone.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: wat out.wasm
; CHECK-NOT: global.set
; RUN: call out.wasm e.f(9)
; OUT: 9

define i32 @f(i32 %x) {
  %p = alloca i32
  store i32 %x, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
}
