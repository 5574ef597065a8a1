; The optimizer must not take `errno` to keep the zero that the program stored.
; RUN: llathe run --dir . %s
; OUT: 2147483647 68, No such file or directory, 48
; RUN: llathe run --interpret --dir . %s
; OUT: 2147483647 68, No such file or directory, 48
@huge = constant [12 x i8] c"99999999999\00"
@mode = constant [2 x i8] c"r\00"
@format = constant [16 x i8] c"%ld %d, %s, %d\0A\00"
@errno = external thread_local global i32

define i32 @main() {
  %errno = call ptr @llvm.threadlocal.address(ptr @errno)
  store i32 0, ptr %errno
  %most = call i32 @strtol(ptr @huge, ptr null, i32 10)
  %range = load i32, ptr %errno
  call ptr @fopen(ptr @huge, ptr @mode)
  %absent = load i32, ptr %errno
  %text = call ptr @strerror(i32 %absent)
  %block = call ptr @malloc(i32 -64)
  store volatile ptr %block, ptr @kept
  %memory = load i32, ptr %errno
  call i32 (ptr, ...) @printf(ptr @format, i32 %most, i32 %range, ptr %text, i32 %memory)
  ret i32 0
}

@kept = global ptr null
declare i32 @strtol(ptr, ptr, i32) memory(argmem: readwrite, errnomem: write)
declare ptr @fopen(ptr, ptr)
declare ptr @strerror(i32)
declare ptr @malloc(i32)
declare i32 @printf(ptr, ...)
