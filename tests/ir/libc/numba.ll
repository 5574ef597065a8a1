; Numba's runtime frees a block with its last reference.
; RUN: llathe run %s
; OUT: held
; OUT: freed 8
; CHECK-NOT: {{error|warning}}
; RUN: llathe run --interpret %s
; OUT: held
; OUT: freed 8
; CHECK-NOT: {{error|warning}}
@held = constant [5 x i8] c"held\00"
@freed = constant [9 x i8] c"freed %d\00"

define i32 @main() {
  %m = call ptr @NRT_MemInfo_alloc_dtor(i32 8, ptr @gone)
  call void @NRT_incref(ptr %m)
  call void @NRT_decref(ptr %m)
  call i32 @puts(ptr @held)
  call void @NRT_decref(ptr %m)
  ret i32 0
}

define void @gone(ptr %data, i32 %size, ptr %info) {
  call i32 (ptr, ...) @printf(ptr @freed, i32 %size)
  ret void
}

declare ptr @NRT_MemInfo_alloc_dtor(i32, ptr)
declare void @NRT_incref(ptr)
declare void @NRT_decref(ptr)
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
