; Two induction variables with the same start and step become one, with the flags that both have.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=indvars %s
; COUNT-1: phi
; COUNT-0: nsw
; RERUN: %j = phi i8 [ %first => %j = phi i8 [ 0
; COUNT-2: phi
; RERUN: %j, 1 => %j, 2
; COUNT-2: phi

define void @f(ptr %p, i8 noundef %first) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %first, %entry ], [ %i.next, %loop ]
  %j = phi i8 [ %first, %entry ], [ %j.next, %loop ]
  store volatile i8 %j, ptr %p
  %i.next = add nsw i8 %i, 1
  %j.next = add i8 %j, 1
  %more = icmp ne i8 %j.next, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
