; The functions of `_FORTIFY_SOURCE` do what the plain ones do, as long as the result fits.
; RUN: llathe run %s --invoke join -- abc
; OUT: 7abc <7abc>
; RUN: llathe run --interpret %s --invoke join -- abc
; OUT: 7abc <7abc>
; RUN: llathe run %s --invoke join -- abcdef
; EXIT: 134
; CHECK: `sprintf` needs 10 bytes, and its destination has 8
; RUN: llathe run --interpret %s --invoke join -- abcdef
; EXIT: 134
; CHECK: `sprintf` needs 10 bytes, and its destination has 8
; RUN: llathe run %s --invoke join -- abcdefg
; EXIT: 134
; CHECK: `strcat` needs 9 bytes, and its destination has 8
; RUN: llathe run --interpret %s --invoke join -- abcdefg
; EXIT: 134
; CHECK: `strcat` needs 9 bytes, and its destination has 8
target datalayout = "e-m:o-i64:64-i128:128-n32:64-S128"
target triple = "arm64-apple-macosx14.0.0"
@number = constant [3 x i8] c"%d\00"
@bracketed = constant [5 x i8] c"<%s>\00"
@both = constant [7 x i8] c"%s %s\0A\00"

define void @join(ptr %text) {
  %a = alloca [8 x i8]
  %b = alloca [8 x i8]
  call i32 (ptr, i64, i32, i64, ptr, ...) @__snprintf_chk(ptr %b, i64 8, i32 0, i64 8, ptr @number, i32 7)
  call ptr @__memcpy_chk(ptr %a, ptr %b, i64 2, i64 -1)
  call ptr @__strcat_chk(ptr %a, ptr %text, i64 8)
  call i32 (ptr, i32, i64, ptr, ...) @__sprintf_chk(ptr %b, i32 0, i64 8, ptr @bracketed, ptr %a)
  call i32 (i32, ptr, ...) @__printf_chk(i32 1, ptr @both, ptr %a, ptr %b)
  ret void
}

declare ptr @__memcpy_chk(ptr, ptr, i64, i64)
declare ptr @__strcat_chk(ptr, ptr, i64)
declare i32 @__snprintf_chk(ptr, i64, i32, i64, ptr, ...)
declare i32 @__sprintf_chk(ptr, i32, i64, ptr, ...)
declare i32 @__printf_chk(i32, ptr, ...)
