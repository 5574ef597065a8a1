; No pass of the default pipeline speculates what can trap.
; RUN: llathe opt -passes=default<O3> %s
; CHECK: select
; RERUN: add i32 %x, %y => udiv i32 %x, %y
; CHECK: br i1
; COUNT-0: select
; RERUN: add i32 %x, %y => load i32, ptr %p
; CHECK: br i1
; COUNT-0: select

define i32 @f(i32 %x, i32 %y, ptr %p, i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  %v = add i32 %x, %y
  br label %join
join:
  %r = phi i32 [%v, %side], [0, %entry]
  ret i32 %r
}
