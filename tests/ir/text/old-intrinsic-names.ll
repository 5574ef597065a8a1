; Old names and signatures become those of LLVM 22, and their declarations go where its reader puts them.
; RUN: llathe opt %s
; CHECK: declare void @llvm.memset.i8(ptr, i8)
; CHECK: call void @llvm.lifetime.start.p0(ptr %slot)
; CHECK-NEXT: call ptr @llvm.invariant.start.p0(i64 4, ptr %slot)
; CHECK-NEXT: %size = call i32 @llvm.objectsize.i32.p0(ptr %slot, i1 false, i1 false, i1 false)
; CHECK-NEXT: call void @llvm.var.annotation.p0.p0(ptr %slot, ptr null, ptr null, i32 7, ptr null)
; CHECK-NEXT: {{^ *}}call void @llvm.coro.end(ptr null, i1 false, token none)
; CHECK-NEXT: call void @llvm.prefetch.p0(
; CHECK-NEXT: call float @llvm.vector.reduce.fadd.v2f32(
; CHECK-NEXT: call i8 @llvm.vector.reduce.umax.v2i8(
; CHECK-NEXT: %thread = call ptr @llvm.thread.pointer.p0()
; CHECK: declare void @llvm.lifetime.start.i64(i64)
; CHECK: declare void @llvm.lifetime.start.p0(ptr)
; CHECK: declare ptr @llvm.thread.pointer.p0()
; CHECK: declare ptr @llvm.invariant.start.p0(i64, ptr)
; CHECK: declare void @llvm.coro.end(ptr, i1, token)
; RUN: llathe opt used.ll
; CHECK: %1 = call i1 @llvm.coro.is_in_ramp()
; CHECK-NEXT: %2 = xor i1 %1, true
; CHECK-NEXT: {{^ *}}call void @llvm.coro.end(ptr null, i1 false, token none)
; CHECK-NEXT: ret i1 %2
declare ptr @llvm.invariant.start(i64, ptr)
declare i32 @llvm.objectsize.i32.p0i8(ptr, i1, i1, i1)
declare void @llvm.var.annotation(ptr, ptr, ptr, i32)
declare i1 @llvm.coro.end(ptr, i1)
declare void @llvm.prefetch.whatever(ptr, i32, i32, i32)
declare float @llvm.experimental.vector.reduce.v2.fadd.f32.v2f32(float, <2 x float>)
declare i8 @llvm.experimental.vector.reduce.umax.i8.v2i8(<2 x i8>)
; No `memset` has this type, so it has no better name.
declare void @llvm.memset.i8(ptr, i8)

define void @f(<2 x float> %floats, <2 x i8> %bytes) {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %slot)
  %mark = call ptr @llvm.invariant.start(i64 4, ptr %slot)
  %size = tail call i32 @llvm.objectsize.i32.p0i8(ptr nonnull %slot, i1 false, i1 false, i1 false)
  call void @llvm.var.annotation(ptr %slot, ptr null, ptr null, i32 7)
  %unused = call i1 @llvm.coro.end(ptr null, i1 false)
  call void @llvm.prefetch.whatever(ptr %slot, i32 0, i32 1, i32 1)
  %sum = call float @llvm.experimental.vector.reduce.v2.fadd.f32.v2f32(float 0.0, <2 x float> %floats)
  %most = call i8 @llvm.experimental.vector.reduce.umax.i8.v2i8(<2 x i8> %bytes)
  %thread = tail call ptr @llvm.thread.pointer()
  ret void
}

; FILE: used.ll
define i1 @f() {
  %resumed = call i1 @llvm.coro.end(ptr null, i1 false)
  ret i1 %resumed
}
