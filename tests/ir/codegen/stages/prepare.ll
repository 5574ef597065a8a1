; With the feature `tail-call`, a call in tail position is marked.
; RUN: llathe compile -O0 %s -o out.wasm -print-stages=prepare -mattr=+tail-call
; CHECK: *** After prepare: @tail ***
; CHECK: %r = musttail call i32 @next(i32 %x)
; The stack protector stores a canary on entry, and compares it with the guard before the return.
; CHECK: *** After prepare: @protected ***
; CHECK: load volatile i32, ptr @__stack_chk_guard
; CHECK-NEXT: store volatile i32
; CHECK: call void @fill(ptr %buffer)
; CHECK: load volatile i32, ptr @__stack_chk_guard
; CHECK-NEXT: icmp eq
; CHECK: call void @__stack_chk_fail()
; Without the feature and without `ssp`, the stage does nothing.
; RUN: llathe compile -O0 %s -o out.wasm -print-stages=prepare -filter-print-funcs=tail
; CHECK: define @tail(i32 %x) {
; CHECK-NEXT: %r = call i32 @next(i32 %x)
; CHECK-NEXT: ret i32 %r

declare i32 @next(i32)
declare void @fill(ptr)

define i32 @tail(i32 %x) {
  %r = call i32 @next(i32 %x)
  ret i32 %r
}

define void @protected() ssp {
  %buffer = alloca [16 x i8]
  call void @fill(ptr %buffer)
  ret void
}
