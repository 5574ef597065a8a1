; Invariant arithmetic moves to the preheader, even from under a condition.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=licm %s
; CHECK: %v = mul
; CHECK: loop:

; An operand changes from one iteration to the next.
; RERUN: mul i32 %k, %n => mul i32 %k, %i
; CHECK: loop:
; CHECK: %v = mul

; A division may be undefined, so it is not speculated.
; RERUN: mul i32 %k, %n => udiv i32 %n, %k
; CHECK: loop:
; CHECK: %v = udiv

; It is hoisted if its divisor is safe, or if the first iteration is certain to reach it.
; RERUN: mul i32 %k, %n => udiv i32 %n, 3
; CHECK: %v = udiv
; CHECK: loop:
; RERUN: mul i32 %k, %n => udiv i32 %n, %k
; EDIT: br i1 %odd, label %then, label %latch => br label %then
; CHECK: %v = udiv
; CHECK: loop:

; A call before it may never return.
; RERUN: %v = mul i32 %k, %n => call void @may_exit()  %v = udiv i32 %n, %k
; EDIT: br i1 %odd, label %then, label %latch => br label %then
; CHECK: loop:
; CHECK: %v = udiv

declare void @may_exit()

define void @f(ptr noalias %p, i32 noundef %k, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %to = getelementptr inbounds i32, ptr %p, i32 %i
  %odd = trunc i32 %i to i1
  br i1 %odd, label %then, label %latch
then:
  %v = mul i32 %k, %n
  store i32 %v, ptr %to
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
