; Hexadecimal digits are read, and a `float` is rounded once: by way of a `double`, the last text would give 1.
; RUN: llathe run %s --invoke double -- 0x1.8p3
; OUT: 12.0
; RUN: llathe run --interpret %s --invoke double -- 0x1.8p3
; OUT: 12.0
; RUN: llathe run %s --invoke double -- -0x.0000000000000cp-1020
; OUT: -1.5e-323
; RUN: llathe run --interpret %s --invoke double -- -0x.0000000000000cp-1020
; OUT: -1.5e-323
; RUN: llathe run %s --invoke float -- 1.00000005960464477539062500000001
; OUT: 1.0000001
; RUN: llathe run --interpret %s --invoke float -- 1.00000005960464477539062500000001
; OUT: 1.0000001
define double @double(ptr %text) {
  %number = call double @strtod(ptr %text, ptr null)
  ret double %number
}

define float @float(ptr %text) {
  %number = call float @strtof(ptr %text, ptr null)
  ret float %number
}

declare double @strtod(ptr, ptr)
declare float @strtof(ptr, ptr)
