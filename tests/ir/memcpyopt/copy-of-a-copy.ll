; A copy of a copy reads the original.
; RUN: llathe opt -passes=memcpyopt,dse %s
; COUNT-0: %temporary
; COUNT-1: call void

; The original may have changed.
; RERUN: ; between => store i8 0, ptr %other
; COUNT-2: call void

define void @f(ptr noalias %to, ptr %from, ptr %other) {
  %temporary = alloca [64 x i8]
  call void @llvm.memcpy.p0.p0.i32(ptr %temporary, ptr %from, i32 64, i1 false)
  ; between
  call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %temporary, i32 64, i1 false)
  ret void
}
