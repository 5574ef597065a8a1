; A read of a constant that was folded is tested.

; RUN: llathe check --min-checked 100 right.ll
; CHECK: No difference
; FILE: right.ll
@a = constant i8 7

define i8 @src(i8 %x) {
  %v = load i8, ptr @a
  ret i8 %v
}

define i8 @tgt(i8 %x) {
  ret i8 7
}

; RUN: llathe check --min-checked 100 wrong.ll
; EXIT: 3
; CHECK: has changed
; FILE: wrong.ll
@a = constant i8 7

define i8 @src(i8 %x) {
  %v = load i8, ptr @a
  ret i8 %v
}

define i8 @tgt(i8 %x) {
  ret i8 8
}
