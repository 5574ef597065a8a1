; A store goes if every path overwrites it.
; RUN: llathe opt -passes=dse %s
; COUNT-0: store i32 1

; On one path it is read, or seen by a handler or another thread.
; RERUN: ; before => %v = load i8, ptr %p
; CHECK: store i32 1
; RERUN: ; before => call void @may_throw()
; CHECK: store i32 1
; RERUN: ; before => fence release
; CHECK: store i32 1

; One path overwrites only half.
; RERUN: store i32 3 => store i16 3
; CHECK: store i32 1

declare void @may_throw() memory(none)

define void @f(ptr %p, i1 %c) {
  store i32 1, ptr %p
  br i1 %c, label %left, label %right
left:
  store i32 2, ptr %p
  ret void
right:
  ; before
  store i32 3, ptr %p
  ret void
}
