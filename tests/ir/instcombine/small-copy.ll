; A small copy becomes a load and a store only if that cannot spread poison from one field to the next.
; RUN: llathe opt -passes=instcombine %s
; COUNT-0: load i64
; CHECK-LABEL: @known(
; CHECK: store i32 131073, ptr %out
; RUN: llathe opt -passes=instcombine,sroa,gvn %s
; CHECK: ret i32 7

@pair = constant [2 x i16] [i16 1, i16 2]

define i32 @f(ptr %out) {
  %slot = alloca [2 x i32]
  %second = getelementptr i8, ptr %slot, i32 4
  store i32 7, ptr %second
  %lost = shl i32 1, 32
  store i32 %lost, ptr %slot
  call void @llvm.memcpy.p0.p0.i32(ptr %out, ptr %slot, i32 8, i1 false)
  %copied = getelementptr i8, ptr %out, i32 4
  %kept = load i32, ptr %copied
  ret i32 %kept
}

define void @known(ptr %out) {
  call void @llvm.memcpy.p0.p0.i32(ptr %out, ptr @pair, i32 4, i1 false)
  ret void
}
