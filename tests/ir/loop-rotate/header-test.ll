; A loop that tests in its header becomes a guard and a loop that tests in its latch. The hints move with the back
; edge.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-rotate -pass-remarks=. %s
; COUNT-2: icmp
; CHECK: icmp slt i32 0, %n
; CHECK: load
; CHECK: br i1 %{{.*}}, label %body, {{.*}} !llvm.loop
; COUNT-1: , !llvm.loop
; CHECK: rotated the loop

; The first iteration is certain, so there is no guard.
; RERUN: %i, %n => %i, 9
; COUNT-1: br i1
; CHECK: rotated the loop

; The latch already exits.
; RERUN: br label %loop, => %on = icmp ne i32 %v, 0  br i1 %on, label %loop, label %exit,
; COUNT-1: icmp slt
; CHECK-NOT: rotated

; An exit to a panic is not the loop's own test.
; RERUN: br label %loop, => %on = icmp ne i32 %v, 0  br i1 %on, label %loop, label %panic,
; EDIT: exit: => panic: unreachable  exit:
; CHECK: rotated the loop

; The header may not be copied: it has a convergent call, or the option forbids that.
; RUN: llathe opt -passes=loop-rotate -pass-remarks-missed=. %s
; EDIT: %more = => call void @barrier()  %more =
; COUNT-1: icmp
; CHECK: too large to copy
; RUN: llathe opt -passes=loop-rotate<no-header-duplication> %s
; COUNT-1: icmp

declare void @barrier() convergent

define i32 @f(ptr %q, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %s = phi i32 [ 0, %entry ], [ %t, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %from = getelementptr inbounds i32, ptr %q, i32 %i
  %v = load i32, ptr %from
  %t = add i32 %s, %v
  %next = add nsw i32 %i, 1
  br label %loop, !llvm.loop !0
exit:
  ret i32 %s
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
