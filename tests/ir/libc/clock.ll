; WASI's `clock` counts nanoseconds: it moves at least as far as the monotonic clock does between two of its calls.
; RUN: llathe run %s --invoke covers
; OUT: 1
; RUN: llathe run --interpret %s --invoke covers
; OUT: 1
@_CLOCK_MONOTONIC = external constant i32

define i1 @covers() {
entry:
  %start = call i64 @clock()
  %first = call i64 @nanoseconds()
  br label %wait
wait:
  %now = call i64 @nanoseconds()
  %waited = sub i64 %now, %first
  %is_short = icmp ult i64 %waited, 20000000
  br i1 %is_short, label %wait, label %done
done:
  %end = call i64 @clock()
  %ticks = sub i64 %end, %start
  %covers = icmp uge i64 %ticks, %waited
  ret i1 %covers
}

define i64 @nanoseconds() {
  %time = alloca { i64, i32 }
  call i32 @clock_gettime(ptr @_CLOCK_MONOTONIC, ptr %time)
  %both = load { i64, i32 }, ptr %time
  %seconds = extractvalue { i64, i32 } %both, 0
  %fraction = extractvalue { i64, i32 } %both, 1
  %whole = mul i64 %seconds, 1000000000
  %rest = zext i32 %fraction to i64
  %sum = add i64 %whole, %rest
  ret i64 %sum
}

declare i64 @clock()
declare i32 @clock_gettime(ptr, ptr)
