; Allocas are cut into the pieces that are accessed.
; RUN: llathe opt -passes=sroa %s

; CHECK-LABEL: @chain_of_copies(
; COUNT-0: alloca
; COUNT-0: call
; CHECK: ret double %x
define double @chain_of_copies(double %x, i32 %n) {
  %a = alloca {i32, double, [20 x i8]}
  %b = alloca {i32, double, [20 x i8]}
  %c = alloca {i32, double, [20 x i8]}
  store i32 %n, ptr %a
  %ax = getelementptr i8, ptr %a, i32 8
  store double %x, ptr %ax
  call void @llvm.memcpy(ptr %b, ptr %a, i32 40, i1 false)
  call void @llvm.memmove(ptr %c, ptr %b, i32 40, i1 false)
  %cx = getelementptr {i32, double, [20 x i8]}, ptr %c, i32 0, i32 1
  %r = load double, ptr %cx
  ret double %r
}

; CHECK-LABEL: @poison_next_door(
; CHECK: ret i8 %x
define i8 @poison_next_door(i8 %x) {
  %pair = alloca i16
  store i16 poison, ptr %pair
  store i8 %x, ptr %pair
  %r = load i8, ptr %pair
  ret i8 %r
}

; The buffer is written straight to its destination.
; CHECK-LABEL: @filled_buffer(
; COUNT-0: alloca
; COUNT-1: store i32 %n, ptr %out
; COUNT-1: i8 1, i32 60
define void @filled_buffer(ptr %out, i32 %n) {
  %t = alloca [64 x i8]
  call void @llvm.memset(ptr %t, i8 1, i32 64, i1 false)
  store i32 %n, ptr %t
  call void @llvm.memcpy(ptr %out, ptr %t, i32 64, i1 false)
  ret void
}

; CHECK-LABEL: @variable_index(
; CHECK: alloca [2 x i32]
define i32 @variable_index(i32 %i) {
  %a = alloca [2 x i32]
  store [2 x i32] [i32 1, i32 2], ptr %a
  %p = getelementptr i32, ptr %a, i32 %i
  %r = load i32, ptr %p
  ret i32 %r
}
