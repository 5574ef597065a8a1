; The two ends of a copy share one alloca.
; RUN: llathe opt -passes=memcpyopt %s
; COUNT-1: alloca

; The source is still needed.
; RERUN: ; after => call void @change(ptr %a)
; COUNT-2: alloca

declare void @change(ptr captures(none))

define void @f() {
  %a = alloca [64 x i8]
  %b = alloca [64 x i8]
  call void @change(ptr %a)
  call void @change(ptr %a)
  call void @llvm.memcpy.p0.p0.i32(ptr %b, ptr %a, i32 64, i1 false)
  call void @change(ptr %b)
  ; after
  ret void
}
