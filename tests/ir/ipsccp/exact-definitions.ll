; A `byval` parameter is not its argument, and the result of a definition that may be replaced is unknown. A function
; that now names a global no longer writes only through its arguments.
; RUN: llathe opt -passes=ipsccp %s
; CHECK: store i32 1, ptr %p
; CHECK: store i32 2, ptr @g
; CHECK: ret i32 %r
; COUNT-0: memory(argmem: write)

@g = global i32 0

define linkonce_odr i32 @one() {
  ret i32 1
}

define internal void @copy(ptr byval(i32) %p) {
  store i32 1, ptr %p
  ret void
}

define internal void @set(ptr %p) memory(argmem: write) {
  store i32 2, ptr %p
  ret void
}

define i32 @f() {
  call void @copy(ptr byval(i32) @g)
  call void @set(ptr @g)
  %r = call i32 @one()
  ret i32 %r
}
