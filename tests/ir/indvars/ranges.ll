; The trip count gives an induction variable a range, here 0 to 99. That proves wrap flags, and makes a signed
; comparison unsigned.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=indvars %s
; CHECK: icmp ult i8 %i, 50
; CHECK: store i1 %low
; CHECK: add nuw nsw i8 %i, 1

; It decides a comparison that holds for all of the range, but not one that fails in the last iteration.
; RERUN: %i, 50 => %i, 100
; CHECK: store i1 true
; RERUN: %i, 50 => %i, 99
; CHECK: store i1 %low

; Up to 199 the variable wraps as a signed number.
; RERUN: %next, 100 => %next, 200
; CHECK: icmp slt i8 %i, 50
; CHECK: add nuw i8 %i, 1

define void @f(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %low = icmp slt i8 %i, 50
  store i1 %low, ptr %p
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
