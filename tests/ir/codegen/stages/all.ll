; Functions come in the module's order, each through every stage. The helpers that the module carries are left out.
; RUN: llathe compile -O0 %s -o out.wasm -print-stages=all
; CHECK: *** After exceptions: @first ***
; CHECK: *** After prepare: @first ***
; CHECK: *** After legalize: @first ***
; CHECK: *** After select: @first ***
; CHECK: *** After sink: @first ***
; CHECK: *** After stackify: @first ***
; CHECK: *** After locals: @first ***
; CHECK: *** After flow: @first ***
; CHECK: *** After exceptions: @second ***
; CHECK: *** After flow: @second ***
; CHECK-NOT: ***
; RUN: llathe compile -O0 %s -o out.wasm -print-stages=flow -filter-print-funcs=second
; CHECK-NOT: @first
; CHECK: *** After flow: @second ***
; CHECK-NOT: ***
; RUN: llathe compile %s -o out.wasm -print-stages=schedule
; EXIT: 2
; CHECK: `schedule` is no stage of the code generator; those are exceptions, prepare,

define void @first() {
  ret void
}

define float @second(float %x) {
  %r = frem float %x, 3.0
  ret float %r
}
