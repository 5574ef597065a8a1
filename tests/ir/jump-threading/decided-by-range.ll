; On the edge from %side, %x is below 4. So a copy of %test on that edge needs no branch.
; RUN: llathe opt -passes=jump-threading %s
; COUNT-2: @note(i32 2)

; A convergent call may not be copied.
; RERUN: @note(i32) => @note(i32) convergent
; COUNT-1: @note(i32 2)

; The block is larger than the threshold.
; RUN: llathe opt -passes=jump-threading<threshold=0> %s
; COUNT-1: @note(i32 2)

declare void @note(i32)

define i32 @f(i32 %x) {
  %tiny = icmp ult i32 %x, 4
  br i1 %tiny, label %side, label %test
side:
  call void @note(i32 1)
  br label %test
test:
  call void @note(i32 2)
  %small = icmp ult i32 %x, 10
  br i1 %small, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}
