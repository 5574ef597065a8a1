; An invariant test that exits the loop before anything has happened moves to the preheader.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=simple-loop-unswitch -pass-remarks=. %s
; CHECK: br i1 %c
; CHECK: loop:
; COUNT-1: br i1 %c
; COUNT-1: store
; CHECK: moved a test out

; A store comes first, which the first iteration has to make.
; RERUN: ; before => store i32 0, ptr %p
; CHECK: loop:
; CHECK: br i1 %c
; CHECK-NOT: moved a test

; The condition is not invariant.
; RERUN: br i1 %c => br i1 %odd
; CHECK: loop:
; CHECK: br i1 %odd
; CHECK-NOT: moved a test

; Of `c | odd`, %c alone makes the loop exit. Of `c & odd` it does not.
; RERUN: br i1 %c => %both = or i1 %c, %odd  br i1 %both
; CHECK: br i1 %c
; CHECK: loop:
; CHECK: br i1 %odd
; RERUN: br i1 %c => %both = and i1 %c, %odd  br i1 %both
; CHECK: br i1 %both
; CHECK-NOT: moved a test

; As the second operand of a logical or, %c may be poison that the loop never branches on, unless it is `noundef`.
; RUN: llathe opt -passes=simple-loop-unswitch -pass-remarks=. %s
; EDIT: br i1 %c => %both = select i1 %odd, i1 true, i1 %c  br i1 %both
; CHECK: br i1 %both
; CHECK-NOT: moved a test
; RERUN: i1 %c, i6 => i1 noundef %c, i6
; CHECK: br i1 %c
; CHECK: loop:
; CHECK: moved a test

; The option turns it off.
; RUN: llathe opt -passes=simple-loop-unswitch<no-trivial> %s
; CHECK: loop:
; CHECK: br i1 %c

define void @f(ptr noalias %p, i1 %c, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %to = getelementptr inbounds i32, ptr %p, i32 %i
  %odd = trunc i32 %i to i1
  ; before
  br i1 %c, label %exit, label %latch
latch:
  store i32 %i, ptr %to
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
