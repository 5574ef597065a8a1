; Only calls that can run count: the recursive one cannot, so %by is 3.
; RUN: llathe opt -passes=ipsccp %s
; CHECK-LABEL: @f(
; CHECK: ret i32 3

; There may be other callers.
; RERUN: internal =>
; CHECK-LABEL: @f(
; CHECK: ret i32 %r
; RERUN: define i32 @f => @table = global ptr @scale  define i32 @f
; CHECK-LABEL: @f(
; CHECK: ret i32 %r

define internal i32 @scale(i32 %x, i32 %by) {
  %is_zero = icmp eq i32 %by, 0
  br i1 %is_zero, label %again, label %done
again:
  %inner = call i32 @scale(i32 %x, i32 7)
  ret i32 %inner
done:
  ret i32 %by
}

define i32 @f(i32 %x) {
  %r = call i32 @scale(i32 %x, i32 3)
  ret i32 %r
}
