; An invoked function takes and gives any type.
; RUN: llathe run %s --invoke f -- -10000000000 0.1 255,0x10
; OUT: 100000000000000000000 0.1 -1 16
; CHECK-NOT: {{error|warning}}
; RUN: llathe run --interpret %s --invoke f -- -10000000000 0.1 255,0x10
; OUT: 100000000000000000000 0.1 -1 16
; CHECK-NOT: {{error|warning}}
; RUN: llathe run %s --invoke f -- 1
; EXIT: 2
; CHECK: takes (i128, float, <2 x i8>)
; RUN: llathe run %s --invoke f -- 1 2 256,0
; EXIT: 2
; CHECK: `256,0` is not a value
; RUN: llathe run %s
; EXIT: 1
; CHECK: no function `main`
; CHECK: --invoke
define { i128, float, <2 x i8> } @f(i128 %x, float %y, <2 x i8> %v) {
  %square = mul i128 %x, %x
  %a = insertvalue { i128, float, <2 x i8> } poison, i128 %square, 0
  %b = insertvalue { i128, float, <2 x i8> } %a, float %y, 1
  %c = insertvalue { i128, float, <2 x i8> } %b, <2 x i8> %v, 2
  ret { i128, float, <2 x i8> } %c
}
