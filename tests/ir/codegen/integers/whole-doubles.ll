; A `double` that is a whole number is converted from an `i32`, which is shorter. Negative zero is none.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: wat out.wasm
; COUNT-1: f64.convert_i32_s
; RUN: call out.wasm [e.whole(), 1 / e.zero(), e.large()]
; OUT: -3,-Infinity,2147483648

define double @whole() {
  ret double -3.0
}

define double @zero() {
  ret double -0.0
}

define double @large() {
  ret double 2147483648.0
}
