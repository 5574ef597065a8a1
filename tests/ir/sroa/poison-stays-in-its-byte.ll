; Bytes that are copied in and out again may be poison one by one, whatever else reads or writes them.
; RUN: llathe opt -passes=sroa %s
; CHECK: @copied(
; CHECK: call void @llvm.memcpy{{.*}}%to
; CHECK: @loaded(
; CHECK: load ptr, ptr %from
; CHECK: call void @llvm.memcpy{{.*}}%to
; RUN: llathe opt -passes=sroa,inline,sroa,simplifycfg %s
; CHECK: @half_poison(
; CHECK-NOT: alloca
; The code generator needs no frame for them.
; RUN: llathe compile %s -o out.wasm
; RUN: call out.wasm e.half_poison(7)
; OUT: 7
; RUN: wat out.wasm
; CHECK-NOT: global.get
target triple = "wasm32-unknown-unknown"

define void @copied(ptr %to, ptr %from) {
  %t = alloca i32
  call void @llvm.memcpy(ptr %t, ptr %from, i32 4, i1 false)
  store i8 0, ptr %from
  call void @llvm.memcpy(ptr %to, ptr %t, i32 4, i1 false)
  ret void
}

define ptr @loaded(ptr %to, ptr %from, i1 %c) {
entry:
  %t = alloca ptr
  call void @llvm.memcpy(ptr %t, ptr %from, i32 4, i1 false)
  br i1 %c, label %reset, label %done
reset:
  store ptr null, ptr %t
  br label %done
done:
  %p = load ptr, ptr %t
  call void @llvm.memcpy(ptr %to, ptr %t, i32 4, i1 false)
  ret ptr %p
}

define i16 @half_poison(i16 %x) {
  %a = alloca [2 x i16], align 4
  %b = alloca [2 x i16], align 4
  %c = alloca [2 x i16], align 4
  store i16 %x, ptr %a
  %high = getelementptr i8, ptr %a, i32 2
  store i16 poison, ptr %high
  call void @copied(ptr %b, ptr %a)
  call ptr @loaded(ptr %c, ptr %b, i1 false)
  %r = load i16, ptr %c
  ret i16 %r
}
