; A call writes straight to the destination of the copy after it.
; RUN: llathe opt -passes=memcpyopt %s
; CHECK: @make(ptr %out)

; A handler could see a half-written result.
; RERUN: dead_on_unwind =>
; CHECK: @make(ptr %temporary)

; The callee could reach the destination by another way.
; RERUN: noalias =>
; CHECK: @make(ptr %temporary)

; The callee could keep the address.
; RERUN: captures(none) =>
; CHECK: @make(ptr %temporary)

declare void @make(ptr captures(none))

define void @f(ptr noalias writable dead_on_unwind dereferenceable(64) %out) {
  %temporary = alloca [64 x i8], align 1
  call void @make(ptr %temporary)
  call void @llvm.memcpy.p0.p0.i32(ptr %out, ptr %temporary, i32 64, i1 false)
  ret void
}
