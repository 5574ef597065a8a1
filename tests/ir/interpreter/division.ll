; Division is the only arithmetic that can be undefined.

; RUN: llathe run --interpret %s --invoke signed -- -2147483647 -1
; OUT: 2147483647
; RUN: llathe run --interpret %s --invoke signed -- -2147483648 -1
; EXIT: 134
; CHECK: undefined behaviour: division by zero or by poison, or one that overflows
; CHECK-NEXT: --> division.ll:
; RUN: llathe run --interpret %s --invoke signed -- 1 0
; EXIT: 134
; CHECK: undefined behaviour: division by zero or by poison, or one that overflows
; CHECK-NEXT: --> division.ll:
define i32 @signed(i32 %x, i32 %y) {
  %q = sdiv i32 %x, %y
  ret i32 %q
}

; A remainder overflows where its quotient does.
; RUN: llathe run --interpret %s --invoke remainder -- -128 1
; OUT: 0
; RUN: llathe run --interpret %s --invoke remainder -- -128 -1
; EXIT: 134
; CHECK: undefined behaviour: division by zero or by poison, or one that overflows
; CHECK-NEXT: --> division.ll:
define i8 @remainder(i8 %x, i8 %y) {
  %r = srem i8 %x, %y
  ret i8 %r
}

; Poison may be divided, but may not divide.
; RUN: llathe run --interpret %s --invoke by_poison -- false
; OUT: poison
; RUN: llathe run --interpret %s --invoke by_poison -- true
; EXIT: 134
; CHECK: undefined behaviour: division by zero or by poison, or one that overflows
; CHECK-NEXT: --> division.ll:
define i8 @by_poison(i1 %swap) {
  %x = select i1 %swap, i8 1, i8 poison
  %y = select i1 %swap, i8 poison, i8 1
  %q = udiv i8 %x, %y
  ret i8 %q
}
