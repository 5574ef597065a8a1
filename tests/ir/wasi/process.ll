; Arguments, the environment, clocks and random bytes.
declare i32 @puts(ptr)
@pointers = global [8 x ptr] zeroinitializer
@bytes = global [64 x i8] zeroinitializer

; RUN: llathe run -O0 %s -- one two
; OUT: two
; EXIT: 16
define i32 @main() {
  %count = alloca i32
  %size = alloca i32
  call i32 @args_sizes_get(ptr %count, ptr %size)
  call i32 @args_get(ptr @pointers, ptr @bytes)
  %n = load i32, ptr %count
  %index = sub i32 %n, 1
  %at = getelementptr ptr, ptr @pointers, i32 %index
  %last = load ptr, ptr %at
  call i32 @puts(ptr %last)
  %total = load i32, ptr %size
  ret i32 %total
}

; RUN: llathe run -O0 --dir . %s --invoke variables
; OUT: 0
define i32 @variables() {
  %count = alloca i32
  store i32 9, ptr %count
  call i32 @environ_sizes_get(ptr %count, ptr @bytes)
  %n = load i32, ptr %count
  ret i32 %n
}

; RUN: llathe run -O0 --dir . %s --invoke random
; OUT: 1
define i1 @random() {
  %a = alloca i128
  %b = alloca i128
  call i32 @random_get(ptr %a, i32 16)
  call i32 @random_get(ptr %b, i32 16)
  %x = load i128, ptr %a
  %y = load i128, ptr %b
  %differ = icmp ne i128 %x, %y
  ret i1 %differ
}

; Of two timeouts, of an hour and of 20 ms, only the second has its event, and not early.
@timeouts = global [2 x [6 x i64]] [
  [6 x i64] [i64 11, i64 0, i64 1, i64 3600000000000, i64 0, i64 0],
  [6 x i64] [i64 22, i64 0, i64 1, i64 20000000, i64 0, i64 0]]
; RUN: llathe run -O0 --dir . %s --invoke sleep
; OUT: 1 22 1
define <3 x i32> @sleep() {
  %count = alloca i32
  %now = alloca i64
  call i32 @poll_oneoff(ptr @timeouts, ptr @bytes, i32 2, ptr %count)
  call i32 @clock_time_get(i32 1, i64 0, ptr %now)
  %events = load i32, ptr %count
  %which = load i32, ptr @bytes
  %time = load i64, ptr %now
  %has_waited = icmp uge i64 %time, 20000000
  %waited = zext i1 %has_waited to i32
  %a = insertelement <3 x i32> poison, i32 %events, i32 0
  %b = insertelement <3 x i32> %a, i32 %which, i32 1
  %c = insertelement <3 x i32> %b, i32 %waited, i32 2
  ret <3 x i32> %c
}

declare i32 @args_get(ptr, ptr) #0
declare i32 @args_sizes_get(ptr, ptr) #0
declare i32 @clock_time_get(i32, i64, ptr) #0
declare i32 @environ_sizes_get(ptr, ptr) #0
declare i32 @poll_oneoff(ptr, ptr, i32, ptr) #0
declare i32 @random_get(ptr, i32) #0
attributes #0 = { "wasm-import-module"="wasi_snapshot_preview1" }
