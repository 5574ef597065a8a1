; An argument and a result that only go round a recursion are dead, as are variadic arguments that nothing reads.
; RUN: llathe opt -passes=deadargelim %s
; CHECK: define internal void @g(i32 %needed)
; CHECK: call void @g(i32 2)

; The address is taken.
; RERUN: declare void @use => @table = global ptr @g  declare void @use
; CHECK: define internal i32 @g(i32 noundef %idle

declare void @use(i32)

define internal i32 @g(i32 noundef %idle, i32 %needed, ...) {
  call void @use(i32 %needed)
  %r = call i32 (i32, i32, ...) @g(i32 %idle, i32 1, i64 5)
  ret i32 %r
}

define void @f(i32 %x) {
  %r = call i32 (i32, i32, ...) @g(i32 %x, i32 2)
  ret void
}
