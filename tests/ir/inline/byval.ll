; The inlined body writes to a copy of a `byval` argument.
; RUN: llathe opt -passes=inline,sroa %s
; CHECK-LABEL: @f(
; CHECK: ret i32 2

define void @g(ptr byval(i32) %copy) {
  store i32 1, ptr %copy ret void
}

define i32 @f() {
  %x = alloca i32
  store i32 2, ptr %x
  call void @g(ptr byval(i32) %x)
  %r = load i32, ptr %x
  ret i32 %r
}
