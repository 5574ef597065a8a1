; An induction variable that may wrap is counted right or not at all. With five bits, `llathe check` tries the
; corners.
; VALIDATE: --min-checked=100 --inputs=150
; RUN: llathe opt -passes=indvars,loop-deletion %s
; COUNT-0: phi
; RERUN: icmp ne => icmp ult
; COUNT-0: phi
; RERUN: icmp ne => icmp slt
; COUNT-0: phi
; RERUN: %i, 1 => %i, -1
; COUNT-0: phi
; RERUN: %i, 1 => %i, -1
; EDIT: icmp ne => icmp ugt
; COUNT-0: phi
; RERUN: %i, 1 => %i, -1
; EDIT: icmp ne => icmp sgt
; COUNT-0: phi

; These may never end, so the loop stays though nothing uses its result.
; RUN: llathe opt -passes=indvars,loop-deletion %s
; EDIT: ret i16 %t => ret i16 0
; COUNT-0: phi
; RERUN: %i, 1 => %i, 2
; CHECK: phi
; RERUN: icmp ne => icmp ule
; CHECK: phi
; RERUN: %i, 1 => %i, 3
; EDIT: icmp ne => icmp ult
; CHECK: phi
; RERUN: %i, 1 => %i, -1
; EDIT: icmp ne => icmp sge
; CHECK: phi

define i16 @f(i5 noundef %first, i5 noundef %last) {
entry:
  br label %loop
loop:
  %i = phi i5 [ %first, %entry ], [ %next, %loop ]
  %s = phi i16 [ 0, %entry ], [ %t, %loop ]
  %t = add i16 %s, 3
  %next = add i5 %i, 1
  %more = icmp ne i5 %next, %last
  br i1 %more, label %loop, label %exit
exit:
  ret i16 %t
}
