; On Windows `long` has 32 bits, `wchar_t` 16 and `rand` 15, `long double` is `double`, and `ERANGE` is 34.
; RUN: llathe run %s
; OUT: -5 9 77 2147483647 34 hi 0.5 1
; RUN: llathe run --interpret %s
; OUT: -5 9 77 2147483647 34 hi 0.5 1
; RUN: llathe compile -c object.ll -o out.o
; RUN: wat out.o
; CHECK: (type (;0;) (func (param i32) (result i32)))
; CHECK: (import "env" "labs"
target datalayout = "e-m:w-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-windows-msvc"
@nine = constant [2 x i8] c"9\00"
@long = constant [4 x i8] c"%ld\00"
@huge = constant [12 x i8] c"99999999999\00"
@wide = constant [3 x i16] [i16 104, i16 105, i16 0]
@format = constant [29 x i8] c"%ld %d %d %ld %d %ls %Lg %d\0A\00"
@pair = global [2 x i32] [i32 1, i32 77]

define i32 @main() {
  call i32 (ptr, ptr, ...) @sscanf(ptr @nine, ptr @long, ptr @pair)
  %x = load i32, ptr @pair
  %y = load i32, ptr getelementptr (i8, ptr @pair, i64 4)
  %most = call i32 @strtol(ptr @huge, ptr null, i32 10)
  %place = call ptr @_errno()
  %errno = load i32, ptr %place
  %half = call double @fabsl(double -0.5)
  call void @srand(i32 7)
  %random = call i32 @rand()
  %is_small = icmp ult i32 %random, 32768
  %small = zext i1 %is_small to i32
  %out = call ptr @__acrt_iob_func(i32 1)
  call i32 (ptr, ptr, ...) @fprintf(ptr %out, ptr @format, i32 -5, i32 %x, i32 %y, i32 %most, i32 %errno, ptr @wide, double %half, i32 %small)
  ret i32 0
}

declare i32 @sscanf(ptr, ptr, ...)
declare i32 @fprintf(ptr, ptr, ...)
declare dllimport i32 @strtol(ptr, ptr, i32)
declare dllimport ptr @_errno()
declare dllimport ptr @__acrt_iob_func(i32)
declare double @fabsl(double)
declare void @srand(i32)
declare i32 @rand()
; FILE: object.ll
target datalayout = "e-m:w-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-windows-msvc"
@function = global ptr @labs
declare i32 @labs(i32)
