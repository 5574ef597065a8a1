; Branches that nothing live depends on go, and with them a loop that has to end.
; RUN: llathe opt -passes=adce %s
; COUNT-0: br i1
; COUNT-0: mul

; Without `mustprogress` the loop may spin for ever.
; RERUN: mustprogress =>
; COUNT-2: br i1

; `dce` takes every branch for live.
; RUN: llathe opt -passes=dce %s
; COUNT-2: br i1

define i32 @f(i32 %x) mustprogress {
entry:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %done, label %loop
loop:
  %i = phi i32 [%x, %entry], [%next, %loop]
  %next = mul i32 %i, 3
  %more = icmp ne i32 %next, 1
  br i1 %more, label %loop, label %done
done:
  ret i32 %x
}
