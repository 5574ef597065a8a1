; What only the code after the loop uses is computed once, in the exit.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=licm %s
; CHECK: exit:
; CHECK: mul

; The loop uses it too.
; RERUN: ; use => store i32 %t, ptr %to
; CHECK: mul
; CHECK: exit:

; Only what is safe to speculate is sunk.
; RERUN: mul i32 %i, %k => udiv i32 %i, %k
; CHECK: udiv
; CHECK: exit:
; RERUN: mul i32 %i, %k => load i32, ptr %to
; CHECK: load
; CHECK: exit:

define i32 @f(ptr noalias %p, i32 noundef %k, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr inbounds i32, ptr %p, i32 %i
  %t = mul i32 %i, %k
  ; use
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %t
}
