; An alias names the same thing as its aliasee.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm [e.other(), e.same()]
; OUT: 2,2

@pair = internal global [2 x i32] [i32 1, i32 2]
@second = alias i32, getelementptr (i8, ptr @pair, i32 4)
@again = alias i32, ptr @second
@other = alias i32 (), ptr @read

define internal i32 @read() {
  %r = load i32, ptr @again
  ret i32 %r
}

define i32 @same() {
  %c = icmp eq ptr @other, @read
  %value = call i32 @other()
  %r = select i1 %c, i32 %value, i32 0
  ret i32 %r
}
