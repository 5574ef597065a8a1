; A loop moves into a function of its own, and a second run leaves it there.
; RUN: llathe opt -passes=loop-extract,loop-extract %s
; CHECK: define i32 @g(
; CHECK-NOT: @work
; CHECK: @g.loop(
; CHECK-NOT: @work
; CHECK: define i32 @f(
; COUNT-1: define internal

; An alloca in the loop has to outlive it.
; RERUN: %more = => %slot = alloca i32  %more =
; COUNT-0: @g.loop

declare i32 @work(i32)

define i32 @g(i32 %x) {
entry:
  %is_easy = icmp eq i32 %x, 0
  br i1 %is_easy, label %done, label %hard
hard:
  %i = phi i32 [%x, %entry], [%c, %hard]
  %a = call i32 @work(i32 %i)
  %c = call i32 @work(i32 %a)
  %more = icmp ne i32 %c, 0
  br i1 %more, label %hard, label %done
done:
  %r = phi i32 [1, %entry], [%a, %hard]
  ret i32 %r
}

define i32 @f(i32 %x) {
  %r = call i32 @g(i32 %x)
  ret i32 %r
}
