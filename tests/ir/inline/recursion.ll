; Inlining a cycle of calls ends, even under `alwaysinline`.
; RUN: llathe opt -passes=inline %s
; CHECK-LABEL: @f(
; COUNT-1: call

define void @a() alwaysinline {
  call void @b()
  ret void
}

define void @b() alwaysinline {
  call void @a()
  ret void
}

define void @f() {
  call void @a()
  ret void
}
