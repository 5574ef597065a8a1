; Nothing else defines @forced, so it has to go even into a function that is not to be optimized.
; RUN: llathe opt -passes=inline %s
; CHECK-LABEL: define i32 @f
; CHECK: add i32 %x, 1
; CHECK: call i32 @small
; RUN: llathe opt -passes=always-inline %s
; COUNT-0: call i32 @forced
; RUN: llathe compile -O2 %s -o out.wasm
; RUN: call out.wasm e.f(4)
; OUT: 10
define i32 @f(i32 %x) noinline optnone {
  %next = call i32 @forced(i32 %x)
  %result = call i32 @small(i32 %next)
  ret i32 %result
}

define available_externally i32 @forced(i32 %x) alwaysinline {
  %next = add i32 %x, 1
  ret i32 %next
}

define i32 @small(i32 %x) {
  %twice = shl i32 %x, 1
  ret i32 %twice
}
