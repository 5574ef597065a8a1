; A dense switch on an `i64` looks at the high bits too.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm [2n, 5n, 2n ** 32n + 2n, 2n - 2n ** 32n, -(2n ** 63n)].map(e.f)
; OUT: 12,15,-1,-1,-1

define i32 @f(i64 %x) {
  switch i64 %x, label %other [
    i64 0, label %case0
    i64 1, label %case1
    i64 2, label %case2
    i64 3, label %case3
    i64 4, label %case4
    i64 5, label %case5
  ]
case0:
  ret i32 10
case1:
  ret i32 11
case2:
  ret i32 12
case3:
  ret i32 13
case4:
  ret i32 14
case5:
  ret i32 15
other:
  ret i32 -1
}
