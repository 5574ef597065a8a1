; `scev-aa` knows that two induction variables stay one apart, so the second store cannot overwrite the first.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=gvn %s
; COUNT-1: load
; RUN: llathe opt -passes=scev-aa,gvn %s
; COUNT-0: load

; With other steps they meet.
; RERUN: %i, 1 => %i, 2
; COUNT-1: load

define i32 @f(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %j = phi i32 [ 1, %entry ], [ %j.next, %loop ]
  %x = getelementptr i32, ptr %p, i32 %i
  %y = getelementptr i32, ptr %p, i32 %j
  store i32 %i, ptr %x
  store i32 0, ptr %y
  %v = load i32, ptr %x
  %i.next = add i32 %i, 1
  %j.next = add i32 %j, 1
  %more = icmp ult i32 %i.next, 9
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}
