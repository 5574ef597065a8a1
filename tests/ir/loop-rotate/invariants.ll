; What the header computes from invariants moves ahead of the loop, and is not copied.
; RUN: llathe opt -passes=loop-rotate %s
; COUNT-1: add i32 %n, -1
; CHECK: entry:
; CHECK-NEXT: %last = add i32 %n, -1

declare void @use(i32)

define void @f(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %last = add i32 %n, -1
  %more = icmp slt i32 %i, %last
  br i1 %more, label %body, label %exit

body:
  call void @use(i32 %last)
  %next = add i32 %i, 1
  br label %loop

exit:
  ret void
}
