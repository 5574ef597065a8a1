; With `tidy`, the copies of a loop stand in one block and share their loads.
; RUN: llathe opt -passes='loop-unroll<tidy>' %s
; COUNT-0: br
; COUNT-1: load i32
; RUN: llathe opt -passes=loop-unroll %s
; COUNT-3: load i32

define i32 @cube(ptr %p) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %product = phi i32 [ 1, %entry ], [ %more, %loop ]
  %factor = load i32, ptr %p
  %more = mul i32 %product, %factor
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %loop, label %exit

exit:
  ret i32 %more
}
