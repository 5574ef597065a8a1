; `%p` prints all 64 bits, and `fmod` sets `errno` as glibc's does.
; RUN: llathe run -O0 %s
; OUT: 0x1234567800000007 33
target triple = "x86_64-unknown-linux-gnu"

@format = constant [7 x i8] c"%p %d\0A\00"

declare double @fmod(double, double)
declare ptr @__errno_location()
declare i32 @printf(ptr, ...)

define i32 @main() {
  call double @fmod(double 1.0, double 0.0)
  %errno = call ptr @__errno_location()
  %number = load i32, ptr %errno
  call i32 (ptr, ...) @printf(ptr @format, ptr inttoptr (i64 1311768464867721223 to ptr), i32 %number)
  ret i32 0
}
