; A loop that is never entered goes, whatever it does.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-deletion -pass-remarks=. %s
; EDIT: br i1 %c => br i1 false
; COUNT-0: store
; CHECK: never runs

; With a trip count of 1 the back edge goes. With 2 it stays.
; RUN: llathe opt -passes=loop-deletion -pass-remarks=. %s
; COUNT-1: store
; COUNT-0: br i1 %more
; CHECK: runs only once
; RERUN: %next, 1 => %next, 2
; COUNT-1: store
; CHECK: br i1 %more
; CHECK-NOT: runs only once

define void @f(ptr %p, i1 %c) {
entry:
  br i1 %c, label %preheader, label %exit
preheader:
  br label %loop
loop:
  %i = phi i32 [ 0, %preheader ], [ %next, %loop ]
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
