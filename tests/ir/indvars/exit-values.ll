; The exit value of an induction variable is computed from the trip count, which leaves the loop without a use.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=indvars %s
; CHECK: mul
; CHECK: loop:
; COUNT-0: ret i32 %t

; The loop stays anyway, so the multiplication would be extra work.
; RERUN: ; effect => store i32 %t, ptr %p
; CHECK: ret i32 %t

; The value is not linear in the iteration.
; RERUN: %s, 3 => %s, %i
; CHECK: ret i32 %t

; The trip count is not known.
; RERUN: %next, %n => %next, %v
; EDIT: ; effect => %v = load i32, ptr %to
; CHECK: ret i32 %t

; A loop that runs once never adds its step to %s. The step may be poison then, so it is frozen.
; RERUN: %s, 3 => %s, %step
; EDIT: ret i32 %t => ret i32 %s
; CHECK: freeze i32 %step

define i32 @f(ptr noalias %p, i32 %step, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %to = getelementptr inbounds i32, ptr %p, i32 %i
  %t = add i32 %s, 3
  ; effect
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %t
}
