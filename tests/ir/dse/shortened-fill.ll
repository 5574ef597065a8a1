; A fill is cut to the part that is not overwritten, unless it is volatile.
; RUN: llathe opt -passes=dse %s
; CHECK: getelementptr
; CHECK: i8 0, i32 16, i1 false
; RERUN: false => true
; CHECK: i8 0, i32 32

define void @f(ptr %p) {
  call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 32, i1 false)
  store i128 5, ptr %p
  ret void
}
