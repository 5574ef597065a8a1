; A pointer to a library function and a table of relative addresses work.
; RUN: llathe run -O0 %s
; EXIT: 5

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"
@word = constant [6 x i8] c"seven\00"
@measure = global ptr @strlen
@table = constant [2 x i32]
  [i32 0, i32 trunc (i64 sub (i64 ptrtoint (ptr @word to i64), i64 ptrtoint (ptr @table to i64)) to i32)]
declare i64 @strlen(ptr)
declare ptr @llvm.load.relative.i64(ptr, i64)

define i32 @main() {
  %text = call ptr @llvm.load.relative.i64(ptr @table, i64 4)
  %function = load ptr, ptr @measure
  %length = call i64 %function(ptr %text)
  %code = trunc i64 %length to i32
  ret i32 %code
}
