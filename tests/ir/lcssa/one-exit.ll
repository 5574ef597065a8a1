; In LCSSA form, a value leaves its loop only through a phi in an exit.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=lcssa %s
; COUNT-2: phi
; CHECK: exit:
; CHECK-NEXT: phi i32 [ %square, %loop ]
; CHECK-NOT: ret i32 %square{{$}}

; Nothing from the loop is used after it.
; RERUN: ret i32 %square => ret i32 %n
; COUNT-1: phi

; The only use is such a phi already.
; RERUN: ret i32 %square => %closed = phi i32 [ %square, %loop ]  ret i32 %closed
; CHECK: ret i32 %closed

define i32 @f(i6 %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %square = mul i32 %i, %i
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %square
}
