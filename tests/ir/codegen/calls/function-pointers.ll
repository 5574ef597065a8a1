; Function pointers are called and compared, and calling null traps.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm [0, 1].map(e.f)
; OUT: 42,79
; RUN: call out.wasm e.f(2)
; EXIT: 1
; CHECK: RuntimeError

@table = constant [3 x ptr] [ptr @twice, ptr @negate, ptr null]

define internal i32 @twice(i32 %x) {
  %r = add i32 %x, %x
  ret i32 %r
}

define internal i32 @negate(i32 %x) {
  %r = sub i32 0, %x
  ret i32 %r
}

define i32 @f(i32 %which) {
  %slot = getelementptr inbounds ptr, ptr @table, i32 %which
  %callee = load ptr, ptr %slot
  %r = call i32 %callee(i32 21)
  %same = icmp eq ptr %callee, @negate
  %bonus = select i1 %same, i32 100, i32 0
  %sum = add i32 %r, %bonus
  ret i32 %sum
}
