; The new version may take any choice for `undef`, and nothing else.

; RUN: llathe check any.ll
; CHECK: No difference
; FILE: any.ll
define i8 @src(i8 %x) {
  ret i8 undef
}

define i8 @tgt(i8 %x) {
  ret i8 42
}

; RUN: llathe check low-bit.ll
; CHECK: No difference
; FILE: low-bit.ll
define i8 @src(i8 %x) {
  %y = and i8 undef, 1
  ret i8 %y
}

define i8 @tgt(i8 %x) {
  ret i8 1
}

; RUN: llathe check other-bit.ll
; EXIT: 3
; CHECK: has changed
; FILE: other-bit.ll
define i8 @src(i8 %x) {
  %y = and i8 undef, 1
  ret i8 %y
}

define i8 @tgt(i8 %x) {
  ret i8 2
}

; RUN: llathe check frozen.ll
; CHECK: No difference
; FILE: frozen.ll
define i8 @src(i8 %x) {
  %y = freeze i8 poison
  ret i8 %y
}

define i8 @tgt(i8 %x) {
  ret i8 9
}

; RUN: llathe check sum.ll
; CHECK: No difference
; FILE: sum.ll
define i8 @src(i8 %x) {
  %y = add i8 %x, undef
  ret i8 %y
}

define i8 @tgt(i8 %x) {
  ret i8 0
}

; RUN: llathe check less-defined.ll
; EXIT: 3
; CHECK: has changed
; FILE: less-defined.ll
define i8 @src(i8 %x) {
  ret i8 42
}

define i8 @tgt(i8 %x) {
  ret i8 undef
}
