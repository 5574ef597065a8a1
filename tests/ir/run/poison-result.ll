; Returning poison or `undef` is defined, and they are printed as such.
; RUN: llathe run --interpret %s --invoke f -- 127
; OUT: poison undef 1.5
; RUN: llathe run --interpret %s --invoke f -- 1
; OUT: 2 undef 1.5
define { i8, i32, float } @f(i8 %x) {
  %next = add nsw i8 %x, 1
  %all = insertvalue { i8, i32, float } { i8 0, i32 undef, float 1.5 }, i8 %next, 0
  ret { i8, i32, float } %all
}
