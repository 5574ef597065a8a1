; Only the test is inlined. The rest becomes a function of its own.
; RUN: llathe opt -passes=partial-inliner %s
; CHECK: define i32 @f(
; CHECK-NOT: @work
; CHECK: icmp eq
; CHECK-NOT: @work
; CHECK: @g.rest(
; CHECK-NOT: @work
; CHECK: ret i32
; COUNT-2: call i32 @work

; The linker may replace the callee.
; RERUN: define i32 @g => define weak i32 @g
; COUNT-0: @g.rest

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
