; `undef` is more defined than the poison that it may overwrite, so only a store or fill of poison can go.
; RUN: llathe opt -passes=instcombine %s
; CHECK: store i8 undef, ptr %p
; CHECK: call void @llvm.memset
; RERUN: undef => poison
; COUNT-0: store i8
; COUNT-0: call void @llvm.memset
define void @f(ptr %p, ptr %q, i32 %len) {
  store i8 undef, ptr %p
  call void @llvm.memset(ptr %q, i8 undef, i32 %len, i1 false)
  ret void
}
