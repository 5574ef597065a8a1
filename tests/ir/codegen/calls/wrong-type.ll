; A call through the wrong type passes what it can.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm [e.fewer(), e.more(), e.ignored(), e.invented()].map(String)
; OUT: 5,11,undefined,0

define internal i32 @add(i32 %a, i32 %b) {
  %r = add i32 %a, %b
  ret i32 %r
}

define i32 @fewer() {
  %r = call i32 @add(i32 5)
  ret i32 %r
}

define i32 @more() {
  %r = call i32 @add(i32 5, i32 6, double 1.0)
  ret i32 %r
}

define void @ignored() {
  call void @add(i64 1, float 2.0)
  ret void
}

define i32 @invented() {
  %r = call i32 @ignored()
  ret i32 %r
}
