; A caller that takes in a loop which may spin loses `mustprogress`.
; RUN: llathe opt -passes=inline %s
; COUNT-0: mustprogress
; COUNT-0: call void
; RERUN: @spin() { => @spin() noinline noduplicate {
; CHECK: mustprogress

define void @spin() {
  br label %again
again:
  br label %again
}

define void @f() mustprogress {
  call void @spin()
  ret void
}
