; A load takes its value from a part of a wider store, of a fill, or of a copy from a constant.
; RUN: llathe opt -passes=gvn %s

@table = constant [2 x i32] [i32 5, i32 6]

; CHECK-LABEL: @wider_store(
; COUNT-0: load
define i32 @wider_store(ptr %p) {
  store i64 u0x0000000900000001, ptr %p
  %n = getelementptr i8, ptr %p, i32 4
  %r = load i32, ptr %n
  ret i32 %r
}

; CHECK-LABEL: @constant_copy(
; CHECK: ret i32 6
define i32 @constant_copy(ptr %p) {
  call void @llvm.memcpy(ptr %p, ptr @table, i32 8, i1 false)
  %n = getelementptr i8, ptr %p, i32 4
  %r = load i32, ptr %n
  ret i32 %r
}

; CHECK-LABEL: @fill(
; CHECK: ret i32 16843009
define i32 @fill(ptr %p) {
  call void @llvm.memset(ptr %p, i8 1, i32 8, i1 false)
  %n = getelementptr i8, ptr %p, i32 4
  %r = load i32, ptr %n
  ret i32 %r
}

; CHECK-LABEL: @fill_one_byte_short(
; CHECK: load
define i32 @fill_one_byte_short(ptr %p) {
  call void @llvm.memset(ptr %p, i8 1, i32 7, i1 false)
  %n = getelementptr i8, ptr %p, i32 4
  %r = load i32, ptr %n
  ret i32 %r
}
