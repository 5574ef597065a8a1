; Memory keeps the layout of the source: a pointer takes eight bytes, and a size over 32 bits is not cut.
; RUN: llathe run -O0 %s
; OUT: 5 -15 %d 77 1
; CHECK: {{77 1}}note: the module was retargeted from x86_64-pc-linux-gnu to wasm32{{\n\z}}

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"
@format = constant [16 x i8] c"%d %ld %s %d %d\00"
@table = global { i8, ptr, i32 } { i8 1, ptr getelementptr (i8, ptr @format, i64 13), i32 77 }
declare i32 @printf(ptr, ...)
declare ptr @malloc(i64)
declare i64 @strlen(ptr)

define i32 @main() {
  %block = call ptr @malloc(i64 24)
  call void @llvm.memset(ptr %block, i8 -1, i64 24, i1 false)
  store ptr null, ptr %block
  %pair = getelementptr i8, ptr %block, i64 8
  store { i32, ptr } zeroinitializer, ptr %pair
  %last = getelementptr ptr, ptr %block, i64 2
  %first = load i64, ptr %block
  %second = load i64, ptr %last
  %length = call i64 @strlen(ptr @format)
  %zeros = or i64 %first, %second
  %long = sub i64 %zeros, %length
  %text = load ptr, ptr getelementptr (i8, ptr @table, i64 8)
  %number = load i32, ptr getelementptr (i8, ptr @table, i64 16)
  %huge = call ptr @malloc(i64 4294967297)
  %failed = icmp eq ptr %huge, null
  %flag = zext i1 %failed to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 5, i64 %long, ptr %text, i32 %number, i32 %flag)
  ret i32 0
}
