; A loop that ends and leaves nothing behind is deleted.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-deletion -pass-remarks=. %s
; COUNT-0: phi
; CHECK: deleted a loop that has no effect

; It has an effect, or a result.
; RERUN: ; effect => store i8 %i, ptr %p
; CHECK: phi
; RERUN: ret i8 0 => ret i8 %next
; CHECK: phi

; With a step of 2 it never ends for an odd %n, unless `mustprogress` makes that undefined.
; RERUN: %i, 1 => %i, 2
; CHECK: phi
; RERUN: %i, 1 => %i, 2
; EDIT: %n) { => %n) mustprogress {
; COUNT-0: phi

; The phi in the exit gets the same invariant from each exiting block, or it does not.
; RUN: llathe opt -passes=loop-deletion %s
; EDIT: br label %latch => %found = icmp eq i8 %i, 7  br i1 %found, label %exit, label %latch
; EDIT: ret i8 0 => %r = phi i8 [ 1, %loop ], [ 1, %latch ]  ret i8 %r
; COUNT-0: loop:
; RERUN: [ 1, %latch ] => [ 2, %latch ]
; CHECK: loop:

define i8 @f(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  ; effect
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i8 0
}
