; With a step of 3, an induction variable can jump over its bound. A wrap flag rules that out for `ne`. For an ordered
; comparison the trip count takes a division, so the loop stays; `llathe check` tests whatever is made of it.
; VALIDATE: --min-checked=100 --inputs=150
; RUN: llathe opt -passes=indvars,loop-deletion %s
; COUNT-0: phi
; RERUN: icmp ne => icmp ult
; CHECK: phi
; RERUN: icmp ne => icmp slt
; CHECK: phi
; RERUN: %i, 3 => %i, -3
; CHECK: phi
; RERUN: %i, 3 => %i, -3
; EDIT: icmp ne => icmp ugt
; CHECK: phi
; RERUN: %i, 3 => %i, -3
; EDIT: icmp ne => icmp sgt
; CHECK: phi
; RUN: llathe opt -passes=indvars,loop-deletion %s
; EDIT: nuw => nsw
; COUNT-0: phi
; RERUN: icmp ne => icmp ult
; CHECK: phi
; RERUN: icmp ne => icmp slt
; CHECK: phi
; RERUN: %i, 3 => %i, -3
; COUNT-0: phi
; RERUN: %i, 3 => %i, -3
; EDIT: icmp ne => icmp ugt
; CHECK: phi
; RERUN: %i, 3 => %i, -3
; EDIT: icmp ne => icmp sgt
; CHECK: phi

define i16 @f(i5 noundef %first, i5 noundef %last) {
entry:
  br label %loop
loop:
  %i = phi i5 [ %first, %entry ], [ %next, %loop ]
  %s = phi i16 [ 0, %entry ], [ %t, %loop ]
  %t = add i16 %s, 3
  %next = add nuw i5 %i, 3
  %more = icmp ne i5 %next, %last
  br i1 %more, label %loop, label %exit
exit:
  ret i16 %t
}
