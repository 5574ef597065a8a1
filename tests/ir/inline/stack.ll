; A dynamic alloca is freed where the callee returned, and a tail call may now see the caller's frame.
; RUN: llathe opt -passes=inline %s
; CHECK-LABEL: @f(
; CHECK: call ptr @llvm.stacksave
; CHECK: call void @llvm.stackrestore
; COUNT-0: tail

declare void @use(ptr)

define void @g(i32 %n, ptr %p) alwaysinline {
  %buffer = alloca i8, i32 %n
  call void @use(ptr %buffer)
  tail call void @use(ptr %p)
  ret void
}

define void @f(i32 %n) {
  %mine = alloca i8
  call void @g(i32 %n, ptr %mine)
  ret void
}
