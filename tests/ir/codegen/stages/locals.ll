; Up to here the induction variable is a phi, to which each predecessor copies.
; RUN: llathe compile -O0 %s -o out.wasm -print-stages=stackify,locals
; CHECK: *** After stackify: @f ***
; CHECK: v2 <- i32.const 0
; CHECK: v2 = phi i32
; CHECK: local.tee v6
; CHECK: v2 <- v6
; Its two values are never live at once, so they are coalesced into one local and the loop has no copy.
; CHECK: *** After locals: @f ***
; CHECK-NEXT: func (param i32 i32) (local i32)
; CHECK: local.set 2
; CHECK-NEXT: br b1
; CHECK: local.get 2
; CHECK: i32.add
; CHECK-NEXT: local.tee 2
; CHECK-NEXT: local.get 1
; CHECK-NEXT: br_if (i32.eq) b2, b1

define void @f(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
