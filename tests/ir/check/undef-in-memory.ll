; The memory behind an argument may be `undef`, so a loaded value must not be used twice, unless it is `!noundef`.
; RUN: llathe check %s
; EXIT: 3
; CHECK: object1+{{[0-9]+}} holds {{undef|0b[01]*\?}}
; RUN: llathe check defined.ll
; CHECK: No difference
define i8 @src(ptr %p) {
  %x = load i8, ptr %p
  %twice = mul i8 %x, 2
  ret i8 %twice
}

define i8 @tgt(ptr %p) {
  %x = load i8, ptr %p
  %twice = add i8 %x, %x
  ret i8 %twice
}

; FILE: defined.ll
define i8 @src(ptr %p) {
  %x = load i8, ptr %p, !noundef !{}
  %twice = mul i8 %x, 2
  ret i8 %twice
}

define i8 @tgt(ptr %p) {
  %x = load i8, ptr %p
  %twice = add i8 %x, %x
  ret i8 %twice
}
