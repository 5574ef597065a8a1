; A branch on a phi of comparisons moves to the comparisons.
; RUN: llathe opt -passes=jump-threading %s
; CHECK: br i1 %small, label %yes
; CHECK: br i1 %equal, label %yes
; COUNT-0: phi

; The phi has another use.
; RERUN: ; use => call void @note(i1 %holds)
; CHECK: br i1 %holds

declare void @note(i1)

define i32 @f(i1 %c, i32 %x, ptr %p) {
  br i1 %c, label %left, label %right
left:
  %small = icmp ult i32 %x, 7
  br label %join
right:
  %y = load i32, ptr %p
  %equal = icmp eq i32 %x, %y
  br label %join
join:
  %holds = phi i1 [%small, %left], [%equal, %right]
  ; use
  br i1 %holds, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 %x
}
