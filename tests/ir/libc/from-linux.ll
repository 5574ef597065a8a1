; glibc's C23 functions read `0b`, its mathematical functions set `errno`, and `div` returns in a register.
; RUN: llathe run %s
; OUT: 5 0 33 3 1 -9000000000
; RUN: llathe run --interpret %s
; OUT: 5 0 33 3 1 -9000000000
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"
@binary = constant [6 x i8] c"0b101\00"
@large = constant [12 x i8] c"-9000000000\00"
@long = constant [4 x i8] c"%ld\00"
@format = constant [22 x i8] c"%ld %ld %d %d %d %ld\0A\00"
@read = global i64 0

define i32 @main() {
  %new = call i64 @__isoc23_strtol(ptr @binary, ptr null, i32 0)
  %old = call i64 @strtol(ptr @binary, ptr null, i32 0)
  call double @log(double -1.0)
  %place = call ptr @__errno_location()
  %errno = load i32, ptr %place
  %both = call i64 @div(i32 7, i32 2)
  %quotient = trunc i64 %both to i32
  %upper = lshr i64 %both, 32
  %rest = trunc i64 %upper to i32
  call i32 (ptr, ptr, ...) @__isoc99_sscanf(ptr @large, ptr @long, ptr @read)
  %read = load i64, ptr @read
  call i32 (ptr, ...) @printf(ptr @format, i64 %new, i64 %old, i32 %errno, i32 %quotient, i32 %rest, i64 %read)
  ret i32 0
}

declare i64 @__isoc23_strtol(ptr, ptr, i32)
declare i64 @strtol(ptr, ptr, i32)
declare double @log(double)
declare ptr @__errno_location()
declare i64 @div(i32, i32)
declare i32 @__isoc99_sscanf(ptr, ptr, ...)
declare i32 @printf(ptr, ...)
